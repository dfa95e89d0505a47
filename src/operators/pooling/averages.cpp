// Averages. Mostly the last pass of the fold divides. Where counts depend on the data, or sums come
// in chunks, a tile's sums and counts are kept and then divided.
#include <cmath>
#include <limits>

#include "operators/pooling/pool_job.hpp"
#include "operators/pooling/sum_tiling.hpp"
#include "operators/windows/folder.hpp"

namespace poolpack::detail {
namespace {

/// At this scale, no sum of 2^31 finite elements overflows. What it makes of the tiniest is far
/// below the last bit of a sum that did.
constexpr double overflow_scale = 0x1p-40;

int64_t integer_at(DataType type, const std::byte* at) {
  if (type == DataType::float64) return static_cast<int64_t>(load<double>(at));
  return type == DataType::int64 ? load<int64_t>(at) : key_at(type, at);
}

class AveragesPlan final : public PoolPlan {
 public:
  AveragesPlan(const Call& call, const PoolJob& job)
      : PoolPlan(call, job),
        term_type_(type_ == DataType::float16 ? DataType::float32 : type_),
        ignored_term_(ignored_ && type_ != term_type_ ? widen_half(*ignored_) : ignored_),
        counts_(job.geometry, job.counts_padding),
        inside_(job.geometry, false),
        sums_(call, job.geometry, type_, counts_.most(),
              is_staged() || ignored_ || clamps() || type_ != term_type_),
        sum_type_(!is_chunked()     ? sums_.fold.sum_type
                  : is_float(type_) ? DataType::float64
                                    : DataType::int64),
        divide_(!is_chunked()     ? sums_.fold.divide
                : is_float(type_) ? Fold::sum(call, type_, true).divide
                                  : nullptr),
        folder_(call, *this, sums_.tiling, sums_.fold, spacing(),
                ignored_ ? Folder::Use::both : Folder::Use::averages) {
    const Box chunk = sums_.tiling.largest_chunk();
    const int64_t outputs = sums_.tiling.tiles.largest().volume();
    const bool may_overflow = is_float(type_) && sums_.fold.sum_type == type_;
    stage(call, sums_.tiling.tiles, chunk);
    if (type_ != term_type_) widened_ = reserve(chunk.volume(), sizeof(float));
    if (ignored_ || may_overflow) copy_ = reserve(chunk.volume(), size_of(term_type_));
    if (may_overflow) rescaled_ = reserve(outputs, size_of(type_));
    if (!ignored_ && !is_chunked()) return;
    kept_sums_ = reserve(outputs, size_of(sum_type_), line_slack);
    kept_counts_ = reserve(outputs, size_of(sum_type_), line_slack);
    if (ignored_) flags_ = reserve(outputs);
  }

 private:
  struct Tile {
    const Task& task;
    /// Its elements as terms, unless they come in chunks.
    Block held{};
    bool has_ignored = false;
  };

  [[nodiscard]] bool is_chunked() const { return sums_.tiling.is_chunked(); }

  void write(const Task& task, const Block& results) const override {
    Tile tile{task};
    if (!is_chunked()) tile.held = read_widened(task, sums_.tiling.reach(results.box));
    if (!average(tile, results, false)) mend(tile, results);
    clamp(task.call(), results);
    if (tile.has_ignored) blank_block(task.call(), results, task.array<uint8_t>(flags_), *ignored_);
  }

  [[nodiscard]] Block read_widened(const Task& task, const Box& box) const {
    const Block elements = input_.read(task, box);
    return widened_ ? widen_block(task.call().moves(), elements, task[widened_]) : elements;
  }

  [[nodiscard]] Block elements(const Tile& tile, const Box& box) const {
    return is_chunked() ? read_widened(tile.task, box) : tile.held;
  }

  /// The elements, with the identity for those that are ignored.
  [[nodiscard]] Block terms(Tile& tile, const Box& box, bool rescales) const {
    Block terms = elements(tile, box);
    if (!ignored_ && !rescales) return terms;
    const Block copy = tile.task[copy_].block(terms.item, terms.box);
    if (ignored_) {
      tile.has_ignored |= replace_block(tile.task.call(), term_type_, terms, copy, *ignored_term_,
                                        encode(term_type_, -0.0))
                              .any;
      terms = copy;
    }
    if (rescales) scale_block(terms, copy, overflow_scale);
    return copy;
  }

