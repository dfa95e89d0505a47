#include <limits>

#include "operators/base/element_bits.hpp"
#include "operators/reduction/constant_plan.hpp"
#include "operators/reduction/reduce_job.hpp"
#include "operators/reduction/reduced_axes.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status check_mask(const Call& call, const Shape& input, const ReduceOptions& options, size_t axis) {
  const ConstTensor& mask = *options.mask;
  POOLPACK_TRY(check_input(call, "mask", mask, integer_types));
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

enum class Reduce : uint8_t { max, min, mean };

Status reduce(const char* name, Reduce how, const ConstTensor& input, const ReduceOptions& options,
              const Tensor& output, const Context& context) {
  Call call(name, context);
  ReducedAxes reduction;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(reduction.find(call, input.shape, "axes", options.axes, options.keep_dims));
  const ConstTensor* mask = options.mask ? &*options.mask : nullptr;
  if (mask != nullptr) POOLPACK_TRY(check_mask(call, input.shape, options, reduction.last_axis));
  const DataType type =
      how == Reduce::mean && !is_float(input.type) ? DataType::float64 : input.type;
  POOLPACK_TRY(check_output(call, "the output", output, type, reduction.shape, {&input, mask}));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};
  const std::optional<uint64_t> ignored = ignored_bits(input.type, options.ignore);
  if (reduction.taps == 0) {
    double value = how == Reduce::max ? lowest(type) : highest(type);
    if (how == Reduce::mean) value = std::numeric_limits<double>::quiet_NaN();
    const uint64_t bits = encode(type, ignored ? decode(input.type, *ignored) : value);
    return plan_and_run<ConstantPlan>(call, std::span(&output, 1), ConstantPlan::Values{bits});
  }

  const ReduceJob job{input, output, reduction.reduced, mask, ignored};
  if (how == Reduce::mean) return reduce_means(call, job);
  return reduce_extremes(call, job, how == Reduce::max ? Order::max : Order::min);
}

}  // namespace

Status reduce_shape(const Shape& input, const ReduceOptions& options, Shape& output) {
  ReducedAxes reduction;
  POOLPACK_TRY(
      reduction.find(Call("reduce_shape"), input, "axes", options.axes, options.keep_dims));
  output = reduction.shape;
  return {};
}

Status reduce_max(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                  const Context& context) {
  return reduce("reduce_max", Reduce::max, input, options, output, context);
}

Status reduce_min(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                  const Context& context) {
  return reduce("reduce_min", Reduce::min, input, options, output, context);
}

Status reduce_mean(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                   const Context& context) {
  return reduce("reduce_mean", Reduce::mean, input, options, output, context);
}

}  // namespace poolpack
