#ifdef POOLPACK_PENDING
#include "short_way.hpp"

#include <cmath>

#include "frame.hpp"
#include "instance.hpp"
#include "operators/base/call.hpp"
#include "operators/base/element_bits.hpp"

namespace poolpack::web {
namespace {

/// So few elements cannot overflow an integer sum.
constexpr size_t most_bytes = 32 << 10;

bool mean(const detail::TypeKernels& kernels, detail::Lines run, DataType type, DataType result) {
  void* const output = run.output;
  uint64_t sum_bits = 0;
  run.output = &sum_bits;
  kernels.sum.runs(run);
  const double sum = detail::decode(detail::traits_of(type).sum, sum_bits);
  // The operator knows what to do about a sum that may have overflowed.
  if (!std::isfinite(sum)) return false;
  const double average = sum / static_cast<double>(run.length);
  detail::store_bits(output, size_of(result), detail::encode(result, average));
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

  const detail::TypeKernels& kernels = detail::Call("", context()).kernels(input.type);
  const detail::Lines run{input.address, 0, result.address, size_of(result.type), count, 1};
  if (way == ShortWay::mean) return mean(kernels, run, input.type, result.type);
  if (way == ShortWay::max || way == ShortWay::min) {
    (way == ShortWay::max ? kernels.max : kernels.min).runs(run);
    return true;
  }
  if (result.type != DataType::int32) return false;
  (way == ShortWay::arg_max ? kernels.arg_max : kernels.arg_min).runs(run);
  return true;
}

}  // namespace poolpack::web
#endif
