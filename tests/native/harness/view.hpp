#pragma once

#include <cstdint>
#include <string>

#include "harness/choices.hpp"
#include "poolpack/tensor.hpp"
#include "reference/array.hpp"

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
  /// A stride of 0 for each axis along which the contents do not change.
  bool repeats = false;
};

/// A crop, one channel, a transpose, a mirror image or a broadcast; or several at once.
View random_view(Choices& choices);

/// `contents` is null for an output.
List<int64_t> strides_of(const View& view, const Shape& shape, const Array* contents);

std::string describe(const View& view);

}  // namespace poolpack::test
