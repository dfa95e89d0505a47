// The plan of reduce_mean. A chunk is summed in the type that the kernels sum in, and the chunks'
// sums are added in order, as doubles or as 64-bit integers.
#include <cmath>
#include <limits>

#include "operators/base/element_bits.hpp"
#include "operators/reduction/axis_fold.hpp"
#include "operators/reduction/reducers.hpp"

namespace poolpack::detail {
namespace {

/// These set the order of sums, and keep it within 160 roundings of a float.
constexpr int64_t summed_chunk = 2 * most_summed_integers;
constexpr int64_t summed_row = 1024;
/// A reduced axis that has so many elements in and after it is summed before those in front of it,
/// so that a view whose rows lie apart can be read in place.
constexpr int64_t least_summed_apart = 256;
/// Totals are set aside after so many chunks. Until then a double holds a sum of integers exactly,
/// and it keeps a sum of doubles within its bound.
constexpr size_t chunks_per_total = 64;

/// Nothing overflows at this scale, and what underflows is lost beside what would have overflowed.
constexpr double small_scale = 0x1p-32;

/// Calls `visit` with a pointer to sums of that type.
template <class Visit>
void with_sums(DataType type, const void* sums, Visit visit) {
  if (type == DataType::float32) return visit(static_cast<const float*>(sums));
  if (type == DataType::int32) return visit(static_cast<const int32_t*>(sums));
  visit(static_cast<const double*>(sums));
}

class MeanPlan final : public Plan {
 public:
  MeanPlan(const Call& call, const ReduceJob& job)
      : type_(job.input.type),
        mean_type_(job.output.type),
        ignored_(job.ignored),
        tiling_(tiling_for(job)),
        input_(call, *this, job, tiling_),
        output_(call, *this, job.output, tiling_.axes.results(tiling_.axes.whole),
                tiling_.largest_results(), Spacing::dense),
        sum_(AxisFold::sums(call, type_)),
        taps_(element_count(job.input.shape) / element_count(job.output.shape)),
        sums_(reserve(tiling_.most_lines(), sizeof(double))),
        floats_(reserve(mean_type_ == DataType::float16 ? tiling_.most_lines() : 0, sizeof(float))),
        totals_(reserve(planes() * tiling_.most_lines(), sizeof(double))),
        aside_(reserve(tiling_.is_chunked() ? tiling_.most_lines() : 0, sizeof(double))),
        copy_(reserve(ignored_ || may_overflow() ? tiling_.largest_chunk().volume() : 0,
                      size_of(type_))) {
    sum_.reserve(*this, tiling_);
    tiling_.share_out(call, *this, planes() * sizeof(double));
  }

 private:
  static AxisTiling tiling_for(const ReduceJob& job) {
    const Shape& shape = job.input.shape;
    AxisSet seams = seams_of(job.input);
    ChunkLimits limits{memory_budget(summed_chunk), memory_budget(summed_row),
                       ChunkLimits::for_cache(sizeof(double)).tile};
    if (is_float(job.input.type)) {
      // The strides must have no say in the order.
      int64_t run = 1;
      for (size_t axis = shape.size(); axis-- > 0;) {
        if ((job.reduced >> axis & 1) == 0) continue;
        run *= shape[axis];
        seams &= ~(1U << axis);
        if (run < memory_budget(least_summed_apart)) continue;
        seams |= 1U << axis;
        run = 1;
      }
    } else {
      limits.chunk = memory_budget(most_summed_integers);
    }
    return {job.axes(seams), limits};
  }

  [[nodiscard]] bool has_gaps() const { return ignored_ || input_.has_mask(); }
  [[nodiscard]] bool may_overflow() const {
    return traits_of(type_).sum == type_ && is_float(type_);
  }
  /// A tile has a total for each line, and after those a count for each if there are gaps.
  [[nodiscard]] int64_t planes() const { return has_gaps() ? 2 : 1; }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task, [&](const Task& worker, const Box& tile) {
      const Block means = output_.open(worker, tiling_.axes.results(tile));
      const auto lines = static_cast<size_t>(means.box.volume());
      if (mean_type_ == DataType::float64)
        average(worker, tile, std::span(means.as<double>(), lines));
      if (mean_type_ == DataType::float32)
        average(worker, tile, std::span(means.as<float>(), lines));
      if (mean_type_ == DataType::float16) {
        auto* const floats = worker.array<float>(floats_);
        average(worker, tile, std::span(floats, lines));
        worker.call().moves().to_halves({floats, 0, means.data, 0, lines, 1});
      }
      output_.close(worker, means);
    });
    return {};
  }

  template <class Mean>
  void average(const Task& task, const Box& tile, std::span<Mean> means) const {
    if (has_gaps() || tiling_.is_chunked()) {
      if (!divide_totals(task, tile, means)) repair(task, tile, means);
      return;
    }
    std::byte* const sums = task[sums_].data;
    const DataType type = sum_.run(task, tiling_.axes, input_.read(task, tile, 0), sums);
    if (!task.call().kernels<MeanKernels>(type).divide(sums, means.data(), means.size(), taps_))
      repair(task, tile, means);
  }

  [[nodiscard]] double count_of(const double* totals, size_t lines, size_t line) const {
    return has_gaps() ? totals[lines + line] : static_cast<double>(taps_);
  }

