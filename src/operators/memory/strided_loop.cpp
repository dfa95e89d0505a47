#include "operators/memory/strided_loop.hpp"

namespace poolpack::detail {

StridedLoop::StridedLoop(const Box& box, std::span<const Steps* const> operands, Run run) {
  POOLPACK_ASSERT(!box.empty() && operands.size() <= max_operands);
  const size_t last = operands.size() - 1;
  loops_[0] = loops_[1] = {1, {}};
  for (size_t axis = box.rank; axis-- > 0;) {
    Loop loop{static_cast<size_t>(box[axis].size()), {}};
    const bool innermost = axis + 1 == box.rank && run != Run::none;
    if (loop.count == 1 && !innermost) continue;

    Loop& inner = loops_[depth_ - 1];
    bool continues = depth_ > 1 || run != Run::none;
    for (size_t i = 0; i <= last; ++i) {
      loop.step[i] = (*operands[i])[axis];
      continues = continues && loop.step[i] == inner.step[i] * inner.count;
    }
    if (innermost ||
        (run == Run::strided && inner.count == 1 && loop.step[last] == inner.step[last])) {
      inner = loop;
    } else if (continues) {
      inner.count *= loop.count;
    } else {
      loops_[depth_++] = loop;
    }
  }
}

void StridedLoop::for_each(FunctionRef<void(const LineBatch&)> visit,
                           const PerOperand& origin) const {
  LineBatch batch{loops_[0].count, loops_[1].count, origin, loops_[0].step, loops_[1].step};
  std::array<size_t, max_axes + 1> done{};
  for (;;) {
    visit(batch);
    size_t level = 2;
    for (; level < depth_ && ++done[level] == loops_[level].count; ++level) {
      for (size_t i = 0; i < max_operands; ++i)
        batch.offset[i] -= loops_[level].step[i] * (done[level] - 1);
      done[level] = 0;
    }
    if (level >= depth_) return;
    for (size_t i = 0; i < max_operands; ++i) batch.offset[i] += loops_[level].step[i];
  }
}

}  // namespace poolpack::detail
