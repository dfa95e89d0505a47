#include "operators/axes/constant_plan.hpp"
#include "operators/axes/reduced_axes.hpp"
#include "operators/base/built.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/reduction/reducers.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

enum class Reduce : uint8_t { max, min, sum, mean };

TypeSet result_types(Reduce how, DataType input) {
  if (how == Reduce::max || how == Reduce::min) return {input};
  return how == Reduce::mean && is_float(input) ? wide_float_types.with(input) : wide_float_types;
}

Status reduce(const char* name, Reduce how, const ConstTensor& input, const ReduceOptions& options,
              const Tensor& output, const Context& context) {
  Call call(name, context);
  ReducedAxes reduction;
  POOLPACK_TRY(reduction.check(call, input, options));
  POOLPACK_TRY(check_type(call, "the output", output.type, result_types(how, input.type)));
  POOLPACK_TRY(check_output(call, "the output", output, output.type, reduction.shape,
                            {&input, reduction.mask}));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};

  const ReduceJob job{input, output, reduction.reduced, reduction.mask,
                      ignored_bits(input.type, options.ignore)};
  const auto fill = [&](uint64_t bits) {
    return plan_and_run<ConstantPlan>(call, std::span(&output, 1), ConstantPlan::Values{bits});
  };
  if (how == Reduce::sum || how == Reduce::mean) {
    const Total total = how == Reduce::sum ? Total::sum : Total::mean;
    return reduction.taps != 0 ? reduce_totals(call, job, total)
                               : fill(encode(output.type, total_of_nothing(job, total)));
  }
  const Order order = how == Reduce::max ? Order::max : Order::min;
  return reduction.taps != 0 ? reduce_extremes(call, job, order)
                             : fill(job.ignored.value_or(identity_of(input.type, order)));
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
  POOLPACK_REQUIRE_BUILT(reduce_max);
  return reduce("reduce_max", Reduce::max, input, options, output, context);
}

Status reduce_min(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                  const Context& context) {
  POOLPACK_REQUIRE_BUILT(reduce_min);
  return reduce("reduce_min", Reduce::min, input, options, output, context);
}

Status reduce_sum(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                  const Context& context) {
  POOLPACK_REQUIRE_BUILT(reduce_sum);
  return reduce("reduce_sum", Reduce::sum, input, options, output, context);
}

Status reduce_mean(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                   const Context& context) {
  POOLPACK_REQUIRE_BUILT(reduce_mean);
  return reduce("reduce_mean", Reduce::mean, input, options, output, context);
}

}  // namespace poolpack
