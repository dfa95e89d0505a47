#pragma once

#include <cmath>
#include <span>

#include "operators/geometry/geometry.hpp"
#include "operators/memory/plan.hpp"

namespace poolpack::detail {

/// Which taps of a geometry's windows take part. A tap has a number on each axis of the geometry,
/// and a run is a stretch of taps along the width.
class TapSet {
 public:
  /// `flags` has a byte for each tap, in row-major order. Without them the set is an ellipse.
  TapSet(const Geometry& geometry, std::span<const uint8_t> flags)
      : geometry_(geometry), flags_(flags) {}

  /// A copy whose flags the plan owns.
  TapSet(Plan& plan, const TapSet& other) : TapSet(other) {
    if (flags_.empty()) return;
    const std::span<uint8_t> copy = plan.own<uint8_t>(flags_.size());
    std::copy_n(flags_.begin(), copy.size(), copy.begin());
    flags_ = copy;
  }

  /// The same taps, for a geometry whose windows have the same sizes.
  [[nodiscard]] TapSet on(const Geometry& geometry) const { return {geometry, flags_}; }

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }

  /// Calls `visit(run)` for the runs, cut to `part`, for as long as it returns true. Returns false
  /// if it was stopped.
  bool for_each_run(const Box& part, FunctionRef<bool(const Box&)> visit) const {
    return visit_rows(part, 0, 0, visit);
  }

  [[nodiscard]] bool has_any_in(const Box& part) const {
    return !for_each_run(part, [](const Box&) { return false; });
  }

  /// No part of this size has more runs.
  [[nodiscard]] int64_t most_runs(const Sizes& part) const {
    return Box::of(axes::width, part).volume() *
           (!flags_.empty() ? divide_up(part[axes::width], 2) : 1);
  }

 private:
  bool visit_rows(Box part, size_t axis, int64_t row, FunctionRef<bool(const Box&)> visit) const {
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

  [[nodiscard]] Range ellipse_row(int64_t row) const {
    const int64_t ry = geometry_[axes::height].size / 2;
    const int64_t rx = geometry_[axes::width].size / 2;
    if (ry == 0) return {0, 1};
    const auto squares = static_cast<double>(row * (2 * ry - row));
    const double reach = static_cast<double>(rx) * std::sqrt(squares) / static_cast<double>(ry);
    const auto taps = static_cast<int64_t>(std::nearbyint(reach));
    return {rx - taps, rx + taps + 1};
  }

  Geometry geometry_;
  std::span<const uint8_t> flags_;
};

}  // namespace poolpack::detail
