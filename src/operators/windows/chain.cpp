#include "operators/windows/chain.hpp"

namespace poolpack::detail {
namespace {

// These set the order of float sums, so they are the same everywhere.

/// The last step takes up to so many windows of the last link.
constexpr int64_t most_last_taps = 7;
/// So many rows repay the fold down them.
constexpr int64_t least_long_rows = 16;

/// The radix that leaves the fewest loads, for `rest` windows that are still to be joined.
int64_t radix_for(int64_t rest, bool may_overlap) {
  const auto loads = [&](int64_t radix) {
    const int64_t next = may_overlap ? divide_up(rest, radix) : rest / radix;
    return radix + (may_overlap ? 0 : rest % radix) + std::min(next, most_last_taps + 1);
  };
  if (rest > 5 * most_last_taps) return 4;
  return std::min({int64_t{4}, int64_t{3}, int64_t{5}},
                  [&](int64_t a, int64_t b) { return loads(a) < loads(b); });
}

}  // namespace

Chain::Chain(const Fold& fold, const Window& window, int64_t channels)
    : size_(window.size), dilation_(window.dilation) {
  const bool may_overlap = fold.algebra == Fold::Algebra::idempotent;
  const int64_t tap_bytes =
      std::min(dilation_ * channels, cache_line) * static_cast<int64_t>(fold.item());
  for (int64_t taps = 1;; taps_[++links_] = taps) {
    const int64_t rest = may_overlap ? divide_up(size_, taps) : size_ / taps;
    if (rest <= most_last_taps) return;
    if (taps * tap_bytes >= cache_line && size_ / taps >= least_long_rows) {
      long_rows_ = size_ / taps;
      return;
    }
    taps *= radix_for(rest, may_overlap);
  }
}

int64_t Chain::roundings() const {
  // Each link's taps, and as many again in the last step.
  return 9 * static_cast<int64_t>(links_) + most_last_taps + AxisWindows::roundings(long_rows_);
}

void Chain::lay_out(ScratchLayout& layout, const Fold& fold, int64_t elements, int64_t pixels,
                    int64_t channels) {
  const int64_t row = taps_[links_] * dilation_;
  // Long rows start up to one of them before their line.
  const int64_t lead = long_rows_ != 0 ? row * channels : 0;
  for (size_t level = 0; level < links_ + (long_rows_ != 0 ? 1 : 0); ++level) {
    const bool reuses = level >= 2 && fold.algebra == Fold::Algebra::idempotent;
    buffers_[level] = reuses ? buffers_[level - 2]
                             : layout.take(elements + 2 * lead, fold.item()) +
                                   static_cast<size_t>(lead) * fold.item();
  }
  if (long_rows_ != 0) spans_ = layout.take(pixels / row + 2, sizeof(Span));
}

Terms Chain::link_up(TileRun& run, const Fold& fold, const Band& lines, int64_t origin) const {
  const size_t item = fold.item();
  const size_t tap_step = static_cast<size_t>(dilation_) * lines.pixel_step;
  std::array<std::byte*, most_links + 2> levels{lines.data};
  Terms terms;
  const auto add = [&](size_t level, int64_t tap) {
    terms.overhang = static_cast<size_t>(tap) * tap_step / item;
    terms.rows[terms.count++] = levels[level] + terms.overhang * item;
  };

  // The lines are linked as one. What that makes of their seams is never read.
  size_t length = lines.count * lines.line_step / item;
  for (size_t link = 0; link != links_; ++link, terms.count = 0) {
    note_path("doubling");
    for (int64_t tap = 0; tap != taps_[link + 1]; tap += taps_[link]) add(link, tap);
    levels[link + 1] = run.at(buffers_[link]);
    length -= terms.overhang;
    run.fold_rows(fold,
                  {terms.rows.data(), terms.count, 0, 0, levels[link + 1], 0, length, 1, false});
  }

  size_t top = links_;
  if (long_rows_ != 0) {
    levels[++top] = run.at(buffers_[links_]);
    fold_long_rows(run, fold, {levels[links_], lines.line_step, lines.pixel_step, lines.count},
                   levels[top], origin);
  }
  // The longest windows that fit come first. An extreme ends with one more that overlaps those.
  int64_t covered = 0;
  for (size_t level = top; covered != size_; --level) {
    const int64_t taps = level > links_ ? taps_[links_] * long_rows_ : taps_[level];
    for (; covered + taps <= size_; covered += taps) add(level, covered);
    if (fold.algebra != Fold::Algebra::idempotent || covered == size_) continue;
    add(level, size_ - taps);
    break;
  }
  terms.overhang = static_cast<size_t>(size_ - 1) * tap_step / item;
  return terms;
}

void Chain::fold_long_rows(TileRun& run, const Fold& fold, const Band& from, std::byte* to,
                           int64_t origin) const {
  note_path("long rows");
  // Rows are anchored at the start of the padded axis, so no sum depends on where a strip starts.
  const int64_t row = taps_[links_] * dilation_;
  const auto pixels = static_cast<int64_t>(from.line_step / from.pixel_step);
  const Range outputs{origin / row,
                      (origin + pixels - (long_rows_ * row - dilation_) - 1) / row + 1};
  const AxisWindows down({max_elements, max_elements, long_rows_}, fold.algebra);
  Span* const spans = run.at<Span>(spans_);
  down.list(outputs, down.window().reach(outputs), spans);

  const size_t lead = static_cast<size_t>(origin % row) * from.pixel_step;
  const size_t row_step = static_cast<size_t>(row) * from.pixel_step;
  Down job = down.job(spans, length_of(outputs), from.data - lead, row_step, to - lead, row_step,
                      row_step / fold.item());
  job.repeats = from.count;
  job.input_repeat = job.output_repeat = from.line_step;
  run.fold_down(fold.kernels->later, job);
}

}  // namespace poolpack::detail
