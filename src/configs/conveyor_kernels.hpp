// The kernels for small square windows, which fold both ways in one loop. The rules of
// kernel_table.hpp hold for them too. They return false if an extreme may be wrong, or if a float
// sum was not finite.
#pragma once

#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

struct Square {
  uint8_t size;
  uint8_t stride;
};

/// The windows that are common enough for loops of their own.
inline constexpr Square unrolled_windows[] = {{2, 2}, {3, 1}, {3, 2}, {5, 1}};

constexpr bool is_unrolled(int64_t size, int64_t stride) {
  for (const Square& window : unrolled_windows) {
    if (size == window.size && stride == window.stride) return true;
  }
  return false;
}

/// Planes of narrow pixels. Line i of a plane is made of the rows from `rows[i * stride]` on.
struct Planes {
  const void* input;
  size_t input_step;
  void* output;
  size_t output_step;
  size_t count;
  /// Where each row starts in its plane.
  const size_t* rows;
  size_t lines;
  size_t line_step;
  /// The pixels in a row, which fill a vector from the first window's centre on, and those in a
  /// line.
  size_t inputs;
  size_t outputs;
  size_t channels;
  Square window;
  /// Whether the first window lies wholly in the row, which needs a size of 3. If not, the row
  /// starts at its centre, or at its left tap if it has two.
  bool inset;
};

/// Some steps along a line of wide pixels. Each brings `stride` columns of three pixels, and makes
/// an output of the last three columns.
struct Steps3x3 {
  /// Those of the first step.
  const void* columns[2][3];
  void* output;
  size_t count;
  size_t channels;
  size_t stride;
  /// The earlier columns, the oldest first, with room for whole blocks. At a stride of 1 they trade
  /// places in each step, and at 2 only the first is used.
  void* kept[2];
  /// For averages.
  float factor;
};

/// Wide pixels go in blocks of this size, or of one vector if that is more.
inline constexpr size_t least_conveyed_block = 32;

/// Each may be null. Those of a sum write averages.
struct ConveyorKernels {
  /// For the `unrolled_windows` on one channel. At a stride of 1 it needs two lines or more.
  bool (*narrow)(const Planes&) = nullptr;
  /// For 2x2 at a stride of 2, on pixels of one element or of 4 bytes. A line fills a vector.
  bool (*halves)(const Planes&) = nullptr;
  /// For pixels of a block or more.
  bool (*wide)(const Steps3x3&) = nullptr;
  /// Whether they watch for NaNs and -0. They do so only in the `stride` rows from each window's
  /// centre on, so the other rows must have none.
  bool watches = false;
};

}  // namespace poolpack::detail
