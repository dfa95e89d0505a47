// Averages, and sums as averages over counts of 1. Mostly the last pass of the fold divides. Where
// counts depend on the data or on a footprint, or sums come in chunks, a tile's sums and counts are
// kept and then divided.
#include <cmath>
#include <limits>

#include "operators/memory/conversion.hpp"
#include "operators/pooling/pool_job.hpp"
#include "operators/pooling/sum_tiling.hpp"
#include "operators/windows/census.hpp"

namespace poolpack::detail {
namespace {

/// At this scale, no sum of 2^31 finite elements overflows. What it makes of the tiniest is far
/// below the last bit of a sum that did.
constexpr double overflow_scale = 0x1p-40;

int64_t integer_at(DataType type, const std::byte* at) {
  return type == DataType::float64 ? static_cast<int64_t>(load<double>(at)) : key_at(type, at);
}

class AveragesPlan final : public PoolPlan {
 public:
  AveragesPlan(const Call& call, const PoolJob& job, bool divides)
      : PoolPlan(call, job),
        term_type_(term_type_of(type_)),
        divides_(divides),
        counts_(divides ? Counts(job.geometry, job.counts_padding, taps())
                        : Counts::ones(job.geometry)),
        sums_(call,
              {job.geometry, job.taps, type_, result_type_, most_counted(),
               is_staged() || clamps() || type_ != term_type_, ignored_.has_value()},
              taps()),
        sum_type_(!sums_.tiling.is_chunked() ? sums_.fold.sum_type
                  : has_exact_sums(type_)    ? DataType::int64
                                             : DataType::float64),
        folder_(call, *this, sums_.tiling, dividing_fold(call, job), term_type_, spacing(),
                ignored_ ? Folder::Use::both : Folder::Use::averages) {
    const Box chunk = sums_.tiling.largest_chunk();
    const int64_t outputs = sums_.tiling.tiles().largest().volume();
    stage(call, sums_.tiling.tiles(), chunk);
    const bool may_overflow =
        is_float(type_) && type_ != DataType::float16 && sums_.fold.sum_type == term_type_;
    if (type_ != term_type_ || (may_overflow && !ignored_))
      terms_ = reserve(chunk.volume(), size_of(term_type_));
    if (may_overflow) rescaled_ = reserve(outputs, size_of(result_type_));
    if (!ignored_ && sums_.tiling.has_whole_boxes()) return;

    kept_sums_ = reserve(outputs, size_of(sum_type_), line_slack);
    count_item_ = std::min(size_of(sum_type_), sizeof(int32_t));
    if (ignored_) census_.emplace(call, *this, sums_.tiling, type_, *ignored_, count_item_ == 2);
    kept_counts_ = census_ ? census_->counts() : reserve(outputs, count_item_, line_slack);
    if (is_float(sum_type_) && !has_wide_float_results())
      float_counts_ = reserve(outputs, size_of(sum_type_), line_slack);
    // Totals of `int64` are divided as doubles, or else one by one.
    if (sum_type_ != DataType::int64 || has_wide_float_results()) {
      divide_ =
          division(call, job, sum_type_ == DataType::int64 ? DataType::float64 : sum_type_, true);
    }
  }

 private:
  struct Tile : Census::Tile {
    const Task& task;
    /// Those that were last read.
    std::optional<Block> terms{};
    /// Null, or which results are to stay.
    const uint8_t* flags = nullptr;
  };

  [[nodiscard]] int64_t most_counted() const { return std::max(counts_.most(), inside_.most()); }
  [[nodiscard]] bool has_wide_float_results() const { return wide_float_types.has(result_type_); }

  /// From sums of a type to the results. The counts have that type too, but those that are `kept`
  /// for results of float32 or float64 are `int32`.
  [[nodiscard]] DivideKernel division(const Call& call, const PoolJob& job, DataType sum_type,
                                      bool kept) const {
    if (has_wide_float_results() && (kept || sum_type == DataType::int32)) {
      const DoubleSumKernels& kernels = call.kernels<DoubleSumKernels>(result_type_);
      if (sum_type == DataType::float32) return kernels.of_floats;
      if (sum_type == DataType::float64) return kernels.of_doubles;
      const double most_sum =
          static_cast<double>(job.geometry.most_taps()) * std::max(highest(type_), -lowest(type_));
      const bool is_small = !divides_ || (most_sum <= 0x1p24 && most_counted() <= 1 << 24);
      return is_small ? kernels.of_small_words : kernels.of_words;
    }
    if (size_of(sum_type) == 2) return sums_.fold.divide;
    return sum_type == DataType::float64
               ? call.kernels<DoubleSumKernels>(result_type_).in_doubles.divide
               : call.kernels<WindowSumKernels>(result_type_).in_words.divide;
  }

