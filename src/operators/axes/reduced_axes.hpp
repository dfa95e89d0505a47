// The checks of a reduction, and the shape that it leaves.
#pragma once

#include "operators/axes/axis_tiling.hpp"
#include "operators/base/checks.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack::detail {

/// The options that only some reductions take. The others refuse them.
struct OwnOptions {
  bool ddof = false;
  bool q = false;
  bool method = false;
};

struct ReducedAxes {
  /// `what` names the axes in messages; none stands for all.
  Status find(const Call& call, const Shape& input, const char* what, const List<int64_t>& axes,
              bool keep_dims);
  /// All that a reduction checks but for its output and the values of its own options.
  Status check(const Call& call, const ConstTensor& input, const ReduceOptions& options,
               OwnOptions own = {});

  [[nodiscard]] bool has(size_t axis) const { return (reduced >> axis & 1) != 0; }

  AxisSet reduced = 0;
  size_t last_axis = 0;
  /// The elements that go into each result.
  int64_t taps = 1;
  Shape shape;
  /// Null, or that of the options.
  const ConstTensor* mask = nullptr;
};

}  // namespace poolpack::detail
