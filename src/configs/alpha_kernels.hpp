// The steps before and after the sums of an average that weights colours by their alpha. A pixel is
// four bytes, with alpha last.
#pragma once

#include "configs/square_kernels.hpp"

namespace poolpack::detail {

inline constexpr size_t rgba_channels = 4;

/// A row of pixels' sums. Each pixel has `factor * counts[i]` taps. Both have `line_slack`.
struct WeightedSums {
  /// Of `int32_t`, for the kernel.
  const void* sums;
  const int32_t* counts;
  int32_t factor;
  void* output;
  size_t pixels;
};

struct AlphaKernels {
  /// Whether every alpha of the input is 255.
  bool (*is_opaque)(const Lines&);
  /// Writes each colour times its alpha, and then alpha itself, as `uint16_t` with `line_slack`.
  void (*premultiply)(const Lines&);
  /// Divides the sums of colours by that of alpha, and that by its count. Halves round up.
  void (*unpremultiply)(const WeightedSums&);
  /// All steps at once, for a job of `SquareLayouts::halves`. It is there if that is.
  bool (*halve)(const Squares&) = nullptr;
};

}  // namespace poolpack::detail
