#pragma once

#include "operators/fold/plan.hpp"
#include "operators/windows/drivers.hpp"

namespace poolpack::detail {

/// What the tasks of `window_sums` share.
struct SumJob {
  SumJob(const Call& call, const WindowJob& job, Summary wanted, const Tensor& to);

  [[nodiscard]] DataType type() const { return windows.input.type; }
  [[nodiscard]] bool counts_padding() const { return !windows.geometry.inputs().contains(counted); }

  const WindowJob& windows;
  Summary summary;
  const Tensor& output;
  /// The positions whose taps count in a divisor.
  Box counted;
  Tiling tiling;
  /// Whether the kernels can make a tile's results from one chunk's sums, without totals.
  bool in_one_go;
  Plan plan;
};

}  // namespace poolpack::detail
