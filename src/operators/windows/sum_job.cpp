#include "operators/windows/sum_job.hpp"

namespace poolpack::detail {
namespace {

/// The most taps that the kernels can add up and divide by within the promised error.
int64_t most_taps_for(DataType type) {
  const ElementType& traits = traits_of(type);
  if (traits.sum == DataType::float64) return most_double_divisor;
  return traits.sum == DataType::int32 ? INT32_MAX >> (8 * traits.size) : max_elements;
}

Box counted_positions(const Geometry& geometry, Summary summary) {
  Box box = geometry.inputs();
  if (summary != Summary::average_with_padding) return box;
  for (size_t axis = 0; axis < box.rank; ++axis)
    box[axis] = {-geometry[axis].before, box[axis].end + geometry[axis].after};
  return box;
}

Fold fold_for(const Call& call, const SumJob& job) {
  Fold fold = Fold::sum(call, job.type(), job.summary == Summary::l2);
  fold.divides = job.in_one_go && job.summary != Summary::l2 && !job.windows.ignored;
  return fold;
}

}  // namespace

SumJob::SumJob(const Call& call, const WindowJob& job, Summary wanted, const Tensor& to)
    : windows(job),
      summary(wanted),
      output(to),
      counted(counted_positions(job.geometry, wanted)),
      tiling(call, job.geometry,
             {.item = size_of(traits_of(type()).sum),
              .most_taps = most_taps_for(type()),
              .most_bytes = tuning::most_sum_chunk_bytes}),
      in_one_go(!tiling.chunked && job.mask == nullptr && to.type == type() &&
                job.geometry.most_taps() <= most_taps_for(type()) &&
                !(job.ignored && counts_padding())),
      plan(call, job.geometry, tiling, fold_for(call, *this),
           job.spacing(call, {in_one_go ? &to : nullptr})) {}

}  // namespace poolpack::detail
