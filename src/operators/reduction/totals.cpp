// The plan of reduce_sum and reduce_mean. A chunk is summed in the type that the kernels sum in,
// and the chunks' sums are added in order, as doubles or as 64-bit integers.
#include <cmath>
#include <limits>

#include "operators/memory/conversion.hpp"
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

/// The type of the elements as they are summed. A sum is as exact as its result asks.
DataType term_type(const ReduceJob& job) {
  const bool widens =
      narrow_float_types.has(job.input.type) && job.output.type == DataType::float64;
  return widens ? DataType::float64 : job.input.type;
}

class TotalsPlan final : public Plan {
 public:
  TotalsPlan(const Call& call, const ReduceJob& job, Total total)
      : input_type_(job.input.type),
        type_(term_type(job)),
        output_type_(job.output.type),
        is_mean_(total == Total::mean),
        ignored_(job.ignored),
        nothing_(total_of_nothing(job, total)),
        tiling_(tiling_for(job)),
        input_(call, *this, job, tiling_),
        output_(call, *this, job.output, tiling_.axes.results(tiling_.axes.whole),
                tiling_.largest_results(), Spacing::dense),
        sum_(AxisFold::sums(call, type_)),
        taps_(element_count(job.input.shape) / element_count(job.output.shape)),
        sums_(reserve(tiling_.most_lines(), sizeof(double))),
        totals_(reserve(planes() * tiling_.most_lines(), sizeof(double))),
        aside_(reserve(tiling_.is_chunked() ? tiling_.most_lines() : 0, sizeof(double))) {
    const int64_t chunk = tiling_.largest_chunk().volume();
    if (output_type_ != statistic_type(type_))
      unrounded_ = reserve(tiling_.most_lines(), sizeof(double));
    if (ignored_ || may_overflow()) copy_ = reserve(chunk, size_of(type_));
    if (type_ != input_type_ || type_ == DataType::bfloat16)
      widened_ = reserve(chunk, sizeof(double));
    sum_.reserve(*this, tiling_);
    tiling_.share_out(call, *this, planes() * sizeof(double));
  }

