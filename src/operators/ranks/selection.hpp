// Finds the keys of two neighbouring ranks by radix selection: a histogram of the leading bits
// tells which keys to keep. Each round settles some bits, so the time is linear whatever the data.
#pragma once

#include <span>

#include "operators/ranks/keys.hpp"
#include "operators/ranks/ordering.hpp"

namespace poolpack::detail {

template <class Key>
struct KeyPair {
  Key lower;
  Key upper;
};

/// Keys take turns among so many counts of a bin, so that equal ones do not wait for each other.
inline constexpr size_t bin_counts = 4;
inline constexpr int64_t selection_counts = bin_counts << most_digit_bits;

/// One round. Its keys may come in pieces.
template <class Key>
class SelectionRound {
 public:
  /// For about `count` keys from `least` to `most`. `counts` has room for `selection_counts`.
  void start(Key least, Key most, size_t count, uint32_t* counts) {
    const int bits = std::clamp(static_cast<int>(std::bit_width(count)) - 4, 4, most_digit_bits);
    prefix_ = KeyPrefix<Key>(least, most, bits);
    counts_ = counts;
    std::fill_n(counts, bin_counts << prefix_.bits, 0);
  }

  void tally(const Key* keys, size_t count) const {
    const KeyPrefix<Key> prefix = prefix_;
    uint32_t* const counts = counts_;
    for (; count >= bin_counts; count -= bin_counts, keys += bin_counts) {
      const Key ahead[bin_counts] = {keys[0], keys[1], keys[2], keys[3]};
      ++counts[bin_counts * prefix.of(ahead[0])];
      ++counts[bin_counts * prefix.of(ahead[1]) + 1];
      ++counts[bin_counts * prefix.of(ahead[2]) + 2];
      ++counts[bin_counts * prefix.of(ahead[3]) + 3];
    }
    for (; count != 0; --count) ++counts[bin_counts * prefix.of(*keys++)];
  }

  /// Finds the bins of two places, and returns the keys in the first one, among which they then
  /// count.
  uint32_t locate(RankPair& places) {
    uint32_t below = 0;
    for (lower_ = 0; below + held_by(lower_) <= places.lower; ++lower_) below += held_by(lower_);
    places = {places.lower - below, places.upper - below};
    upper_ = lower_;
    if (places.upper == held_by(lower_)) {
      do ++upper_;
      while (held_by(upper_) == 0);
    }
    return held_by(lower_);
  }

  /// If so, `bounds` are the very keys.
  [[nodiscard]] bool is_last() const { return prefix_.shift == 0; }
  [[nodiscard]] bool has_two_bins() const { return lower_ != upper_; }
  /// The least key that each bin could hold.
  [[nodiscard]] KeyPair<Key> bounds() const {
    return {prefix_.first(lower_), prefix_.first(upper_)};
  }
  /// The greatest key that the first bin could hold, if none is above `most`.
  [[nodiscard]] Key end(Key most) const {
    return prefix_.of(most) == lower_ ? most : static_cast<Key>(prefix_.first(lower_ + 1) - 1);
  }

 private:
  [[nodiscard]] uint32_t held_by(uint32_t bin) const {
    const uint32_t* counts = counts_ + bin_counts * bin;
    return counts[0] + counts[1] + counts[2] + counts[3];
  }

  KeyPrefix<Key> prefix_;
  uint32_t* counts_;
  uint32_t lower_;
  uint32_t upper_;
};

/// Brings `nearest` to the greatest key below a boundary, and the least of the others.
template <class Key>
void close_in_on(Key boundary, const Key* keys, size_t count, KeyPair<Key>& nearest) {
  auto [lower, upper] = nearest;
  for (const Key key : std::span(keys, count)) {
    lower = std::max(lower, key < boundary ? key : std::numeric_limits<Key>::min());
    upper = std::min(upper, key < boundary ? std::numeric_limits<Key>::max() : key);
  }
  nearest = {lower, upper};
}

template <class Key>
inline constexpr KeyPair<Key> farthest_keys{std::numeric_limits<Key>::min(),
                                            std::numeric_limits<Key>::max()};

/// It spoils the keys. `counts` has room for `selection_counts`.
template <class Key>
KeyPair<Key> select_keys(const KeyKernels& kernels, Key* keys, size_t count, RankPair places,
                         uint32_t* counts) {
  constexpr size_t sorted_by_exchanges = 12;
  while (count > sorted_by_exchanges) {
    const KeyRange range = kernels.range(keys, count);
    const auto least = static_cast<Key>(range.least);
    const auto most = static_cast<Key>(range.most);
    if (least == most) return {least, most};
    SelectionRound<Key> round;
    round.start(least, most, count, counts);
    round.tally(keys, count);
    round.locate(places);
    if (round.is_last()) return round.bounds();
    if (round.has_two_bins()) {
      KeyPair<Key> nearest = farthest_keys<Key>;
      close_in_on(round.bounds().upper, keys, count, nearest);
      return nearest;
    }
    count = kernels.keep(keys, count, {round.bounds().lower, round.end(most)});
  }
  // No branch depends on the keys.
  for (size_t i = 0; i <= places.upper; ++i) {
    Key least = keys[i];
    for (size_t j = i + 1; j < count; ++j) {
      const Key other = keys[j];
      keys[j] = std::max(least, other);
      least = std::min(least, other);
    }
    keys[i] = least;
  }
  return {keys[places.lower], keys[places.upper]};
}

/// Notes the pick among `count` keys, which `select(places)` finds if it is needed.
template <class Key>
void note_pick(const Keys& keys, const Quantile& quantile, size_t count, bool has_nan,
               const SlidingResults<Key>& picks, size_t at, auto select) {
  const Key stand_in =
      count < quantile.least_count ? keys.missing<Key>() : std::numeric_limits<Key>::min();
  KeyPair<Key> pair{stand_in, stand_in};
  if (count >= quantile.least_count && !has_nan)
    pair = select(ranks_of(quantile, static_cast<uint32_t>(count)));
  picks.lower[at] = pair.lower;
  picks.upper[at] = pair.upper;
  picks.counts[at] = static_cast<uint32_t>(count);
}

}  // namespace poolpack::detail
