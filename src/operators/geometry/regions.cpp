#include "operators/geometry/regions.hpp"

namespace poolpack::detail {

Windows windows_of(const Geometry& geometry) {
  Windows windows{};
  for (size_t axis = 0; axis < geometry.rank; ++axis) windows[axis] = &geometry[axis];
  return windows;
}

int64_t Region::tap_count() const {
  int64_t count = 1;
  for (size_t axis = 0; axis < outputs.rank; ++axis) count *= taps[axis].count;
  return count;
}

void for_each_region(const Windows& windows, const Box& outputs, const Box& available,
                     FunctionRef<void(const Region&)> visit, Likeness likeness) {
  Region region{outputs, {}};
  const auto move_to = [&](size_t axis, int64_t begin) {
    region.outputs[axis] =
        windows[axis]->alike({begin, outputs[axis].end}, available[axis], likeness);
    region.taps[axis] = windows[axis]->taps(begin, available[axis]);
  };
  for (size_t restart = 0;;) {
    for (size_t axis = restart; axis < outputs.rank; ++axis) move_to(axis, outputs[axis].begin);
    visit(region);
    for (restart = outputs.rank;
         restart > 0 && region.outputs[restart - 1].end == outputs[restart - 1].end;)
      --restart;
    if (restart == 0) return;
    move_to(restart - 1, region.outputs[restart - 1].end);
  }
}

}  // namespace poolpack::detail
