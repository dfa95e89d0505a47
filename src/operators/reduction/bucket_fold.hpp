// Folds a batch of buckets into planes of results: the minima and the maxima, perhaps the indices
// of each, and perhaps the four of `BucketMoments`. The batch stays in cache between the kernels.
#pragma once

#include "configs/bucket_kernels.hpp"
#include "operators/reduction/envelope_job.hpp"

namespace poolpack::detail {

class BucketFold {
 public:
  static constexpr size_t moment_planes = 4;
  static constexpr size_t most_planes = 4 + moment_planes;
  using Places = std::array<BucketResults, most_planes>;

  /// These two set the order of sums. Fewer columns are summed as runs, and more as rows.
  static constexpr int64_t least_summed_columns = 16;
  /// The elements of a chunk, where there are statistics.
  static int64_t summed_chunk(size_t item) {
    return memory_budget(std::min(most_moment_rows, static_cast<int64_t>((128 << 10) / item)));
  }

  static Order order_of(size_t plane) { return plane == 0 ? Order::min : Order::max; }

  /// A batch has at most so many elements, and a tile so many results.
  struct Limits {
    int64_t elements;
    int64_t results;
  };
  BucketFold(const Call& call, Plan& plan, const EnvelopeJob& job, const Limits& limits);

  /// Those that are outputs as they are. The moments come after them.
  [[nodiscard]] size_t extreme_planes() const { return extreme_planes_; }
  [[nodiscard]] size_t planes() const { return extreme_planes_ + (moments_ ? moment_planes : 0); }
  [[nodiscard]] bool has_moments() const { return static_cast<bool>(moments_); }
  /// What an empty bucket has in a plane.
  [[nodiscard]] uint64_t empty(size_t plane) const;
  /// Room for one of a tile's moments.
  [[nodiscard]] std::byte* moment(const Task& task, size_t number) const {
    return task[moments_].data + number * moment_bytes_;
  }

  /// `even_size` is that of `BoundsLister`.
  void find_extremes(const Call& call, const Buckets& job, size_t even_size,
                     const Places& places) const;
  /// Whether a few columns can go without being turned, and had better.
  [[nodiscard]] bool suits_pixels(const Call& call, const Buckets& job) const;
  void find_extremes_of_pixels(const Buckets& job, const Places& places) const;

  enum class Sums : uint8_t { of_runs, of_rows };
  /// Once the extremes are in their places.
  void find_moments(const Task& task, const Buckets& job, Sums sums, const Places& places) const;
  /// Writes a statistic. The lines' input is in the room for the first moment.
  void finish(const Call& call, EnvelopeJob::Output statistic, Lines lines) const;

 private:
  DataType type_;
  size_t item_;
  std::optional<uint64_t> ignored_;
  size_t extreme_planes_;
  const BucketKernels& kernels_;
  const MomentKernels* moment_kernels_ = nullptr;
  size_t moment_bytes_ = 0;
  Slot moments_;
  /// For `ignore`: a batch with other elements, and room for results that are of no use.
  Slot copy_;
  Slot unused_;
};

}  // namespace poolpack::detail
