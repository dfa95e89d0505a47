// The check of a list of axes, and the shape that reducing them leaves.
#pragma once

#include "operators/base/checks.hpp"
#include "operators/reduction/axis_tiling.hpp"

namespace poolpack::detail {

struct ReducedAxes {
  /// `what` names the axes in messages; none stands for all.
  Status find(const Call& call, const Shape& input, const char* what, const List<int64_t>& axes,
              bool keep_dims) {
    POOLPACK_TRY(check_shape(call, "the input", input));
    if (axes.overflowed()) return call.value_error("{} has more than {} entries", {what, max_rank});
    if (axes.empty()) reduced = (1U << input.size()) - 1;
    for (const int64_t given : axes) {
      POOLPACK_TRY(check_axis(call, what, given, input.size(), last_axis));
      if (has(last_axis))
        return call.value_error("{} is {}, which names axis {} twice", {what, axes, last_axis});
      reduced |= 1U << last_axis;
    }
    for (size_t axis = 0; axis < input.size(); ++axis) {
      if (has(axis)) taps = std::min(taps * input[axis], max_elements);
      if (!has(axis) || keep_dims) shape.push_back(has(axis) ? 1 : input[axis]);
    }
    return check_shape(call, "the result", shape);
  }

  [[nodiscard]] bool has(size_t axis) const { return (reduced >> axis & 1) != 0; }

  AxisSet reduced = 0;
  size_t last_axis = 0;
  int64_t taps = 1;
  Shape shape;
};

}  // namespace poolpack::detail
