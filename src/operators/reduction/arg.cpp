#include "operators/axes/reduced_axes.hpp"
#include "operators/base/built.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/reduction/winners.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status find_arg(const Call& call, const Shape& input, const ArgOptions& options,
                ReducedAxes& reduction) {
  List<int64_t> axes;
  if (options.axis) axes.push_back(*options.axis);
  POOLPACK_TRY(reduction.find(call, input, "axis", axes, options.keep_dims));
  if (reduction.taps == 0)
    return call.value_error("the input has the shape {}; an empty axis has no best element",
                            {input});
  return {};
}

Status arg(const char* name, Order order, const ConstTensor& input, const ArgOptions& options,
           const Tensor& indices, const Context& context) {
  Call call(name, context);
  ReducedAxes reduction;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(find_arg(call, input.shape, options, reduction));
  POOLPACK_TRY(check_index_output(call, indices, reduction.shape, reduction.taps, input));
  POOLPACK_TRY(call.start());
  if (element_count(indices.shape) == 0) return {};

  const std::optional<uint64_t> ignored = ignored_bits(input.type, options.ignore);
  if (ignored && indices.type == DataType::uint8 && reduction.taps > UINT8_MAX) {
    return call.value_error(
        "the axis has {} elements; with ignore, uint8 indices keep 255 for none and need at most "
        "255",
        {reduction.taps});
  }
  return find_axis_winners(call, {input, reduction.reduced, order, ignored, indices, nullptr});
}

}  // namespace

Status arg_shape(const Shape& input, const ArgOptions& options, Shape& output) {
  ReducedAxes reduction;
  POOLPACK_TRY(find_arg(Call("arg_shape"), input, options, reduction));
  output = reduction.shape;
  return {};
}

Status arg_max(const ConstTensor& input, const ArgOptions& options, const Tensor& indices,
               const Context& context) {
  POOLPACK_REQUIRE_BUILT(arg_max);
  return arg("arg_max", Order::max, input, options, indices, context);
}

Status arg_min(const ConstTensor& input, const ArgOptions& options, const Tensor& indices,
               const Context& context) {
  POOLPACK_REQUIRE_BUILT(arg_min);
  return arg("arg_min", Order::min, input, options, indices, context);
}

}  // namespace poolpack
