// The steps before and after the sums of an average that weights colours by their alpha. A pixel is
// four bytes, with alpha last. The rules of kernel_table.hpp hold for these too.
#pragma once

#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

struct Lines;

inline constexpr size_t rgba_channels = 4;

/// A sum of so many premultiplied pixels fits in `int32_t`.
inline constexpr int64_t most_premultiplied_taps = INT32_MAX / (UINT8_MAX * UINT8_MAX);

/// The entries past the end of a line of premultiplied pixels, of sums or of counts that the
/// kernels may touch.
inline constexpr size_t alpha_slack = 64;

/// A row of pixels' sums. Each pixel has `factor * counts[i]` taps.
struct WeightedSums {
  const int32_t* sums;
  const int32_t* counts;
  int32_t factor;
  void* output;
  size_t pixels;
};

struct AlphaKernels {
  /// Whether every alpha of the input is 255.
  bool (*is_opaque)(const Lines&);
  /// Writes each colour times its alpha, and then alpha itself, as `uint16_t`.
  void (*premultiply)(const Lines&);
  /// Divides the sums of colours by that of alpha, and that by its count. Halves round up.
  void (*unpremultiply)(const WeightedSums&);
};

}  // namespace poolpack::detail
