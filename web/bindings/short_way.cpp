#include "short_way.hpp"

#include "configs/fold_kernels.hpp"
#include "configs/search_kernels.hpp"
#include "frame.hpp"
#include "instance.hpp"
#include "operators/base/call.hpp"
#include "operators/base/element_bits.hpp"

namespace poolpack::web {
namespace {

using detail::Order;

/// So few elements are one chunk to the operators, and so one run.
constexpr size_t most_bytes = detail::most_summed_integers;

bool mean(const detail::Call& call, detail::Lines run, DataType type, DataType result) {
  void* const output = run.output;
  const DataType sum_type = detail::traits_of(type).sum;
  double sum = 0;
  double quotient = 0;
  run.output = &sum;
  call.kernels<detail::SumKernels>(type).sum.runs(run);
  // The operator knows what to do about a sum that may have overflowed.
  if (!call.kernels<detail::MeanKernels>(sum_type).divide(&sum, &quotient, 1, run.length))
    return false;
  if (result == DataType::float16)
    call.moves().to_halves({&quotient, 0, output, 0, 1, 1});
  else
    std::memcpy(output, &quotient, size_of(result));
  return true;
}

}  // namespace

bool take_short_way(ShortWay way) {
  using enum Description::Form;
  const Description& input = frame.tensors[input_slot];
  const Description& result = frame.tensors[first_result_slot];
  const bool has_options = frame.options[0] != 0 || frame.tensors[extra_slot].form != absent;
  if (result.form != number || has_options || input.form == strided || input.address == nullptr ||
      !detail::value_types.has(input.type))
    return false;
  size_t count = 1;
  for (size_t axis = 0; axis < input.rank; ++axis) count *= input.shape[axis];
  if (count == 0 || count > most_bytes / size_of(input.type)) return false;

  const detail::Call call("", context());
  const detail::Lines run{input.address, 0, result.address, size_of(result.type), count, 1};
  if (way == ShortWay::mean) {
    const DataType usual = detail::is_float(input.type) ? input.type : DataType::float64;
    if (result.type != usual || input.type == DataType::bfloat16 || input.type == DataType::int64 ||
        input.type == DataType::uint64)
      return false;
    // The operator may sum floats axis by axis.
    return (input.rank <= 1 || !detail::is_float(input.type)) &&
           mean(call, run, input.type, result.type);
  }
  const Order order = way == ShortWay::max || way == ShortWay::arg_max ? Order::max : Order::min;
  if (way == ShortWay::max || way == ShortWay::min) {
    call.kernels<detail::ExtremeKernels>(input.type)[order].runs(run);
    return true;
  }
  if (result.type != DataType::int32) return false;
  call.kernels<detail::SearchKernels>(input.type)[order].runs(run);
  return true;
}

}  // namespace poolpack::web
