// Operators that would otherwise take two steps and a large tensor in between.
#ifndef POOLPACK_C_FUSED_H
#define POOLPACK_C_FUSED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "poolpack/c/options.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

/// Every point of a plateau is a peak, as in CenterNet; or only one with no equal element before it
/// in its window.
enum { POOLPACK_PLATEAUS_ALL = 0, POOLPACK_PLATEAUS_FIRST = 1 };

typedef struct poolpack_peak_options {
  size_t struct_size;
  /// Required: one odd size for each spatial axis.
  poolpack_list window;
  int32_t layout;
  int32_t plateaus;
  /// Default: -infinity. It is compared with each element's exact value.
  double threshold;
  /// Default: POOLPACK_UNSET. The most peaks to give, over all batches and channels.
  int64_t limit;
  /// Default: true. False gives valleys below the threshold, lowest first; -infinity then means
  /// infinity.
  bool largest;
  const double* ignore;
} poolpack_peak_options;
POOLPACK_API void poolpack_peak_options_init(poolpack_peak_options* options, size_t size);

typedef struct poolpack_peaks {
  /// Row-major and shaped [n], in the input's type.
  poolpack_tensor values;
  /// Row-major and shaped [n, the input's ndim], in `int32`.
  poolpack_tensor coordinates;
} poolpack_peaks;

/// The elements above the threshold that equal the maximum of the window centred on them: highest
/// first, then in row-major order. A NaN suppresses its window. The library allocates `*peaks`, for
/// `poolpack_peaks_free`; after a failure it is null.
POOLPACK_API poolpack_status poolpack_find_peaks(const poolpack_tensor* input,
                                                 const poolpack_peak_options* options,
                                                 poolpack_peaks** peaks,
                                                 const poolpack_context* context);
/// Frees a result and its tensors' memory. Null is ignored.
POOLPACK_API void poolpack_peaks_free(poolpack_peaks* peaks);

typedef struct poolpack_label_map_options {
  size_t struct_size;
  /// Required: the height and the width.
  poolpack_list size;
  int32_t layout;
  bool align_corners;
  /// What to write in place of each channel's index. For `int32` output, values up to 2^32 - 1 are
  /// bit patterns.
  const int64_t* labels;
  size_t label_count;
  /// A pixel whose best value is not above this gets `background`. Give both or neither.
  const double* threshold;
  /// Default: POOLPACK_UNSET.
  int64_t background;
} poolpack_label_map_options;
POOLPACK_API void poolpack_label_map_options_init(poolpack_label_map_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_label_map_shape(const poolpack_tensor* input,
                                                      const poolpack_label_map_options* options,
                                                      poolpack_list* shape);

/// Resizes every channel of `float32` or a 16-bit float bilinearly, and gives each pixel's best
/// channel. `labels` has no channel axis. It is `int32`, or `uint8` for at most 256 channels.
POOLPACK_API poolpack_status poolpack_label_map(const poolpack_tensor* input,
                                                const poolpack_label_map_options* options,
                                                const poolpack_tensor* labels,
                                                const poolpack_context* context);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif
