// Quantiles of bytes at a cost that does not depend on the window (Perreault and Hébert). Each
// column keeps a histogram of its rows, and a window's is the sum of its columns'. There are two
// levels, for the high and the low half of a key, and a fine one is brought up to date only when it
// is needed.
#pragma once

#include "configs/quantile_kernels.hpp"
#include "kernels/common/preconditions.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::histogram_bins;
using detail::HistogramJob;

/// Each bin also counts those before it, so that a search is one comparison.
template <class Count>
struct Histogram {
  static constexpr size_t vectors = histogram_bins / lanes<Count>;

  POOLPACK_INLINE static Histogram at(const Count* from) {
    Histogram histogram;
    POOLPACK_UNROLL(v, vectors) histogram.parts[v] = load(from + v * lanes<Count>);
    return histogram;
  }
  /// That of one element, or of none for the bin after the last.
  POOLPACK_INLINE static Histogram of(size_t bin) {
    static constexpr auto steps = [] {
      struct alignas(64) {
        Count rows[histogram_bins + 1][histogram_bins];
      } table{};
      for (size_t row = 0; row < histogram_bins; ++row) {
        for (size_t i = row; i < histogram_bins; ++i) table.rows[row][i] = 1;
      }
      return table;
    }();
    return at(steps.rows[bin]);
  }
  POOLPACK_INLINE static Histogram all(Count count) {
    Histogram histogram;
    POOLPACK_UNROLL(v, vectors) histogram.parts[v] = splat(count);
    return histogram;
  }

  POOLPACK_INLINE void put(Count* to) const {
    POOLPACK_UNROLL(v, vectors) store(to + v * lanes<Count>, parts[v]);
  }
  template <bool Adds = true>
  POOLPACK_INLINE Histogram& take(const Histogram& other) {
    POOLPACK_UNROLL(v, vectors)
      parts[v] = Adds ? add(parts[v], other.parts[v]) : sub(parts[v], other.parts[v]);
    return *this;
  }
  /// The first bin whose count is above this one.
  [[nodiscard]] POOLPACK_INLINE size_t first_above(Count count) const {
    uint64_t bits = 0;
    POOLPACK_UNROLL(v, vectors)
      bits |= lane_bits(greater(parts[v], splat(count))) << (v * lanes<Count>);
    return lowest_bit(bits);
  }

  Vec<Count> parts[vectors];
};

template <class Count>
class SlidingHistograms {
 public:
  explicit SlidingHistograms(const HistogramJob& job)
      : job_(job),
        coarse_(static_cast<Count*>(job.columns)),
        level_(((job.across.windows - 1) * job.across.stride + job.across.size) * histogram_bins) {}

  /// Adds some rows to the columns, or takes them away.
  template <bool Adds>
  POOLPACK_INLINE void change_rows(size_t begin, size_t end) const {
    begin = begin > job_.down.begin ? begin : job_.down.begin;
    for (size_t row = begin; row < lesser(end, job_.down.end); ++row) {
      for (size_t plane = 0; plane < job_.planes; ++plane)
        change_row<Adds>(job_.keys + plane * job_.plane_step + row * job_.row_step);
    }
  }

  POOLPACK_INLINE void write_row(size_t first_result) {
    const size_t size = job_.across.size;
    // No window of the row is as far away as this one.
    for (size_t& column : fine_columns_) column = 0 - size;
    Bins window = Bins::all(none);
    // The bin before the first stays empty.
    alignas(64) Count counts[2 * histogram_bins];
    Count* const bins = counts + histogram_bins;
    bins[-1] = none;
    uint32_t count = 0;
    detail::RankPair places{};
    size_t from = 0 - size;
    for (size_t i = 0, column = 0; i < job_.across.windows; ++i, column += job_.across.stride) {
      slide(window, coarse_, from, column);
      from = column;
      window.put(bins);
      const uint32_t total = static_cast<uint16_t>(bins[histogram_bins - 1] - none);
      auto lower = static_cast<int8_t>(job_.missing);
      auto upper = lower;
      if (total >= job_.quantile.least_count) {
        if (total != count) places = ranks_of(job_.quantile, count = total);
        lower = find(window, bins, column, places.lower);
        upper = places.upper == places.lower ? lower : find(window, bins, column, places.upper);
      }
      job_.results.lower[first_result + i] = lower;
      job_.results.upper[first_result + i] = upper;
      job_.results.counts[first_result + i] = total;
    }
  }

