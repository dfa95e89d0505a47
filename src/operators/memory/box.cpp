#include "operators/memory/box.hpp"

namespace poolpack::detail {

Box Box::of(size_t rank, const Sizes& sizes) {
  Box box{rank, {}};
  for (size_t axis = 0; axis < rank; ++axis) box[axis].end = sizes[axis];
  return box;
}

bool Box::empty() const {
  return std::any_of(ranges.begin(), ranges.begin() + static_cast<ptrdiff_t>(rank),
                     [](Range range) { return range.empty(); });
}

int64_t Box::volume() const {
  double product = 1;
  for (size_t axis = 0; axis < rank; ++axis) product *= static_cast<double>(ranges[axis].size());
  return static_cast<int64_t>(std::min(product, 0x1p52));
}

Box Box::within(const Box& other) const {
  Box box = *this;
  for (size_t axis = 0; axis < rank; ++axis) box[axis] = box[axis].within(other[axis]);
  return box;
}

bool Box::contains(const Box& inner) const {
  for (size_t axis = 0; axis < rank; ++axis) {
    if (inner[axis].begin < ranges[axis].begin || inner[axis].end > ranges[axis].end) return false;
  }
  return inner.rank == rank;
}

void for_each_margin(Box outer, const Box& inner, FunctionRef<void(const Box&)> visit) {
  for (size_t axis = 0; axis < outer.rank; ++axis) {
    const std::array sides{Range{outer[axis].begin, inner[axis].begin},
                           Range{inner[axis].end, outer[axis].end}};
    for (const Range side : sides) {
      outer[axis] = side;
      if (!side.empty()) visit(outer);
    }
    outer[axis] = inner[axis];
  }
}

Grid Grid::of_at_most(int64_t volume, const Box& whole) {
  Grid grid{whole, {}};
  for (size_t axis = whole.rank; axis-- > 0;) {
    const int64_t size = whole[axis].size();
    grid.cell[axis] = size <= volume ? size : balanced(size, std::max<int64_t>(volume, 1));
    volume /= size;
  }
  return grid;
}

size_t Grid::count() const {
  int64_t cells = 1;
  for (size_t axis = 0; axis < whole.rank; ++axis)
    cells *= divide_up(whole[axis].size(), cell[axis]);
  return static_cast<size_t>(cells);
}

void Grid::for_each(size_t first, size_t end, FunctionRef<void(const Box&)> visit) const {
  Box box = whole;
  const auto move_to = [&](size_t axis, int64_t begin) {
    box[axis] = {begin, std::min(begin + cell[axis], whole[axis].end)};
  };

  auto rest = static_cast<int64_t>(first);
  for (size_t axis = whole.rank; axis-- > 0;) {
    int64_t skipped = 0;
    if (rest != 0) {
      const int64_t cells = divide_up(whole[axis].size(), cell[axis]);
      skipped = rest % cells;
      rest /= cells;
    }
    move_to(axis, whole[axis].begin + skipped * cell[axis]);
  }

  for (size_t index = first; index < end; ++index) {
    visit(box);
    size_t axis = whole.rank;
    for (; axis > 0 && box[axis - 1].end == whole[axis - 1].end; --axis)
      move_to(axis - 1, whole[axis - 1].begin);
    if (axis == 0) return;
    move_to(axis - 1, box[axis - 1].end);
  }
}

Block Block::dense(void* data, size_t item, const Box& box) {
  Block block{static_cast<std::byte*>(data), item, box, {}};
  size_t step = item;
  for (size_t axis = box.rank; axis-- > 0;) {
    block.steps[axis] = step;
    step *= static_cast<size_t>(box[axis].size());
  }
  return block;
}

bool Block::is_dense() const {
  size_t step = item;
  for (size_t axis = box.rank; axis-- > 0;) {
    if (box[axis].size() != 1 && steps[axis] != step) return false;
    step *= static_cast<size_t>(box[axis].size());
  }
  return true;
}

Block Block::part(const Box& inner) const {
  POOLPACK_ASSERT(box.contains(inner));
  size_t offset = 0;
  for (size_t axis = 0; axis < box.rank; ++axis)
    offset += static_cast<size_t>(inner[axis].begin - box[axis].begin) * steps[axis];
  return {data + static_cast<ptrdiff_t>(offset), item, inner, steps};
}

}  // namespace poolpack::detail