 private:
  static AxisTiling tiling_for(const ReduceJob& job) {
    const Shape& shape = job.input.shape;
    AxisSet seams = seams_of(job.input);
    ChunkLimits limits{memory_budget(summed_chunk), memory_budget(summed_row),
                       ChunkLimits::for_cache(sizeof(double)).tile};
    if (!has_exact_sums(job.input.type)) {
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
    return is_float(input_type_) && type_ == input_type_ && type_ != DataType::float16;
  }
  /// A tile has a total for each line, and after those a count for each if there are gaps.
  [[nodiscard]] int64_t planes() const { return has_gaps() ? 2 : 1; }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task, [&](const Task& worker, const Box& tile) {
      const Block output = output_.open(worker, tiling_.axes.results(tile));
      const auto lines = static_cast<size_t>(output.box.volume());
      void* const results = unrounded_ ? worker[unrounded_].data : output.data;
      const DataType type = statistic_type(type_);
      if (type == DataType::float64)
        find_results(worker, tile, std::span(static_cast<double*>(results), lines));
      else
        find_results(worker, tile, std::span(static_cast<float*>(results), lines));
      if (unrounded_)
        converter(worker.call(), type, output_type_)({results, 0, output.data, 0, lines, 1});
      output_.close(worker, output);
    });
    return {};
  }

  template <class Result>
  void find_results(const Task& task, const Box& tile, std::span<Result> results) const {
    if (has_gaps() || tiling_.is_chunked()) {
      if (!divide_totals(task, tile, results)) repair(task, tile, results);
      return;
    }
    std::byte* const sums = task[sums_].data;
    const DataType type = sum_.run(task, tiling_.axes, read_terms(task, tile), sums);
    const auto divide = task.call().kernels<MeanKernels>(type).divide;
    if (!divide(sums, results.data(), results.size(), is_mean_ ? taps_ : 1))
      repair(task, tile, results);
  }

  /// An element that the mask leaves out is an ignored one, or else adds nothing.
  [[nodiscard]] Block read_terms(const Task& task, const Box& chunk) const {
    const uint64_t zero = input_.has_mask() ? encode(input_type_, -0.0) : 0;
    const Block block = input_.read(task, chunk, ignored_.value_or(zero));
    return type_ == input_type_ ? block
                                : converted(task.call(), block, input_type_, type_, task[widened_]);
  }

  [[nodiscard]] double count_of(const double* totals, size_t lines, size_t line) const {
    return has_gaps() ? totals[lines + line] : static_cast<double>(taps_);
  }

  /// Returns false if the result of some elements is not finite.
  template <class Result>
  bool divide_totals(const Task& task, const Box& tile, std::span<Result> results) const {
    const double* const totals = add_up(task, tile, results.size(), 1);
    const auto nothing = static_cast<Result>(nothing_);
    bool is_finite = true;
    for (size_t i = 0; i < results.size(); ++i) {
      const double count = count_of(totals, results.size(), i);
      const auto result = static_cast<Result>(is_mean_ ? totals[i] / count : totals[i]);
      results[i] = count != 0 ? result : nothing;
      is_finite &= count == 0 || std::isfinite(result);
    }
    return is_finite;
  }

  /// Does again those results that are not finite: at a scale where only an infinite element makes
  /// a total so, and with the one NaN that results have.
  template <class Result>
  void repair(const Task& task, const Box& tile, std::span<Result> results) const {
    using Limits = std::numeric_limits<Result>;
    note_path("means repaired");
    const double scale = may_overflow() ? small_scale : 1;
    const double* const totals = add_up(task, tile, results.size(), scale);
    for (size_t i = 0; i < results.size(); ++i) {
      const double count = count_of(totals, results.size(), i);
      if (count == 0 || std::isfinite(results[i])) continue;
      if (std::isnan(totals[i])) {
        results[i] = Limits::quiet_NaN();
      } else if (!is_mean_ || std::isinf(totals[i])) {
        results[i] = static_cast<Result>(totals[i] / scale);
      } else {
        // Rounding may have taken it past its largest element.
        results[i] = static_cast<Result>(
            std::clamp<double>(totals[i] / count / scale, Limits::lowest(), Limits::max()));
      }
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
    const auto add_chunks = [&]<class Sum>(Sum* aside) {
      std::fill_n(totals, entries, -0.0);
      std::fill_n(aside, lines, -Sum{0});
      size_t chunks = 0;
      tiling_.fold_chunks(task, tile, sum_chunk, [&](const std::byte* partial, bool) {
        const auto* const sums = reinterpret_cast<const double*>(partial);
        for (size_t i = 0; i < entries; ++i) totals[i] += sums[i];
        if (++chunks % chunks_per_total != 0) return;
        for (size_t i = 0; i < lines; ++i)
          aside[i] += static_cast<Sum>(std::exchange(totals[i], -0.0));
      });
      for (size_t i = 0; i < lines; ++i)
        totals[i] = static_cast<double>(aside[i] + static_cast<Sum>(totals[i]));
    };
    if (!has_exact_sums(type_))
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
    Block block = read_terms(task, chunk);
    const Block copy = Block::dense(task[copy_].data, block.item, chunk);
    if (ignored_) {
      const uint64_t gap =
          type_ == input_type_ ? *ignored_ : encode(type_, decode(input_type_, *ignored_));
      presence_block(call, type_, block, copy, gap);
      sum_into(copy, totals + lines);
      replace_block(call, type_, block, copy, gap, encode(type_, -0.0));
      block = copy;
    } else if (input_.has_mask()) {
      count_flags(task, chunk, totals + lines);
    }
    if (scale != 1) scale_terms(task, block, copy, scale);
    sum_into(scale != 1 ? copy : block, totals);
  }

  void scale_terms(const Task& task, const Block& terms, const Block& scaled, double scale) const {
    if (!is_half(type_)) return scale_block(terms, scaled, scale);
    const Block floats = converted(task.call(), terms, type_, DataType::float32, task[widened_]);
    scale_block(floats, floats, scale);
    for_lines(floats, scaled, converter(task.call(), DataType::float32, type_));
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

  DataType input_type_;
  /// Of the terms.
  DataType type_;
  DataType output_type_;
  bool is_mean_;
  std::optional<uint64_t> ignored_;
  double nothing_;
  AxisTiling tiling_;
  MaskedInput input_;
  TensorAccess output_;
  AxisFold sum_;
  size_t taps_;
  Slot sums_;
  Slot totals_;
  Slot aside_;
  /// Results that are yet to be rounded to the output's type.
  Slot unrounded_;
  Slot copy_;
  Slot widened_;
};

}  // namespace

double total_of_nothing(const ReduceJob& job, Total total) {
  if (total == Total::sum) return job.ignored ? std::nan("") : 0;
  return job.ignored ? decode(job.input.type, *job.ignored) : std::nan("");
}

Status reduce_totals(const Call& call, const ReduceJob& job, Total total) {
  return plan_and_run<TotalsPlan>(call, job, total);
}

}  // namespace poolpack::detail
