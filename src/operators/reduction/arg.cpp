#ifdef POOLPACK_PENDING
#include "operators/reduction/reduced_axes.hpp"
#include "operators/reduction/small_call.hpp"
#include "operators/windows/drivers.hpp"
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
  const bool along_rows = !options.axis || reduction.last_axis + 1 == input.shape.size();
  const size_t rows = element_count(indices.shape);
  if (along_rows && rows <= tuning::small_call_rows && !ignored &&
      indices.type == DataType::int32 && is_small_call(call, input, {&indices})) {
    const TypeKernels& kernels = call.kernels(input.type);
    const auto length = static_cast<size_t>(reduction.taps);
    (order == Order::max ? kernels.arg_max : kernels.arg_min)
        .runs({input.data, length * size_of(input.type), indices.data, sizeof(int32_t), length,
               rows});
    return {};
  }

  const WindowJob job{
      .input = input,
      .geometry = reduction.geometry(input.shape, true).simplified(call, input, {&indices}),
      .ignored = ignored};
  return window_winners(call, job, order, {nullptr, indices});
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
  return arg("arg_max", Order::max, input, options, indices, context);
}

Status arg_min(const ConstTensor& input, const ArgOptions& options, const Tensor& indices,
               const Context& context) {
  return arg("arg_min", Order::min, input, options, indices, context);
}

}  // namespace poolpack
#endif
