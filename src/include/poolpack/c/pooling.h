// Pooling over one to three spatial axes.
#ifndef POOLPACK_C_POOLING_H
#define POOLPACK_C_POOLING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "poolpack/c/options.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

/// The two "same" rules give ceil(size / stride) outputs, and put an odd element of padding after
/// and before the input respectively. The causal one puts the span less one before it.
enum {
  POOLPACK_PADDING_GIVEN = 0,
  POOLPACK_PADDING_SAME = 1,
  POOLPACK_PADDING_SAME_LOWER = 2,
  POOLPACK_PADDING_CAUSAL = 3
};

/// An index is a row-major position: among the spatial axes, as in PyTorch; in the whole input, as
/// in ONNX; or in the window, padded taps counted.
enum { POOLPACK_INDEXING_PLANE = 0, POOLPACK_INDEXING_FLAT = 1, POOLPACK_INDEXING_WINDOW = 2 };

/// In `strides`, `dilations` and `padding`, a single entry serves every spatial axis.
typedef struct poolpack_pool_options {
  size_t struct_size;
  /// Required: one size for each spatial axis.
  poolpack_list window;
  /// Required, except with a rule for the padding, where empty means 1.
  poolpack_list strides;
  /// Empty means 1.
  poolpack_list dilations;
  /// Goes with POOLPACK_PADDING_GIVEN.
  poolpack_padding padding;
  int32_t padding_rule;
  int32_t layout;
  /// For `arg_max_pool`, `arg_min_pool` and `max_unpool`.
  int32_t indexing;
  /// Rounds the output size up, then drops a last window that would start past the input.
  bool ceil_mode;
  /// For `average_pool`: declared padding counts in the divisor. Ceil-mode overhang never does.
  bool count_padding;
  /// In place of a `footprint`: OpenCV's MORPH_ELLIPSE, for two odd sizes: each at least 3, or
  /// both 1.
  bool ellipse;
  /// The taps that take part. It has an integer type, and the window's shape or one axis of as many
  /// entries. Not for `l2_pool`, `variance_pool`, `std_pool` or the poolings with indices.
  const poolpack_tensor* footprint;
  /// For `max_pool`, `min_pool` and `average_pool`: points to the lowest and the highest result.
  const double* clamp;
  /// Not for `l2_pool`.
  const double* ignore;
  /// For `average_pool`, on four channels of `uint8`, channels last, and without `ignore`: the last
  /// is straight alpha, by which the colours are weighted.
  bool alpha;
  /// Default: POOLPACK_UNSET. A window with fewer elements has no result: it gives `ignore`, or
  /// else NaN.
  int64_t min_count;
  /// Default: POOLPACK_UNSET. Required by `variance_pool` and `std_pool`, which divide by the count
  /// less this: 0 or 1.
  int64_t ddof;
  /// Required by `quantile_pool`: points to a number from 0 to 1.
  const double* q;
  /// For `quantile_pool` and `median_pool`.
  int32_t method;
  /// What the padding holds, which then counts as elements. Not for the poolings with indices.
  int32_t border;
} poolpack_pool_options;
POOLPACK_API void poolpack_pool_options_init(poolpack_pool_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_pool_shape(const poolpack_tensor* input,
                                                 const poolpack_pool_options* options,
                                                 poolpack_list* shape);

/// Each window's maximum. NaN wins, -0 is below +0, and padding takes no part.
POOLPACK_API poolpack_status poolpack_max_pool(const poolpack_tensor* input,
                                               const poolpack_pool_options* options,
                                               const poolpack_tensor* output,
                                               const poolpack_context* context);
/// The same for the minimum.
POOLPACK_API poolpack_status poolpack_min_pool(const poolpack_tensor* input,
                                               const poolpack_pool_options* options,
                                               const poolpack_tensor* output,
                                               const poolpack_context* context);
/// `output` has the input's type, or is `float32` or `float64`; of 64-bit integers, it is a float.
/// Integer averages are exact, then rounded half away from zero.
POOLPACK_API poolpack_status poolpack_average_pool(const poolpack_tensor* input,
                                                   const poolpack_pool_options* options,
                                                   const poolpack_tensor* output,
                                                   const poolpack_context* context);
/// The square root of the sum of squares, for `float32` and the 16-bit floats.
POOLPACK_API poolpack_status poolpack_l2_pool(const poolpack_tensor* input,
                                              const poolpack_pool_options* options,
                                              const poolpack_tensor* output,
                                              const poolpack_context* context);
/// Each window's first greatest element, bit for bit, and its `int32` index.
POOLPACK_API poolpack_status poolpack_arg_max_pool(const poolpack_tensor* input,
                                                   const poolpack_pool_options* options,
                                                   const poolpack_tensor* values,
                                                   const poolpack_tensor* indices,
                                                   const poolpack_context* context);
/// The same for the first least element.
POOLPACK_API poolpack_status poolpack_arg_min_pool(const poolpack_tensor* input,
                                                   const poolpack_pool_options* options,
                                                   const poolpack_tensor* values,
                                                   const poolpack_tensor* indices,
                                                   const poolpack_context* context);

// The `output` of these three is `float32` or `float64`.

POOLPACK_API poolpack_status poolpack_sum_pool(const poolpack_tensor* input,
                                               const poolpack_pool_options* options,
                                               const poolpack_tensor* output,
                                               const poolpack_context* context);
/// NaN where the count is not above `ddof`. Never negative, and exactly 0 for equal elements.
POOLPACK_API poolpack_status poolpack_variance_pool(const poolpack_tensor* input,
                                                    const poolpack_pool_options* options,
                                                    const poolpack_tensor* output,
                                                    const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_std_pool(const poolpack_tensor* input,
                                               const poolpack_pool_options* options,
                                               const poolpack_tensor* output,
                                               const poolpack_context* context);

/// `output` has the input's type, or is `float32` or `float64`. A linear quantile of 64-bit
/// integers is a float.
POOLPACK_API poolpack_status poolpack_quantile_pool(const poolpack_tensor* input,
                                                    const poolpack_pool_options* options,
                                                    const poolpack_tensor* output,
                                                    const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_median_pool(const poolpack_tensor* input,
                                                  const poolpack_pool_options* options,
                                                  const poolpack_tensor* output,
                                                  const poolpack_context* context);
/// The most common of some integers; among equally common ones, the least.
POOLPACK_API poolpack_status poolpack_mode_pool(const poolpack_tensor* input,
                                                const poolpack_pool_options* options,
                                                const poolpack_tensor* output,
                                                const poolpack_context* context);

/// The members are those of `poolpack_pool_options`. Ignored elements stay ignored.
typedef struct poolpack_morphology_options {
  size_t struct_size;
  poolpack_list window;
  poolpack_list dilations;
  int32_t layout;
  bool ellipse;
  const poolpack_tensor* footprint;
  const double* ignore;
} poolpack_morphology_options;
POOLPACK_API void poolpack_morphology_options_init(poolpack_morphology_options* options,
                                                   size_t size);

POOLPACK_API poolpack_status poolpack_morphology_shape(const poolpack_tensor* input,
                                                       const poolpack_morphology_options* options,
                                                       poolpack_list* shape);

/// Minima, then maxima with the window mirrored, so that nothing shifts.
POOLPACK_API poolpack_status poolpack_opening(const poolpack_tensor* input,
                                              const poolpack_morphology_options* options,
                                              const poolpack_tensor* output,
                                              const poolpack_context* context);
/// Maxima, then minima.
POOLPACK_API poolpack_status poolpack_closing(const poolpack_tensor* input,
                                              const poolpack_morphology_options* options,
                                              const poolpack_tensor* output,
                                              const poolpack_context* context);

typedef struct poolpack_unpool_options {
  size_t struct_size;
  /// Required: the spatial size before pooling.
  poolpack_list output_size;
  /// Those given to `arg_max_pool`. Only `layout`, `indexing` and `ignore` matter, unless the
  /// indexing is by window. Given `ignore`, the index -1 is skipped.
  const poolpack_pool_options* pool;
  double fill;
} poolpack_unpool_options;
POOLPACK_API void poolpack_unpool_options_init(poolpack_unpool_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_max_unpool_shape(const poolpack_tensor* values,
                                                       const poolpack_unpool_options* options,
                                                       poolpack_list* shape);

/// Scatters values to where their `int32`, `uint32` or `int64` indices say. Where two indices meet,
/// the later one wins.
POOLPACK_API poolpack_status poolpack_max_unpool(const poolpack_tensor* values,
                                                 const poolpack_tensor* indices,
                                                 const poolpack_unpool_options* options,
                                                 const poolpack_tensor* output,
                                                 const poolpack_context* context);

typedef struct poolpack_adaptive_pool_options {
  size_t struct_size;
  /// Required: one size for each spatial axis.
  poolpack_list output_size;
  int32_t layout;
  const double* ignore;
  /// For `adaptive_average_pool`, as in `poolpack_pool_options`.
  bool alpha;
} poolpack_adaptive_pool_options;
POOLPACK_API void poolpack_adaptive_pool_options_init(poolpack_adaptive_pool_options* options,
                                                      size_t size);

POOLPACK_API poolpack_status
poolpack_adaptive_pool_shape(const poolpack_tensor* input,
                             const poolpack_adaptive_pool_options* options, poolpack_list* shape);

/// In these three, output i of m over n elements covers floor(i * n / m) up to
/// ceil((i + 1) * n / m).
POOLPACK_API poolpack_status poolpack_adaptive_max_pool(
    const poolpack_tensor* input, const poolpack_adaptive_pool_options* options,
    const poolpack_tensor* output, const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_adaptive_min_pool(
    const poolpack_tensor* input, const poolpack_adaptive_pool_options* options,
    const poolpack_tensor* output, const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_adaptive_average_pool(
    const poolpack_tensor* input, const poolpack_adaptive_pool_options* options,
    const poolpack_tensor* output, const poolpack_context* context);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif
