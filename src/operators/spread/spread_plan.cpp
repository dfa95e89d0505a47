#include "operators/spread/spread_plan.hpp"

#include <cmath>

#include "operators/axes/constant_plan.hpp"
#include "operators/memory/conversion.hpp"

namespace poolpack::detail {
namespace {

/// Divided by this, no double's square overflows. Multiplied by it, none underflows.
constexpr double rescaling = 0x1p600;
/// A deviation below this may have lost bits to underflow. Without a tiny element, only 0 is.
constexpr double least_sure_deviation = 0x1p-450;

/// Such integers must be matched before they are rounded to doubles.
bool is_wide_integer(DataType type) { return !is_float(type) && size_of(type) == sizeof(double); }

void blank_pixels(const Call& call, const Block& doubles, const uint8_t* flags) {
  const int64_t columns = doubles.box[2].size();
  if (columns == 1)
    return blank_block(call, doubles, flags, encode(DataType::float64, not_a_number));
  for (int64_t pixel = 0, count = doubles.box.volume() / columns; pixel < count; ++pixel) {
    if (flags[pixel] == 0)
      std::fill_n(doubles.as<double>() + pixel * columns, columns, not_a_number);
  }
}

}  // namespace

Status find_spread(const Call& call, SpreadKind kind, std::optional<int64_t> ddof,
                   std::optional<int64_t> min_count, Spread& spread) {
  if (!ddof) {
    return call.type_error(
        "ddof is required, since libraries disagree: 0 divides by the count, as in NumPy, and 1 by "
        "one less, as in pandas");
  }
  if (*ddof != 0 && *ddof != 1) return call.value_error("ddof is {}; it needs 0 or 1", {*ddof});
  const int64_t least = std::clamp(min_count.value_or(1), *ddof + 1, max_elements + 1);
  spread = {static_cast<double>(*ddof), static_cast<double>(least), kind == SpreadKind::deviation};
  return {};
}

Status write_no_spread(const Call& call, const Tensor& output) {
  return plan_and_run<ConstantPlan>(call, std::span(&output, 1),
                                    ConstantPlan::Values{encode(output.type, not_a_number)});
}

void SpreadPlan::reserve_doubles(const Box& largest_input, const Box& largest_output) {
  doubles_ = reserve(largest_input.volume(), sizeof(double));
  if (ignored_ && is_wide_integer(type_)) presence_ = reserve(largest_input.volume());
  results_ = reserve(largest_output.volume(), sizeof(double));
  if (may_rescale()) rescaled_ = reserve(largest_output.volume(), sizeof(double));
}

Field SpreadPlan::doubles_of(const Task& task, const Block& elements, Attempt& attempt,
                             const uint8_t* flags) const {
  const Call& call = task.call();
  const SpreadKernels& kernels = call.kernels<SpreadKernels>();
  const Block copy = task[doubles_].block(sizeof(double), elements.box);
  if (presence_) {
    presence_block(call, type_, elements, copy, *ignored_);
    flag_block(call, copy, task.array<uint8_t>(presence_));
  }
  Block doubles = elements;
  if (type_ != DataType::float64)
    doubles = converted(call, elements, type_, DataType::float64, task[doubles_]);

  const double no_data = ignored_ ? decode(type_, *ignored_) : not_a_number;
  if (presence_) {
    blank_block(call, copy, task.array<uint8_t>(presence_),
                encode(DataType::float64, not_a_number));
  } else if (ignored_ ? !std::isnan(no_data) : has_gaps_ && is_float(type_)) {
    for_lines(doubles, copy, [&](const Lines& lines) { kernels.mark_gaps(lines, no_data); });
    doubles = copy;
  } else if (!doubles.is_dense()) {
    copy_block(doubles, copy);
    doubles = copy;
  }
  if (flags != nullptr) blank_pixels(call, copy, flags);

  if (attempt.scale != 1) {
    scale_block(doubles, copy, attempt.scale);
    doubles = copy;
  } else if (may_rescale()) {
    const auto [huge, tiny] =
        kernels.extremity(doubles.as<double>(), static_cast<size_t>(doubles.box.volume()));
    if (huge) attempt.saw_huge = true;
    if (tiny) attempt.saw_tiny = true;
  }
  return {doubles, has_gaps_ ? Held::gapped : Held::elements};
}

bool SpreadPlan::write_line(const Task& task, const Block& elements, void* output) const {
  Attempt attempt{1};
  const Field doubles = doubles_of(task, elements, attempt);
  if (attempt.saw_huge || attempt.saw_tiny) return false;
  const double result =
      spread_of_line(task.call(), spread_, doubles.held, doubles.block.data, elements.box.volume());
  converter(task.call(), DataType::float64, result_type_)({&result, 0, output, 0, 1, 1});
  return true;
}

void SpreadPlan::write(const Task& task, const Block& output,
                       FunctionRef<void(Attempt&, const Block&)> solve) const {
  const bool is_direct = result_type_ == DataType::float64 && output.is_dense();
  const Block results = is_direct ? output : task[results_].block(sizeof(double), output.box);
  Attempt plain{1};
  solve(plain, results);

  // Only its own value says whether a result is replaced, so no element outside its window does.
  const auto redo = [&](double scale, auto is_in_doubt) {
    note_path("spread rescaled");
    Attempt attempt{scale};
    const Block rescaled = task[rescaled_].block(sizeof(double), output.box);
    solve(attempt, rescaled);
    for_each_pair<double, double>(rescaled, results, [&](double scaled, double& result) {
      if (!is_in_doubt(result) || std::isnan(scaled)) return;
      result = spread_.takes_root ? scaled / scale : scaled / scale / scale;
    });
  };
  const double least_sure =
      spread_.takes_root ? least_sure_deviation : least_sure_deviation * least_sure_deviation;
  if (plain.saw_tiny) redo(rescaling, [&](double result) { return result < least_sure; });
  if (plain.saw_huge) redo(1 / rescaling, [](double result) { return std::isnan(result); });
  if (!is_direct)
    for_lines(results, output, converter(task.call(), DataType::float64, result_type_));
}

}  // namespace poolpack::detail
