// Operators along an axis. A negative one counts from the end.
#ifndef POOLPACK_C_REDUCTION_H
#define POOLPACK_C_REDUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "poolpack/c/options.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

typedef struct poolpack_reduce_options {
  size_t struct_size;
  /// Empty for all axes.
  poolpack_list axes;
  bool keep_dims;
  /// Goes with a single axis. It has an integer type, and the input's shape up to and including
  /// that axis, or one axis of as many entries. Elements whose entry is 0 are left out.
  const poolpack_tensor* mask;
  const double* ignore;
  /// Default: POOLPACK_UNSET. Required by `reduce_variance` and `reduce_std`, which divide by the
  /// count less this: 0 or 1.
  int64_t ddof;
  /// Required by `reduce_quantile`: points to a number from 0 to 1.
  const double* q;
  /// For `reduce_quantile` and `reduce_median`.
  int32_t method;
} poolpack_reduce_options;
POOLPACK_API void poolpack_reduce_options_init(poolpack_reduce_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_reduce_shape(const poolpack_tensor* input,
                                                   const poolpack_reduce_options* options,
                                                   poolpack_list* shape);

/// Of no elements: the type's lowest value, which for floats is -infinity.
POOLPACK_API poolpack_status poolpack_reduce_max(const poolpack_tensor* input,
                                                 const poolpack_reduce_options* options,
                                                 const poolpack_tensor* output,
                                                 const poolpack_context* context);
/// Of no elements: the type's highest value.
POOLPACK_API poolpack_status poolpack_reduce_min(const poolpack_tensor* input,
                                                 const poolpack_reduce_options* options,
                                                 const poolpack_tensor* output,
                                                 const poolpack_context* context);
/// `output` is `float32` or `float64`, or has a float input's type. Of no elements: NaN.
POOLPACK_API poolpack_status poolpack_reduce_mean(const poolpack_tensor* input,
                                                  const poolpack_reduce_options* options,
                                                  const poolpack_tensor* output,
                                                  const poolpack_context* context);

// The `output` of these three is `float32` or `float64`.

POOLPACK_API poolpack_status poolpack_reduce_sum(const poolpack_tensor* input,
                                                 const poolpack_reduce_options* options,
                                                 const poolpack_tensor* output,
                                                 const poolpack_context* context);
/// NaN where the count is not above `ddof`. Never negative, and exactly 0 for equal elements.
POOLPACK_API poolpack_status poolpack_reduce_variance(const poolpack_tensor* input,
                                                      const poolpack_reduce_options* options,
                                                      const poolpack_tensor* output,
                                                      const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_reduce_std(const poolpack_tensor* input,
                                                 const poolpack_reduce_options* options,
                                                 const poolpack_tensor* output,
                                                 const poolpack_context* context);

/// `output` has the input's type, or is `float32` or `float64`. A linear quantile of 64-bit
/// integers is a float.
POOLPACK_API poolpack_status poolpack_reduce_quantile(const poolpack_tensor* input,
                                                      const poolpack_reduce_options* options,
                                                      const poolpack_tensor* output,
                                                      const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_reduce_median(const poolpack_tensor* input,
                                                    const poolpack_reduce_options* options,
                                                    const poolpack_tensor* output,
                                                    const poolpack_context* context);

typedef struct poolpack_arg_options {
  size_t struct_size;
  /// Default: POOLPACK_UNSET, for a flat index into the whole input.
  int64_t axis;
  bool keep_dims;
  /// With it, `uint8` indices have 255 for -1, and an axis of at most 255.
  const double* ignore;
} poolpack_arg_options;
POOLPACK_API void poolpack_arg_options_init(poolpack_arg_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_arg_shape(const poolpack_tensor* input,
                                                const poolpack_arg_options* options,
                                                poolpack_list* shape);

/// The index of the first greatest element; the first NaN wins, and the two zeros tie. `indices` is
/// `int32`, or `uint8` for an axis of at most 256.
POOLPACK_API poolpack_status poolpack_arg_max(const poolpack_tensor* input,
                                              const poolpack_arg_options* options,
                                              const poolpack_tensor* indices,
                                              const poolpack_context* context);
/// The same for the first least element.
POOLPACK_API poolpack_status poolpack_arg_min(const poolpack_tensor* input,
                                              const poolpack_arg_options* options,
                                              const poolpack_tensor* indices,
                                              const poolpack_context* context);

typedef struct poolpack_top_k_options {
  size_t struct_size;
  /// Default: 1.
  int64_t k;
  /// Default: -1.
  int64_t axis;
  /// Default: true.
  bool largest;
  /// Places without an element come last.
  const double* ignore;
} poolpack_top_k_options;
POOLPACK_API void poolpack_top_k_options_init(poolpack_top_k_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_top_k_shape(const poolpack_tensor* input,
                                                  const poolpack_top_k_options* options,
                                                  poolpack_list* shape);

/// Best first, and ties in order of position. NaN ranks above every number. `indices` is `int32`.
/// `values` has the input's type, or is `float32` for a 16-bit float input.
POOLPACK_API poolpack_status poolpack_top_k(const poolpack_tensor* input,
                                            const poolpack_top_k_options* options,
                                            const poolpack_tensor* values,
                                            const poolpack_tensor* indices,
                                            const poolpack_context* context);

typedef struct poolpack_softmax_options {
  size_t struct_size;
  /// Default: -1.
  int64_t axis;
  /// Default: 1. It divides the input first, and is from 1e-30 to 1e30.
  double temperature;
} poolpack_softmax_options;
POOLPACK_API void poolpack_softmax_options_init(poolpack_softmax_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_softmax_shape(const poolpack_tensor* input,
                                                    const poolpack_softmax_options* options,
                                                    poolpack_list* shape);

/// These two are for `float32` and the 16-bit floats. `output` has the input's type, or is
/// `float32`. It may be exactly the input.
POOLPACK_API poolpack_status poolpack_softmax(const poolpack_tensor* input,
                                              const poolpack_softmax_options* options,
                                              const poolpack_tensor* output,
                                              const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_log_softmax(const poolpack_tensor* input,
                                                  const poolpack_softmax_options* options,
                                                  const poolpack_tensor* output,
                                                  const poolpack_context* context);

typedef struct poolpack_top_p_options {
  size_t struct_size;
  /// Default: 1. It is above 0, and at most 1.
  double p;
  /// Default: POOLPACK_UNSET, for all. Only the best so many take part.
  int64_t k;
  /// Default: 1, as in `poolpack_softmax_options`.
  double temperature;
  const double* ignore;
} poolpack_top_p_options;
POOLPACK_API void poolpack_top_p_options_init(poolpack_top_p_options* options, size_t size);

/// Both are dense and shaped [n].
typedef struct poolpack_nucleus {
  /// The probabilities, in `float32`.
  poolpack_tensor values;
  /// In `int32`.
  poolpack_tensor indices;
} poolpack_nucleus;

/// For one row of logits, in `float32` or a 16-bit float: the shortest run of `top_k`'s order whose
/// probabilities reach `p`. The library allocates `*nucleus`, for `poolpack_nucleus_free`; after a
/// failure it is null.
POOLPACK_API poolpack_status poolpack_top_p(const poolpack_tensor* input,
                                            const poolpack_top_p_options* options,
                                            poolpack_nucleus** nucleus,
                                            const poolpack_context* context);
/// Frees a result and its tensors' memory. Null is ignored.
POOLPACK_API void poolpack_nucleus_free(poolpack_nucleus* nucleus);

/// Takes exactly one of `buckets`, `bucket_size` and `edges`.
typedef struct poolpack_envelope_options {
  size_t struct_size;
  /// Default: POOLPACK_UNSET. Bucket i of m over n elements starts at floor(i * n / m), and ends
  /// where the next one starts. Where m is above n, each holds the one element at its start.
  int64_t buckets;
  /// Default: POOLPACK_UNSET. The last bucket may be short.
  int64_t bucket_size;
  /// Bucket i runs from `edges[i]` up to `edges[i + 1]`. Two or more, that never fall.
  const int64_t* edges;
  size_t edge_count;
  /// Default: -1.
  int64_t axis;
  const double* ignore;
} poolpack_envelope_options;
POOLPACK_API void poolpack_envelope_options_init(poolpack_envelope_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_envelope_shape(const poolpack_tensor* input,
                                                     const poolpack_envelope_options* options,
                                                     poolpack_list* shape);

/// Each bucket's minimum and maximum, in one pass over the input.
POOLPACK_API poolpack_status poolpack_envelope(const poolpack_tensor* input,
                                               const poolpack_envelope_options* options,
                                               const poolpack_tensor* min,
                                               const poolpack_tensor* max,
                                               const poolpack_context* context);
/// The same, and the `int32` positions along the axis of the first such elements: -1 if none.
POOLPACK_API poolpack_status poolpack_arg_envelope(
    const poolpack_tensor* input, const poolpack_envelope_options* options,
    const poolpack_tensor* min, const poolpack_tensor* max, const poolpack_tensor* min_indices,
    const poolpack_tensor* max_indices, const poolpack_context* context);
/// The same, with further statistics of each bucket. Any output after `max` may be null, and is
/// then not computed; the indices go together. `mean` and `rms` are `float32` for that and the
/// 16-bit floats, else `float64`, and NaN for an empty bucket. `count` is `int32`.
POOLPACK_API poolpack_status poolpack_envelope_statistics(
    const poolpack_tensor* input, const poolpack_envelope_options* options,
    const poolpack_tensor* min, const poolpack_tensor* max, const poolpack_tensor* min_indices,
    const poolpack_tensor* max_indices, const poolpack_tensor* mean, const poolpack_tensor* rms,
    const poolpack_tensor* count, const poolpack_context* context);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif
