#include "operators/reduction/bucket_fold.hpp"

#include <bit>

#include "configs/fold_kernels.hpp"
#include "operators/memory/conversion.hpp"

namespace poolpack::detail {

BucketFold::BucketFold(const Call& call, Plan& plan, const EnvelopeJob& job, const Limits& limits)
    : type_(job.input.type),
      item_(size_of(type_)),
      ignored_(job.ignored),
      extreme_planes_(job.outputs[EnvelopeJob::min_indices] != nullptr ? 4 : 2),
      kernels_(call.kernels<BucketKernels>(type_)) {
  if (!job.has_statistics()) return;
  moment_kernels_ = &call.kernels<MomentKernels>(type_);
  moment_bytes_ = static_cast<size_t>(limits.results) * sizeof(double);
  moments_ = plan.reserve(moment_planes, moment_bytes_);
  if (!ignored_) return;
  copy_ = plan.reserve(limits.elements, item_);
  unused_ = plan.reserve(2 * limits.results, sizeof(double));
}

uint64_t BucketFold::empty(size_t plane) const {
  if (plane < 2) return ignored_.value_or(identity_of(type_, order_of(plane)));
  return plane < extreme_planes_ ? UINT32_MAX : 0;
}

void BucketFold::find_extremes(const Call& call, const Buckets& job, size_t even_size,
                               const Places& places) const {
  const bool are_short_runs =
      job.count >= cache_line && !ignored_ && job.columns == 1 && job.row_step == item_ &&
      places[0].bucket_step == item_ && places[1].bucket_step == item_ &&
      even_size * job.count == job.length && even_size * item_ <= cache_line;
  if (are_short_runs) {
    // Many short buckets of one size go faster side by side, though that takes two passes.
    note_path("buckets as runs");
    for (size_t line = 0; line < job.lines; ++line) {
      const std::byte* const input =
          static_cast<const std::byte*>(job.input) + line * job.line_step;
      for (size_t plane = 0; plane < 2; ++plane) {
        std::byte* const output = places[plane].data + line * places[plane].line_step;
        call.kernels<ExtremeKernels>(type_)[order_of(plane)].runs(
            {input, even_size * item_, output, item_, even_size, job.count});
      }
    }
  } else {
    kernels_.extremes(job, places[0], places[1]);
  }
  for (size_t plane = 2; plane < extreme_planes_; ++plane)
    kernels_.locate(job, places[plane - 2], places[plane]);
}

bool BucketFold::suits_pixels(const Call& call, const Buckets& job) const {
  const size_t vector_bytes = call.target().vector_bytes;
  return planes() == 2 && !ignored_ && job.columns > 1 && job.row_step == job.columns * item_ &&
         std::has_single_bit(job.row_step) && job.row_step < vector_bytes &&
         job.length * job.row_step >= job.count * vector_bytes;
}

void BucketFold::find_extremes_of_pixels(const Buckets& job, const Places& places) const {
  note_path("buckets of pixels");
  kernels_.extremes_of_pixels(job, places[0], places[1]);
}

void BucketFold::find_moments(const Task& task, const Buckets& job, Sums sums,
                              const Places& places) const {
  const auto sum = sums == Sums::of_runs ? moment_kernels_->of_runs : moment_kernels_->of_rows;
  const BucketResults* const to = &places[extreme_planes_];
  const BucketMoments moments{to[0], to[1], to[2], to[3]};
  if (!ignored_) return sum(job, places.data(), moments);

  // Ignored elements become zeros, and a second sum counts the others.
  const Call& call = task.call();
  const Box box = Box::of(3, {static_cast<int64_t>(job.lines), static_cast<int64_t>(job.length),
                              static_cast<int64_t>(job.columns)});
  const Block given{static_cast<std::byte*>(const_cast<void*>(job.input)),
                    item_,
                    box,
                    {job.line_step, job.row_step, item_}};
  const Block copy = task[copy_].block(item_, box);
  Buckets copied = job;
  copied.input = copy.data;
  copied.line_step = copy.steps[0];
  copied.row_step = copy.steps[1];
  const Replaced found = replace_block(call, type_, given, copy, *ignored_, encode(type_, -0.0));
  sum(copied, places.data(), moments);
  if (!found.any) return;
  const size_t row_bytes = job.columns * sizeof(double);
  const BucketResults unused{task[unused_].data, 0, row_bytes};
  const BucketResults lengths{unused.data + moment_bytes_, 0, row_bytes};
  presence_block(call, type_, given, copy, *ignored_);
  sum(copied, nullptr, {moments.counts, unused, lengths, unused});
}

void BucketFold::finish(const Call& call, EnvelopeJob::Output statistic, Lines lines) const {
  const size_t step = moment_bytes_;
  const auto* const sums = static_cast<const std::byte*>(lines.input);
  if (statistic == EnvelopeJob::mean) return moment_kernels_->mean(lines, 2 * step, 3 * step);
  if (statistic == EnvelopeJob::rms) {
    lines.input = sums + step;
    return moment_kernels_->root_of_mean(lines, step, 2 * step);
  }
  lines.input = sums + 2 * step;
  converter(call, DataType::float64, DataType::int32)(lines);
}

}  // namespace poolpack::detail
