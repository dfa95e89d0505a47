#include "operators/fold/margins.hpp"

#include <algorithm>

#include "operators/base/element_bits.hpp"

namespace poolpack::detail {

int64_t bytes_with_margins(const Box& padded, size_t item) {
  constexpr int64_t widest_vector = 64;
  const int64_t row = padded[padded.rank - 2].size() * padded[padded.rank - 1].size();
  return (padded.volume() / row + 1) * (row * static_cast<int64_t>(item) + widest_vector);
}

Block with_margins(const Call& call, Block block, const Range& padded, uint64_t bits) {
  const size_t axis = block.box.rank - 2;
  const size_t pixel = block.steps[axis];
  const size_t vector = std::max(call.kernels().vector_bytes, sizeof(float));
  const Range inside = block.box[axis];
  const size_t pitch = (static_cast<size_t>(padded.size()) * pixel + vector - 1) / vector * vector;
  size_t rows = 1;
  for (size_t outer = axis; outer-- > 0;) {
    block.steps[outer] = rows * pitch;
    rows *= static_cast<size_t>(block.box[outer].size());
  }

  // One run of whole vectors covers a row's right margin and the next one's left.
  const size_t gap = pitch - static_cast<size_t>(inside.size()) * pixel / vector * vector;
  if (gap != 0)
    call.kernels().fill({nullptr, 0, block.data, pitch, gap, rows + 1},
                        pattern_of(block.item, bits));
  block.data += gap - static_cast<size_t>(inside.begin - padded.begin) * pixel;
  block.box[axis] = padded;
  return block;
}

}  // namespace poolpack::detail
