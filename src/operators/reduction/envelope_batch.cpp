// The plan of envelope for a little dense data, such as a block of audio, where walking tiles would
// take longer than the kernels do.
#include "operators/base/element_types.hpp"
#include "operators/base/strides.hpp"
#include "operators/reduction/bucket_fold.hpp"

namespace poolpack::detail {
namespace {

int64_t lines_of(const EnvelopeJob& job) {
  int64_t lines = 1;
  for (size_t axis = 0; axis < job.axis; ++axis) lines *= job.input.shape[axis];
  return lines;
}

class EnvelopeBatchPlan final : public Plan {
 public:
  EnvelopeBatchPlan(const Call& call, const EnvelopeJob& job, int64_t lines)
      : fold_(call, *this, job, {lines * job.buckets.length, lines * job.buckets.count}),
        bounds_(*this, job.buckets, job.buckets.count),
        ignored_(job.ignored.value_or(0)) {
    const size_t item = size_of(job.input.type);
    const auto length = static_cast<size_t>(job.buckets.length);
    const auto count = static_cast<size_t>(job.buckets.count);
    batch_ = {.input = job.input.data,
              .line_step = length * item,
              .row_step = item,
              .lines = static_cast<size_t>(lines),
              .length = length,
              .columns = 1,
              .begins = nullptr,
              .ends = nullptr,
              .count = count,
              .origin = 0,
              .ignored = job.ignored ? &ignored_ : nullptr};
    for (size_t i = 0; i < outputs_.size(); ++i) {
      const Tensor* const output = job.outputs[i];
      if (output == nullptr) continue;
      const size_t size = size_of(output->type);
      outputs_[i] = {static_cast<std::byte*>(output->data), count * size, size};
    }
  }

 private:
  Status run(const Task& task) const override {
    Buckets batch = batch_;
    const BucketBounds bounds = bounds_.list(task, {0, static_cast<int64_t>(batch.count)});
    batch.begins = bounds.begins;
    batch.ends = bounds.ends;
    BucketFold::Places places;
    for (size_t plane = 0; plane < 4; ++plane) places[plane] = outputs_[plane];
    fold_.find_extremes(task.call(), batch, static_cast<size_t>(bounds_.even_size()), places);
    if (!fold_.has_moments()) return {};

    for (size_t i = 0; i < BucketFold::moment_planes; ++i) {
      places[fold_.extreme_planes() + i] = {fold_.moment(task, i), batch.count * sizeof(double),
                                            sizeof(double)};
    }
    fold_.find_moments(task, batch, BucketFold::Sums::of_runs, places);
    for (const EnvelopeJob::Output statistic : EnvelopeJob::statistics) {
      if (std::byte* const output = outputs_[statistic].data; output != nullptr) {
        fold_.finish(task.call(), statistic,
                     {fold_.moment(task, 0), 0, output, 0, batch.lines * batch.count, 1});
      }
    }
    return {};
  }

  BucketFold fold_;
  BoundsLister bounds_;
  uint64_t ignored_;
  Buckets batch_{};
  std::array<BucketResults, EnvelopeJob::output_count> outputs_{};
};

}  // namespace

bool is_one_batch(const Call& call, const EnvelopeJob& job) {
  const auto is_at_hand = [&](const ConstTensor& tensor) {
    return is_plain(tensor) && call.remote_of(tensor) == nullptr;
  };
  const int64_t lines = lines_of(job);
  const auto elements = static_cast<int64_t>(element_count(job.input.shape));
  return elements == lines * job.buckets.length &&
         std::max(elements, lines * job.buckets.count) <=
             std::min(cache_budget(BoundsLister::most_listed),
                      BucketFold::summed_chunk(size_of(job.input.type))) &&
         is_at_hand(job.input) && std::ranges::all_of(job.outputs, [&](const Tensor* output) {
           return output == nullptr || is_at_hand(*output);
         });
}

Status envelope_of_one_batch(const Call& call, const EnvelopeJob& job) {
  note_path("buckets in one batch");
  return plan_and_run<EnvelopeBatchPlan>(call, job, lines_of(job));
}

}  // namespace poolpack::detail