  /// Returns false if the mean of some elements is not finite.
  template <class Mean>
  bool divide_totals(const Task& task, const Box& tile, std::span<Mean> means) const {
    const double* const totals = add_up(task, tile, means.size(), 1);
    const auto nothing = static_cast<Mean>(ignored_ ? decode(type_, *ignored_) : std::nan(""));
    bool is_finite = true;
    for (size_t i = 0; i < means.size(); ++i) {
      const double count = count_of(totals, means.size(), i);
      const auto mean = static_cast<Mean>(totals[i] / count);
      means[i] = count != 0 ? mean : nothing;
      is_finite &= count == 0 || std::isfinite(mean);
    }
    return is_finite;
  }

  /// Does again those means that are not finite: at a scale where only an infinite element makes
  /// them so, and with the one NaN that results have.
  template <class Mean>
  void repair(const Task& task, const Box& tile, std::span<Mean> means) const {
    using Limits = std::numeric_limits<Mean>;
    note_path("means repaired");
    const double scale = may_overflow() ? small_scale : 1;
    const double* const totals = add_up(task, tile, means.size(), scale);
    for (size_t i = 0; i < means.size(); ++i) {
      const double count = count_of(totals, means.size(), i);
      if (count == 0 || std::isfinite(means[i])) continue;
      if (!std::isfinite(totals[i])) {
        means[i] = std::isnan(totals[i]) ? Limits::quiet_NaN() : static_cast<Mean>(totals[i]);
        continue;
      }
      // Rounding may have taken it past its largest element.
      means[i] = static_cast<Mean>(
          std::clamp<double>(totals[i] / count / scale, Limits::lowest(), Limits::max()));
    }
  }

  /// The tile's totals, of its elements times `scale`.
  const double* add_up(const Task& task, const Box& tile, size_t lines, double scale) const {
    auto* const totals = task.array<double>(totals_);
    const auto sum_chunk = [&](const Task& worker, const Box& chunk, std::byte* to) {
      sum_and_count(worker, chunk, lines, scale, reinterpret_cast<double*>(to));
    };
    if (!tiling_.is_chunked()) {
      sum_chunk(task, tile, task[totals_].data);
      return totals;
    }
    const size_t entries = static_cast<size_t>(planes()) * lines;
    const auto add_chunks = [&]<class Total>(Total* aside) {
      std::fill_n(totals, entries, -0.0);
      std::fill_n(aside, lines, -Total{0});
      size_t chunks = 0;
      tiling_.fold_chunks(task, tile, sum_chunk, [&](const std::byte* partial, bool) {
        const auto* const sums = reinterpret_cast<const double*>(partial);
        for (size_t i = 0; i < entries; ++i) totals[i] += sums[i];
        if (++chunks % chunks_per_total != 0) return;
        for (size_t i = 0; i < lines; ++i)
          aside[i] += static_cast<Total>(std::exchange(totals[i], -0.0));
      });
      for (size_t i = 0; i < lines; ++i)
        totals[i] = static_cast<double>(aside[i] + static_cast<Total>(totals[i]));
    };
    if (is_float(type_))
      add_chunks(task.array<double>(aside_));
    else
      add_chunks(task.array<int64_t>(aside_));
    return totals;
  }

  void sum_and_count(const Task& task, const Box& chunk, size_t lines, double scale,
                     double* totals) const {
    const Call& call = task.call();
    const auto sum_into = [&](const Block& terms, double* to) {
      std::byte* const sums = task[sums_].data;
      with_sums(sum_.run(task, tiling_.axes, terms, sums), sums, [&](const auto* from) {
        for (size_t i = 0; i < lines; ++i) to[i] = static_cast<double>(from[i]);
      });
    };
    const uint64_t zero = encode(type_, -0.0);
    Block block = input_.read(task, chunk, ignored_.value_or(zero));
    const Block copy = Block::dense(task[copy_].data, block.item, chunk);
    if (ignored_) {
      presence_block(call, type_, block, copy, *ignored_);
      sum_into(copy, totals + lines);
      replace_block(call, type_, block, copy, *ignored_, zero);
      block = copy;
    } else if (input_.has_mask()) {
      count_flags(task, chunk, totals + lines);
    }
    if (scale != 1) scale_block(block, copy, scale);
    sum_into(scale != 1 ? copy : block, totals);
  }

  void count_flags(const Task& task, const Box& chunk, double* counts) const {
    const size_t taps = extent(chunk, 1);
    auto* const sums = task.array<int32_t>(sums_);
    task.call()
        .kernels<SumKernels>(DataType::uint8)
        .sum.runs({input_.flags(task), taps, sums, sizeof(int32_t), taps, extent(chunk, 0)});
    for (size_t outer = 0; outer < extent(chunk, 0); ++outer)
      counts = std::fill_n(counts, extent(chunk, 2), sums[outer]);
  }

  DataType type_;
  DataType mean_type_;
  std::optional<uint64_t> ignored_;
  AxisTiling tiling_;
  MaskedInput input_;
  TensorAccess output_;
  AxisFold sum_;
  size_t taps_;
  Slot sums_;
  Slot floats_;
  Slot totals_;
  Slot aside_;
  Slot copy_;
};

}  // namespace

Status reduce_means(const Call& call, const ReduceJob& job) {
  return plan_and_run<MeanPlan>(call, job);
}

}  // namespace poolpack::detail
