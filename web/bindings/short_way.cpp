#include "short_way.hpp"

#include "arguments.hpp"
#include "configs/search_kernels.hpp"
#include "configs/subset.hpp"
#include "instance.hpp"
#include "operators/base/call.hpp"
#include "operators/memory/conversion.hpp"

namespace poolpack::web {
namespace {

/// So few elements are one chunk to the operators, and so one run.
constexpr size_t most_bytes = detail::most_summed_integers;

constexpr const Description& input = frame.tensors[input_slot];
constexpr const Description& result = frame.tensors[first_result_slot];

size_t element_count(const Description& tensor) {
  size_t count = 1;
  for (size_t axis = 0; axis < tensor.rank; ++axis) count *= tensor.shape[axis];
  return count;
}

/// The call as one run. Its length is 0 if it is not that.
detail::Lines only_run(bool is_checked) {
  using enum Description::Form;
  const bool folds_all = is_checked ? result.address != nullptr && element_count(result) == 1 &&
                                          !Arguments::number("ignore")
                                    : result.form == number && frame.options[0] == 0;
  if (!folds_all || Arguments::has_extra() || input.form == strided || input.address == nullptr ||
      !detail::is_built(input.type))
    return {};
  const size_t count = element_count(input);
  if (count > most_bytes / size_of(input.type)) return {};
  return {input.address, 0, result.address, size_of(result.type), count, 1};
}

}  // namespace

ShortWay ShortWay::to_extreme(bool is_checked, detail::Order order) {
  ShortWay way;
  way.run_ = only_run(is_checked);
  if (way.run_.length == 0) return way;
  way.fold_ = detail::Call("", context()).kernels<detail::ExtremeKernels>(input.type)[order].runs;
  way.way_ = fold;
  return way;
}

ShortWay ShortWay::to_position(bool is_checked, detail::Order order) {
  ShortWay way;
  way.run_ = only_run(is_checked);
  if (way.run_.length == 0 || result.type != DataType::int32) return way;
  way.fold_ = detail::Call("", context()).kernels<detail::SearchKernels>(input.type)[order].runs;
  way.way_ = fold;
  return way;
}

ShortWay ShortWay::to_sum(bool is_checked) {
  return to_quotient(is_checked, detail::statistic_type(input.type), false);
}

ShortWay ShortWay::to_mean(bool is_checked) {
  return to_quotient(is_checked, detail::is_float(input.type) ? input.type : DataType::float64,
                     true);
}

ShortWay ShortWay::to_quotient(bool is_checked, DataType type, bool is_mean) {
  ShortWay way;
  way.run_ = only_run(is_checked);
  // The operator may add inexact sums axis by axis.
  const bool has_own_order = input.rank > 1 && !detail::has_exact_sums(input.type) &&
                             static_cast<size_t>(input.shape[input.rank - 1]) != way.run_.length;
  if (way.run_.length == 0 || result.type != type || has_own_order) return way;
  const detail::Call call("", context());
  way.fold_ = call.kernels<detail::SumKernels>(input.type).sum.runs;
  way.divide_ = call.kernels<detail::MeanKernels>(detail::traits_of(input.type).sum).divide;
  if (is_mean) way.divisor_ = way.run_.length;
  if (detail::is_half(type)) way.narrow_ = detail::converter(call, DataType::float32, type);
  way.way_ = divide;
  return way;
}

bool ShortWay::fold(const ShortWay& way) {
  way.fold_(way.run_);
  return true;
}

bool ShortWay::divide(const ShortWay& way) {
  double sum = 0;
  detail::Lines run = way.run_;
  run.output = &sum;
  way.fold_(run);
  float mean = 0;
  // The operator knows what to do about a sum that may have overflowed.
  if (!way.divide_(&sum, way.narrow_ != nullptr ? &mean : way.run_.output, 1, way.divisor_))
    return false;
  if (way.narrow_ != nullptr) way.narrow_({&mean, 0, way.run_.output, 0, 1, 1});
  return true;
}

}  // namespace poolpack::web
