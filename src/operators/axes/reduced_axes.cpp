#include "operators/axes/reduced_axes.hpp"

namespace poolpack::detail {
namespace {

Status check_mask(const Call& call, const Shape& input, const ReduceOptions& options, size_t axis) {
  const ConstTensor& mask = *options.mask;
  POOLPACK_TRY(check_auxiliary(call, "mask", mask, integer_types));
  const size_t axes = options.axes.empty() ? input.size() : options.axes.size();
  if (axes != 1)
    return call.value_error("mask goes with a single axis, but {} are reduced; name one in axes",
                            {axes});
  Shape needed;
  for (size_t i = 0; i <= axis; ++i) needed.push_back(input[i]);
  if (mask.shape == needed || (check_shape(call, "", needed).ok() &&
                               mask.shape == Shape{static_cast<int64_t>(element_count(needed))}))
    return {};
  return call.value_error(
      "mask has the shape {}; it needs {}, the input's through the axis, or one axis of as many "
      "entries",
      {mask.shape, needed});
}

}  // namespace

Status ReducedAxes::find(const Call& call, const Shape& input, const char* what,
                         const List<int64_t>& axes, bool keep_dims) {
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

Status ReducedAxes::check(const Call& call, const ConstTensor& input, const ReduceOptions& options,
                          OwnOptions own) {
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  if (options.ddof && !own.ddof)
    return call.type_error("ddof is only for a variance or a standard deviation");
  if (options.q && !own.q) return call.type_error("q is only for a quantile");
  if (options.method != QuantileMethod::linear && !own.method)
    return call.type_error("method is only for a quantile or a median");
  POOLPACK_TRY(find(call, input.shape, "axes", options.axes, options.keep_dims));
  if (!options.mask) return {};
  mask = &*options.mask;
  return check_mask(call, input.shape, options, last_axis);
}

}  // namespace poolpack::detail
