#include <limits>

#include "operators/axes/constant_plan.hpp"
#include "operators/axes/reduced_axes.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/reduction/reducers.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

enum class Reduce : uint8_t { max, min, mean };

Status reduce(const char* name, Reduce how, const ConstTensor& input, const ReduceOptions& options,
              const Tensor& output, const Context& context) {
  Call call(name, context);
  ReducedAxes reduction;
  POOLPACK_TRY(reduction.check(call, input, options));
  const ConstTensor* mask = reduction.mask;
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
