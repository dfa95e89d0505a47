#pragma once

#include <cstdint>
#include <string>

#include "harness/choices.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::test {

/// A way to lay out a tensor of any shape. The default is row-major, with its strides listed.
struct View {
  /// Unless 0, the seed of the order in which the axes lie in memory.
  uint64_t order = 0;
  /// The stride of the innermost axis, as for one channel of so many.
  int64_t step = 1;
  /// The elements skipped after each of the axes in `cropped`.
  int64_t margin = 0;
  /// Sets of axes, with the lowest bit for the last one.
  uint8_t cropped = 0;
  uint8_t flipped = 0;
  /// Only for inputs: axes with a stride of 0, and with that of the axis next inside them.
  uint8_t repeated = 0;
  uint8_t overlapped = 0;

  [[nodiscard]] bool aliases() const { return repeated != 0 || overlapped != 0; }
};

/// A crop, one channel, a transpose or a mirror image; or several at once.
View random_view(Choices& choices);

List<int64_t> strides_of(const View& view, const Shape& shape);

std::string describe(const View& view);

}  // namespace poolpack::test