  [[nodiscard]] Fold dividing_fold(const Call& call, const PoolJob& job) const {
    Fold fold = sums_.fold;
    if (result_type_ == term_type_) return fold;
    fold.divide = division(call, job, fold.sum_type, false);
    fold.average_item = size_of(result_type_);
    fold.squares = nullptr;
    return fold;
  }

  void write(const Task& task, const Block& results) const override {
    Tile tile{{}, task};
    if (!average(tile, results, false)) mend(tile, results);
    clamp(task.call(), results);
    if (tile.flags != nullptr) blank_block(task.call(), results, tile.flags, no_result_);
  }

  /// The elements, with the identity for those that are ignored.
  Block read_terms(Tile& tile, const Box& box, bool rescales) const {
    const Task& task = tile.task;
    Block terms = input_.read(task, box);
    if (census_) terms = census_->sift(task, tile, terms, encode(type_, -0.0));
    if (type_ != term_type_) terms = converted(task.call(), terms, type_, term_type_, task[terms_]);
    if (rescales) {
      const Block scaled = terms_ ? task[terms_].block(terms.item, box) : terms;
      scale_block(terms, scaled, overflow_scale);
      terms = scaled;
    }
    return *(tile.terms = terms);
  }

  /// False if a result may be NaN or infinite.
  bool average(Tile& tile, const Block& results, bool rescales) const {
    const Task& task = tile.task;
    const Call& call = task.call();
    const bool is_whole = sums_.tiling.has_whole_boxes();
    if (is_whole) {
      const Block terms = read_terms(tile, sums_.tiling.boxes()->reach(results.box), rescales);
      if (!tile.has_ignored) {
        const bool finite = folder_.boxes()->average(task, terms, counts_, results);
        // Only the sums tell which way to step off `ignore`, and those have not been kept.
        if (!has_ignored_average(call, results)) return finite;
      }
    }

    note_path("kept sums");
    const Block sums = task[kept_sums_].block(size_of(sum_type_), results.box);
    const auto read = [&](const Box& box) {
      return is_whole ? *tile.terms : read_terms(tile, box, rescales);
    };
    if (sums_.tiling.is_chunked())
      folder_.total(task, read, sums, sum_type_);
    else
      folder_.run(task, read, sums);
    const Block counts = count(tile, results.box);
    if (divide_ == nullptr) {
      divide_exactly(sums, counts, results, false);
      return true;
    }
    const bool finite = divide(task, sums, counts, results);
    if (has_ignored_average(call, results)) divide_exactly(sums, counts, results, true);
    return finite;
  }

  /// The divisors. It flags the windows that have enough elements, unless the division can tell.
  Block count(Tile& tile, const Box& outputs) const {
    const Task& task = tile.task;
    if (!tile.has_ignored) {
      const Block counts = task[kept_counts_].block(count_item_, outputs);
      fill_block(task.call(), counts, 0);
      (divides_ ? counts_ : inside_).add_to(counts, 1);
      return counts;
    }
    const Block counts =
        census_->count(task, tile, [&](const Box& box) { return input_.read(task, box); }, outputs);
    const bool has_padding = counts_.has_padding(outputs);
    if (has_padding || clamps() || !has_wide_float_results())
      tile.flags = census_->flag(task, counts, min_count_.value_or(1));
    if (has_padding) {
      inside_.add_to(counts, -1);
      counts_.add_to(counts, 1);
    }
    return counts;
  }

  [[nodiscard]] bool divide(const Task& task, const Block& sums, Block counts,
                            const Block& results) const {
    const Call& call = task.call();
    if (sum_type_ == DataType::int64)
      for_lines(sums, sums, converter(call, sum_type_, DataType::float64));
    if (float_counts_)
      counts = converted(call, counts, DataType::int32, sum_type_, task[float_counts_]);
    bool finite = true;
    for_lines(sums, results, [&](const Lines& lines) {
      const auto offset =
          static_cast<size_t>(static_cast<const std::byte*>(lines.input) - sums.data);
      const Divisors divisors{.counts = counts.data + offset / sums.item * counts.item,
                              .counts_step = lines.input_step / sums.item * counts.item,
                              .most = static_cast<uint32_t>(most_counted()),
                              .divides = divides_,
                              .least = static_cast<uint32_t>(min_count_.value_or(1)),
                              .no_result = decode(result_type_, no_result_)};
      finite &= divide_({&lines.input, 1, 0, lines.input_step, lines.output, lines.output_step,
                         lines.length, lines.count, false},
                        false, divisors);
    });
    return finite;
  }

