#pragma once

#include "operators/fold/plan.hpp"
#include "operators/windows/drivers.hpp"

namespace poolpack::detail {

/// What the tasks of `window_sums` share.
struct SumJob {
  SumJob(const Call& call, const WindowJob& job, Summary wanted, const Tensor& to);

  [[nodiscard]] DataType type() const { return windows.input.type; }
  /// Halves are widened once, as they are read.
  [[nodiscard]] DataType term_type() const {
    return type() == DataType::float16 ? DataType::float32 : type();
  }
  /// Whether it needs no scratch but a slide's.
  [[nodiscard]] bool only_slides() const {
    return plan.method == Method::slide && plan.fold.divides && term_type() != DataType::float32;
  }
  [[nodiscard]] bool counts_padding() const { return !windows.geometry.inputs().contains(counted); }
  /// Whether an integer average could round to `ignore`, and must then step off it.
  [[nodiscard]] bool may_average_to_ignored() const;

  const WindowJob& windows;
  Summary summary;
  const Tensor& output;
  /// The positions whose taps count in a divisor.
  Box counted;
  /// Whether the kernels can make a tile's results from one chunk's sums, without totals.
  bool in_one_go = false;
  Tiling tiling;
  Plan plan;

 private:
  [[nodiscard]] Plan plan_tiles(const Call& call);
};

}  // namespace poolpack::detail
