#include "operators/windows/tap_set.hpp"

#include <cmath>

namespace poolpack::detail {

TapSet::TapSet(Plan& plan, const TapSet& other) : TapSet(other) {
  if (flags_.empty()) return;
  const std::span<uint8_t> copy = plan.own<uint8_t>(flags_.size());
  std::copy_n(flags_.begin(), copy.size(), copy.begin());
  flags_ = copy;
}

bool TapSet::for_each_run(const Box& part, FunctionRef<bool(const Box&)> visit) const {
  return visit_rows(part, 0, 0, visit);
}

int64_t TapSet::most_runs(const Sizes& part) const {
  return Box::of(axes::width, part).volume() *
         (!flags_.empty() ? divide_up(part[axes::width], 2) : 1);
}

bool TapSet::visit_rows(Box part, size_t axis, int64_t row,
                        FunctionRef<bool(const Box&)> visit) const {
  const Range all = part[axis];
  const int64_t start = row * geometry_[axis].size;
  if (axis != axes::width) {
    for (int64_t tap = all.begin; tap < all.end; ++tap) {
      part[axis] = {tap, tap + 1};
      if (!visit_rows(part, axis + 1, start + tap, visit)) return false;
    }
    return true;
  }

  if (flags_.empty()) {
    part[axis] = all.within(ellipse_row(row));
    return part[axis].empty() || visit(part);
  }
  const uint8_t* const flags = flags_.data() + start;
  for (int64_t tap = all.begin; tap < all.end; ++tap) {
    if (flags[tap] == 0) continue;
    const int64_t first = tap;
    while (tap < all.end && flags[tap] != 0) ++tap;
    part[axis] = {first, tap};
    if (!visit(part)) return false;
  }
  return true;
}

Range TapSet::ellipse_row(int64_t row) const {
  const int64_t ry = geometry_[axes::height].size / 2;
  const int64_t rx = geometry_[axes::width].size / 2;
  if (ry == 0) return {0, 1};
  const auto squares = static_cast<double>(row * (2 * ry - row));
  const double reach = static_cast<double>(rx) * std::sqrt(squares) / static_cast<double>(ry);
  const auto taps = static_cast<int64_t>(std::nearbyint(reach));
  return {rx - taps, rx + taps + 1};
}

}  // namespace poolpack::detail