 private:
  using Bins = Histogram<Count>;
  /// A window's counts start here, so that all 65,535 compare as signed.
  static constexpr Count none = top_bit<Count>;

  template <bool Adds>
  POOLPACK_INLINE void change_row(const int8_t* keys) const {
    Count* const coarse = coarse_;
    const size_t level = level_;
    const int missing = job_.missing;
    const size_t end = job_.across.end;
    // Each key is read ahead of the stores before it, which some processors let no load overtake.
    int next = keys[job_.across.begin];
    for (size_t column = job_.across.begin; column < end; ++column) {
      const size_t value = static_cast<size_t>(next - INT8_MIN);
      const bool is_missing = next == missing;
      next = keys[column + 1];
      const size_t high = value / histogram_bins;
      Count* const own = coarse + column * histogram_bins;
      Count* const fine = own + (high + 1) * level;
      const Bins step = Bins::of(is_missing ? histogram_bins : high);
      const Bins fine_step = Bins::of(is_missing ? histogram_bins : value % histogram_bins);
      Bins::at(own).template take<Adds>(step).put(own);
      Bins::at(fine).template take<Adds>(fine_step).put(fine);
    }
  }

  /// Moves the sum of a window's columns on, or makes it anew if that is less work.
  POOLPACK_INLINE void slide(Bins& window, const Count* columns, size_t from, size_t to) const {
    const size_t size = job_.across.size;
    if (2 * (to - from) > size) {
      window = Bins::all(none);
      for (size_t i = 0; i < size; ++i) window.take(Bins::at(columns + (to + i) * histogram_bins));
      return;
    }
    for (; from != to; ++from) {
      Bins change = Bins::at(columns + (from + size) * histogram_bins);
      window.take(change.template take<false>(Bins::at(columns + from * histogram_bins)));
    }
  }

  POOLPACK_INLINE int8_t find(const Bins& window, const Count* bins, size_t column,
                              uint32_t place) {
    const auto target = static_cast<Count>(static_cast<int>(place) + none);
    const size_t high = window.first_above(target);
    Bins fine = Bins::at(fine_[high]);
    slide(fine, coarse_ + (high + 1) * level_, fine_columns_[high], column);
    fine.put(fine_[high]);
    fine_columns_[high] = column;
    const size_t low = fine.first_above(static_cast<Count>(target - (bins - 1)[high] + none));
    return static_cast<int8_t>(static_cast<int>(high * histogram_bins + low) + INT8_MIN);
  }

  const HistogramJob job_;
  /// The columns' coarse histograms, and then their fine ones for each coarse bin.
  Count* coarse_;
  size_t level_;
  /// A window's fine histograms, and the first column that each was last made for.
  alignas(64) Count fine_[histogram_bins][histogram_bins] = {};
  size_t fine_columns_[histogram_bins] = {};
};

template <class Count>
POOLPACK_KERNEL void slide_histograms(const HistogramJob& job) {
  SlidingHistograms<Count> histograms(job);
  const detail::HistogramAxis down = job.down;
  for (size_t i = 0, top = 0, end = 0; i < down.windows; ++i, top += down.stride) {
    if (i != 0) histograms.template change_rows<false>(top - down.stride, lesser(top, end));
    histograms.template change_rows<true>(top > end ? top : end, top + down.size);
    end = top + down.size;
    histograms.write_row(i * job.across.windows);
  }
}

}  // namespace poolpack::POOLPACK_ISA
