#include "operators/base/checks.hpp"
#include "operators/base/strides.hpp"
#include "operators/reduction/softmax_plan.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status check_softmax(const Call& call, const Shape& input, const SoftmaxOptions& options,
                     size_t& axis) {
  POOLPACK_TRY(check_shape(call, "the input", input));
  if (!(options.temperature >= 1e-30 && options.temperature <= 1e30))
    return call.value_error("temperature must be from 1e-30 to 1e30, got {}",
                            {options.temperature});
  return check_axis(call, "axis", options.axis, input.size(), axis);
}

Status run_softmax(const char* name, bool logarithm, const ConstTensor& input,
                   const SoftmaxOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  size_t axis = 0;
  POOLPACK_TRY(check_input(call, "the input", input, narrow_float_types));
  POOLPACK_TRY(check_softmax(call, input.shape, options, axis));
  const bool in_place = coincide(input, output);
  POOLPACK_TRY(check_output(call, "the output", output, result_type(input, output), input.shape,
                            {in_place ? nullptr : &input}));
  POOLPACK_TRY(call.start());
  if (element_count(input.shape) == 0) return {};
  return find_softmax(call, {input, output, axis, options.temperature, logarithm});
}

}  // namespace

Status softmax_shape(const Shape& input, const SoftmaxOptions& options, Shape& output) {
  size_t axis = 0;
  POOLPACK_TRY(check_softmax(Call("softmax_shape"), input, options, axis));
  output = input;
  return {};
}

Status softmax(const ConstTensor& input, const SoftmaxOptions& options, const Tensor& output,
               const Context& context) {
  return run_softmax("softmax", false, input, options, output, context);
}

Status log_softmax(const ConstTensor& input, const SoftmaxOptions& options, const Tensor& output,
                   const Context& context) {
  return run_softmax("log_softmax", true, input, options, output, context);
}

}  // namespace poolpack
