// The kernels of the commonest small windows, which fold both ways in one loop.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

inline constexpr size_t most_column_window = 9;

/// Planes with a small square window.
struct Squares {
  struct Image {
    std::byte* data;
    size_t plane_step;
    size_t row_step;
    size_t pixel_step;
    size_t rows;
    size_t columns;
  };

  Image input;
  Image output;
  size_t planes;
  size_t channels;
  size_t size = 2;
  size_t stride = 2;
  /// Where the first window starts, which may be before the input.
  ptrdiff_t top = 0;
  ptrdiff_t left = 0;
  /// For averages: a row of -0 with `line_slack`, and the counts of the outputs' rows and columns.
  const void* blank_row = nullptr;
  const float* row_counts = nullptr;
  const float* column_counts = nullptr;
};

/// Each may be null. Those of a sum write averages, and return false if one may not be finite.
struct SquareLayouts {
  /// For 2x2 and 3x3 at a stride of 2, and 3x3 at a stride of 1, on one channel. The first window
  /// is centred on the first column or, if it is 3x3, on the second. At a stride of 1 there are at
  /// least two rows of outputs.
  bool (*planes)(const Squares&) = nullptr;
  /// For the same, on pixels of several channels.
  bool (*pixels)(const Squares&) = nullptr;
  /// Like `planes`, but a row must hold a vector of whole windows, and 2x2 ones must all be whole.
  /// An extreme at a stride of 1 must be centred, and may be as large as `most_column_window` if
  /// its radius is at most a vector.
  bool (*columns)(const Squares&) = nullptr;
  /// For 2x2 at a stride of 2 with no padding, on pixels of 1 or 4 bytes. A row of outputs fills a
  /// vector.
  bool (*halves)(const Squares&) = nullptr;
};

struct SquareKernels {
  SquareLayouts max;
  SquareLayouts min;
  SquareLayouts average;
};

}  // namespace poolpack::detail
