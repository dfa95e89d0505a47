// What a window gains and loses as it slides over a dense plane.
#pragma once

#include "configs/quantile_kernels.hpp"
#include "operators/ranks/stencil.hpp"

namespace poolpack::detail {

struct WindowSteps {
  /// For parts of this size, whose plane has fewer than 2^32 points. The plan owns the runs.
  WindowSteps(Plan& plan, const Stencil& stencil, const Sizes& part);

  /// The most that it makes a plan own.
  static int64_t most_bytes(const Stencil& stencil);

  /// The moves for a box of dense results, in the order of `order`.
  void moves_over(const Box& results, WindowMove (&moves)[3]) const;

  PlaneRuns window{};
  /// The spatial axes, by the cost of a step along them.
  std::array<size_t, 3> order = axes::spatial;
  /// By axis, without their counts and the steps of their results.
  std::array<WindowMove, axes::count> steps{};
  /// The elements that leave or enter in the cheapest step.
  int64_t changes = 0;
};

}  // namespace poolpack::detail
