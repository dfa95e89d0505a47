#include "operators/windows/sum_job.hpp"

namespace poolpack::detail {
namespace {

/// The most taps that the kernels can add up and divide by within the promised error.
int64_t most_taps_for(DataType type) {
  const ElementType& traits = traits_of(type);
  if (traits.sum == DataType::float64) return most_double_divisor;
  return traits.sum == DataType::int32 ? INT32_MAX >> (8 * traits.size) : max_elements;
}

TileLimits limits_for(DataType type, int64_t most_bytes) {
  return {.item = size_of(traits_of(type).sum),
          .most_taps = most_taps_for(type),
          .most_bytes = most_bytes};
}

}  // namespace

SumJob::SumJob(const Call& call, const WindowJob& job, Summary wanted, const Tensor& to)
    : windows(job),
      summary(wanted),
      output(to),
      counted(wanted == Summary::average_with_padding ? job.geometry.padded_inputs()
                                                      : job.geometry.inputs()),
      tiling(call, job.geometry, limits_for(type(), tuning::most_slid_chunk_bytes)),
      plan(plan_tiles(call)) {
  const int64_t elements = std::max(tiling.chunk.volume(), tiling.tile.volume());
  const auto bytes = elements * static_cast<int64_t>(plan.fold.item());
  if (only_slides() || bytes <= call.scaled(tuning::most_sum_chunk_bytes)) return;
  tiling = Tiling(call, job.geometry, limits_for(type(), tuning::most_sum_chunk_bytes));
  plan = plan_tiles(call);
}

bool SumJob::may_average_to_ignored() const {
  if (!windows.ignored || is_float(output.type)) return false;
  // Only the zeros of counted padding can draw an average out of the range of its elements.
  const double ignored = decode(type(), *windows.ignored);
  return (ignored > lowest(type()) && ignored < highest(type())) ||
         (ignored == 0 && counts_padding());
}

Plan SumJob::plan_tiles(const Call& call) {
  in_one_go = !tiling.chunked && windows.mask == nullptr && output.type == type() &&
              windows.geometry.most_taps() <= most_taps_for(type());
  Fold fold = Fold::sum(call, term_type(), summary == Summary::l2);
  fold.divide = call.kernels(type()).divide;
  fold.divides = in_one_go && summary != Summary::l2 && !windows.ignored;
  return {call, windows.geometry, tiling, fold,
          windows.spacing(call, {in_one_go ? &output : nullptr})};
}

}  // namespace poolpack::detail
