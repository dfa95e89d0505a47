#pragma once

#include "kernels/ranks/coding.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::NetworkGaps;
using detail::NetworkJob;

/// Chooses each lane's two ranks by its count, as the sorted keys go by.
template <class Key>
struct RankPicker {
  /// Counts start at the lowest key, so that all 255 of a byte compare as signed.
  static Vec<Key> no_count() { return splat(lowest_key<Key>); }

  POOLPACK_INLINE void start(Vec<Key> key) { least = lower = upper = key; }

  POOLPACK_INLINE void offer(const Key* thresholds, size_t rank, Vec<Key> key) {
    lower = select(greater(count, load(thresholds + 2 * rank * lanes<Key>)), key, lower);
    upper = select(greater(count, load(thresholds + (2 * rank + 1) * lanes<Key>)), key, upper);
  }

  POOLPACK_INLINE void deliver(const NetworkJob& job, const NetworkGaps& gaps,
                               size_t offset) const {
    const auto has_result = greater(count, load(static_cast<const Key*>(gaps.thresholds)));
    const auto missing = splat(static_cast<Key>(gaps.coding->missing));
    auto a = lower;
    auto b = upper;
    if (sizeof(Key) > 1 && gaps.coding->infinity != 0) {
      const auto has_nan = equal(least, splat(lowest_key<Key>));
      a = select(has_nan, least, a);
      b = select(has_nan, least, b);
    }
    store(advance<Key>(job.lower, offset), select(has_result, a, missing));
    store(advance<Key>(job.upper, offset), select(has_result, b, missing));
    store(advance<Key>(gaps.counts, offset), bit_xor(count, no_count()));
  }

  Vec<Key> count;
  Vec<Key> least;
  Vec<Key> lower;
  Vec<Key> upper;
};

}  // namespace poolpack::POOLPACK_ISA
