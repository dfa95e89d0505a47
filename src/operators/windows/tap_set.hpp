#pragma once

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
  TapSet(Plan& plan, const TapSet& other);

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }

  /// Calls `visit(run)` for the runs, cut to `part`, for as long as it returns true. Returns false
  /// if it was stopped.
  bool for_each_run(const Box& part, FunctionRef<bool(const Box&)> visit) const;
  [[nodiscard]] bool has_any_in(const Box& part) const {
    return !for_each_run(part, [](const Box&) { return false; });
  }
  /// No part of this size has more runs.
  [[nodiscard]] int64_t most_runs(const Sizes& part) const;

 private:
  bool visit_rows(Box part, size_t axis, int64_t row, FunctionRef<bool(const Box&)> visit) const;
  [[nodiscard]] Range ellipse_row(int64_t row) const;

  Geometry geometry_;
  std::span<const uint8_t> flags_;
};

}  // namespace poolpack::detail
