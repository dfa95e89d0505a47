// Reductions are poolings whose windows are whole axes.
#pragma once

#include "operators/base/checks.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

struct ReducedAxes {
  /// `what` names the axes in messages; none stands for all.
  Status find(const Call& call, const Shape& input, const char* what, const List<int64_t>& axes,
              bool keep_dims) {
    POOLPACK_TRY(check_shape(call, "the input", input));
    if (axes.overflowed()) return call.value_error("{} has more than {} entries", {what, max_rank});
    for (const int64_t given : axes) {
      POOLPACK_TRY(check_axis(call, what, given, input.size(), last_axis));
      if (reduced[last_axis])
        return call.value_error("{} is {}, which names axis {} twice", {what, axes, last_axis});
      reduced[last_axis] = true;
    }
    for (size_t axis = 0; axis < input.size(); ++axis) {
      reduced[axis] = reduced[axis] || axes.empty();
      if (reduced[axis]) taps = std::min(taps * input[axis], max_elements);
      if (!reduced[axis] || keep_dims) shape.push_back(reduced[axis] ? 1 : input[axis]);
    }
    return check_shape(call, "the result", shape);
  }

  /// With weights that number the taps in row-major order, if `numbered`.
  [[nodiscard]] Geometry geometry(const Shape& input, bool numbered) const {
    Geometry result;
    int64_t weight = taps;
    for (size_t axis = 0; axis < input.size(); ++axis) {
      result.add(reduced[axis] ? Window::whole(input[axis]) : Window::kept(input[axis]));
      if (reduced[axis] && numbered) result[axis].tap_weight = weight /= input[axis];
    }
    result.add(Window::kept(1));
    return result;
  }

  std::array<bool, max_rank> reduced{};
  size_t last_axis = 0;
  int64_t taps = 1;
  Shape shape;
};

}  // namespace poolpack::detail
