#include "operators/windows/chain.hpp"

#include <bit>

namespace poolpack::detail {
namespace {

// These set the order of float sums, so they are the same everywhere.

/// No link has more taps, and the last step has no more windows of the last link.
constexpr int64_t most_radix = 5;
/// So many rows repay the fold down them.
constexpr int64_t least_long_rows = 16;
/// What a link costs beside its taps, in loads.
constexpr int64_t link_loads = 2;

struct Link {
  /// Of this link and all steps after it.
  int64_t loads;
  /// 1 if only the last step is left.
  int64_t radix;
  bool doubles = false;
};

/// The cheapest way on, for `rest` windows that are still to be joined. The link may double them,
/// up to `most_doubled`.
Link next_link(int64_t rest, bool may_overlap, int64_t most_doubled = 0) {
  if (rest <= most_radix) return {rest, 1};
  if (rest > most_radix * most_radix * most_radix)
    return {rest, std::max<int64_t>(most_doubled, 4), most_doubled >= 4};
  Link best{INT64_MAX, 1};
  const auto consider = [&](int64_t radix, int64_t loads, bool doubles) {
    loads += link_loads + (may_overlap ? 0 : rest % radix) +
             next_link(may_overlap ? divide_up(rest, radix) : rest / radix, may_overlap).loads;
    if (loads < best.loads) best = {loads, radix, doubles};
  };
  for (int64_t radix = 4, levels = 2; radix <= std::min(most_doubled, rest); radix *= 2)
    consider(radix, levels++ - 1, true);
  for (int64_t radix = most_radix; radix > 1; --radix) consider(radix, radix, false);
  return best;
}

}  // namespace

Chain::Chain(const Fold& fold, const Window& window, int64_t channels)
    : size_(window.size), dilation_(window.dilation) {
  const bool may_overlap = fold.algebra == Fold::Algebra::idempotent;
  const int64_t tap_bytes =
      std::min(dilation_ * channels, cache_line) * static_cast<int64_t>(fold.item());
  const bool is_narrow = dilation_ * channels <= int64_t{most_doubled_period};
  const auto most_doubled = static_cast<int64_t>(
      std::bit_floor(is_narrow ? std::min(most_doubled_bytes / static_cast<size_t>(tap_bytes),
                                          size_t{1} << most_doublings)
                               : 0));
  for (int64_t taps = 1;; taps_[++links_] = taps) {
    const int64_t rest = may_overlap ? divide_up(size_, taps) : size_ / taps;
    if (rest <= most_radix) return;
    if (taps * tap_bytes >= cache_line && size_ / taps >= least_long_rows) {
      long_rows_ = size_ / taps;
      return;
    }
    const Link link = next_link(rest, may_overlap, taps == 1 ? most_doubled : 0);
    taps *= link.radix;
    if (link.doubles) doublings_ = std::countr_zero(static_cast<uint64_t>(taps));
  }
}

int64_t Chain::roundings() const {
  // Each link's taps, and as many again in the last step.
  return 9 * static_cast<int64_t>(links_) + (int64_t{1} << doublings_) + most_radix +
         AxisWindows::roundings(long_rows_);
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
  if (doublings_ != 0) spare_ = layout.take(elements, fold.item());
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
    const size_t overhang = static_cast<size_t>(taps_[link + 1] - taps_[link]) * tap_step / item;
    if (link == 0 && doublings_ != 0) {
      levels[1] = double_up(run, fold, lines.data, length, tap_step);
    } else {
      note_path("links");
      for (int64_t tap = 0; tap != taps_[link + 1]; tap += taps_[link]) add(link, tap);
      levels[link + 1] = run.at(buffers_[link]);
      run.fold_rows(fold, {terms.rows.data(), terms.count, 0, 0, levels[link + 1], 0,
                           length - overhang, 1, false});
    }
    length -= overhang;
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

std::byte* Chain::double_up(const TileRun& run, const Fold& fold, const std::byte* line,
                            size_t length, size_t tap_step) const {
  const size_t period = tap_step / fold.item();
  std::byte* const windows = run.at(buffers_[0]);
  if (run.care == Care::none && period <= most_doubled_period) {
    if (const auto kernel = fold.kernels->doubling.of[period - 1][doublings_ - 2]) {
      note_path("doubling");
      const size_t lead = reinterpret_cast<uintptr_t>(line) % cache_line / fold.item();
      kernel(line - lead * fold.item(), windows - cache_line, lead + length);
      return windows - cache_line + lead * fold.item() +
             static_cast<size_t>(taps_[1] - 1) * tap_step;
    }
  }
  for (int level = 0; level != doublings_; ++level) {
    const void* const pair[] = {line, line + (tap_step << level)};
    std::byte* const next = (doublings_ - level) % 2 == 1 ? windows : run.at(spare_);
    run.fold_rows(fold, {pair, 2, 0, 0, next, 0, length -= period << level, 1, false});
    line = next;
  }
  return windows;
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