  [[nodiscard]] bool has_ignored_average(const Call& call, const Block& results) const {
    return ignored_ && !is_float(result_type_) &&
           replace_block(call, type_, results, results, *ignored_, *ignored_).any;
  }

  /// Integer averages one by one: all, or `only_ignored` ones. Those step off `ignore`, toward the
  /// exact average or else up.
  void divide_exactly(const Block& sums, const Block& counts, const Block& results,
                      bool only_ignored) const {
    const int64_t ignored = ignored_ ? key_of(type_, *ignored_) : INT64_MIN;
    size_t at = 0;
    with_word_of(results.item, [&]<class Word>(Word) {
      for_each_pair<Word, Word>(results, results, [&](Word, Word& result) {
        const size_t index = at++;
        if (only_ignored && result != static_cast<Word>(ignored)) return;
        const int64_t sum = integer_at(sum_type_, sums.data + index * sums.item);
        const auto count = static_cast<int64_t>(
            std::max<uint64_t>(load_bits(counts.data + index * counts.item, counts.item), 1));
        int64_t average =
            only_ignored ? ignored : (sum + (sum < 0 ? -(count / 2) : count / 2)) / count;
        if (average == ignored) average += sum < ignored * count ? -1 : 1;
        result = static_cast<Word>(average);
      });
    });
  }

  /// Redoes the sums that have overflowed on the way, and makes NaNs canonical.
  void mend(Tile& tile, const Block& results) const {
    const Call& call = tile.task.call();
    if (rescaled_ && tile.terms && (sums_.tiling.is_chunked() || has_huge(call, *tile.terms))) {
      note_path("rescaled");
      const Block rescaled = tile.task[rescaled_].block(results.item, results.box);
      average(tile, rescaled, true);
      replace_overflows(rescaled, results);
    }
    const uint64_t nan = encode(result_type_, std::numeric_limits<double>::quiet_NaN());
    replace_block(call, result_type_, results, results, nan, nan);
  }

  void replace_overflows(const Block& rescaled, const Block& results) const {
    const uint64_t infinite = encode(result_type_, infinity);
    // An average lies among its elements, however it was rounded.
    const bool is_bounded = divides_ && size_of(result_type_) >= size_of(type_);
    const double most = is_bounded ? decode(result_type_, infinite - 1) : infinity;
    with_word_of(results.item, [&]<class Word>(Word) {
      for_each_pair<Word, Word>(rescaled, results, [&](Word bits, Word& result) {
        if ((result & infinite) != infinite) return;
        const double scaled = decode(result_type_, bits);
        result = std::isfinite(scaled)
                     ? static_cast<Word>(
                           encode(result_type_, std::clamp(scaled / overflow_scale, -most, most)))
                     : bits;
      });
    });
  }

  [[nodiscard]] bool has_huge(const Call& call, const Block& terms) const {
    const auto kernel = call.kernels<WindowSumKernels>(term_type_).has_huge;
    bool found = false;
    for_lines(terms, terms, [&](const Lines& lines) { found = found || kernel(lines); });
    return found;
  }

  DataType term_type_;
  bool divides_;
  /// The divisors where no element is ignored.
  Counts counts_;
  SumTiling sums_;
  /// Of the sums that are kept.
  DataType sum_type_;
  WindowFolder folder_;
  std::optional<Census> census_;
  DivideKernel divide_ = nullptr;
  size_t count_item_ = 0;
  /// For terms that are widened, or scaled and have no other copy.
  Slot terms_;
  Slot rescaled_;
  Slot kept_sums_;
  Slot kept_counts_;
  Slot float_counts_;
};

}  // namespace

Status pool_averages(const Call& call, const PoolJob& job) {
  return plan_and_run<AveragesPlan>(call, job, true);
}

Status pool_sums(const Call& call, const PoolJob& job) {
  return plan_and_run<AveragesPlan>(call, job, false);
}

}  // namespace poolpack::detail