  /// False if a result may be NaN or infinite.
  bool average(Tile& tile, const Block& results, bool rescales) const {
    const Task& task = tile.task;
    Block whole{};
    if (!is_chunked()) {
      whole = terms(tile, {}, rescales);
      if (!tile.has_ignored) {
        const bool finite = folder_.average(task, whole, counts_, results);
        // Only the sums tell which way to step off `ignore`, and those have not been kept.
        if (!has_ignored_average(task.call(), results)) return finite;
      }
    }

    note_path("kept sums");
    const Block sums = task[kept_sums_].block(size_of(sum_type_), results.box);
    add_up(task, sums,
           [&](const Box& box) { return is_chunked() ? terms(tile, box, rescales) : whole; });
    const Block counts = count(tile, results.box);
    if (divide_ == nullptr) {
      divide_exactly(sums, counts, results, false);
      return true;
    }
    const bool finite = divide(sums, counts, results);
    if (has_ignored_average(task.call(), results)) divide_exactly(sums, counts, results, true);
    return finite;
  }

  void add_up(const Task& task, const Block& sums, ReadTerms read) const {
    if (is_chunked())
      folder_.total(task, read, sums, sum_type_);
    else
      folder_.run(task, read, sums);
  }

  /// The divisors. If elements were ignored, it also flags the windows in which some are left.
  [[nodiscard]] Block count(const Tile& tile, const Box& outputs) const {
    const Call& call = tile.task.call();
    const Block counts = tile.task[kept_counts_].block(size_of(sum_type_), outputs);
    if (!tile.has_ignored) {
      fill_block(call, counts, 0);
      counts_.add_to(counts, sum_type_, 1);
      return counts;
    }
    add_up(tile.task, counts, [&](const Box& box) {
      const Block given = elements(tile, box);
      const Block ones = tile.task[copy_].block(given.item, given.box);
      presence_block(call, term_type_, given, ones, *ignored_term_);
      return ones;
    });
    flag_block(call, counts, tile.task.array<uint8_t>(flags_));
    if (counts_.has_padding(outputs)) {
      // The real taps go first, so that float32 counts them exactly.
      inside_.add_to(counts, sum_type_, -1);
      counts_.add_to(counts, sum_type_, 1);
    }
    return counts;
  }

  [[nodiscard]] bool divide(const Block& sums, const Block& counts, const Block& results) const {
    bool finite = true;
    for_lines(sums, results, [&](const Lines& lines) {
      const Divisors divisors{
          .counts = counts.data + (static_cast<const std::byte*>(lines.input) - sums.data),
          .counts_step = lines.input_step,
          .most = static_cast<uint32_t>(counts_.most())};
      finite &= divide_({&lines.input, 1, 0, lines.input_step, lines.output, lines.output_step,
                         lines.length, lines.count, false},
                        false, divisors);
    });
    return finite;
  }

  [[nodiscard]] bool has_ignored_average(const Call& call, const Block& results) const {
    return ignored_ && !is_float(type_) &&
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
        const size_t offset = sums.item * at++;
        if (only_ignored && result != static_cast<Word>(ignored)) return;
        const int64_t sum = integer_at(sum_type_, sums.data + offset);
        const int64_t count = std::max<int64_t>(integer_at(sum_type_, counts.data + offset), 1);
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
    if (rescaled_ && (is_chunked() || has_huge(call, tile.held))) {
      note_path("rescaled");
      const Block rescaled = tile.task[rescaled_].block(results.item, results.box);
      average(tile, rescaled, true);
      const auto replace_overflows = [&]<class T>(T) {
        for_each_pair<T, T>(rescaled, results, [](T scaled, T& result) {
          constexpr T most = std::numeric_limits<T>::max();
          if (std::isfinite(result)) return;
          result =
              std::isfinite(scaled) ? std::clamp(scaled / T{overflow_scale}, -most, most) : scaled;
        });
      };
      type_ == DataType::float32 ? replace_overflows(float{}) : replace_overflows(double{});
    }
    const uint64_t nan = encode(type_, std::numeric_limits<double>::quiet_NaN());
    replace_block(call, type_, results, results, nan, nan);
  }

  [[nodiscard]] bool has_huge(const Call& call, const Block& elements) const {
    const auto kernel = call.kernels<WindowSumKernels>(type_).has_huge;
    bool found = false;
    for_lines(elements, elements, [&](const Lines& lines) { found = found || kernel(lines); });
    return found;
  }

  DataType term_type_;
  std::optional<uint64_t> ignored_term_;
  Counts counts_;
  /// The same without padding.
  Counts inside_;
  SumTiling sums_;
  /// Of the sums that are kept. Those of `int64` have no kernel to divide them.
  DataType sum_type_;
  DivideKernel divide_;
  Folder folder_;
  Slot widened_;
  Slot copy_;
  Slot rescaled_;
  Slot kept_sums_;
  Slot kept_counts_;
  Slot flags_;
};

}  // namespace

Status pool_averages(const Call& call, const PoolJob& job) {
  return plan_and_run<AveragesPlan>(call, job);
}

}  // namespace poolpack::detail
