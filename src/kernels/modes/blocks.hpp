// The modes of blocks of four or eight, one to a lane. Sorting puts equal elements side by side.
#pragma once

#include "kernels/modes/taps.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Lane>
POOLPACK_INLINE void put_in_order(Vec<Lane>& low, Vec<Lane>& high) {
  const Vec<Lane> a = low;
  if constexpr (sizeof(Lane) == 8) {  // Few sets have such a minimum.
    const Mask<Lane> swaps = greater(a, high);
    low = select(swaps, high, a);
    high = select(swaps, a, high);
  } else {
    low = min(a, high);
    high = max(a, high);
  }
}

template <class Lane>
POOLPACK_INLINE void sort_four(Vec<Lane>* x) {
  put_in_order(x[0], x[1]);
  put_in_order(x[2], x[3]);
  put_in_order(x[0], x[2]);
  put_in_order(x[1], x[3]);
  put_in_order(x[1], x[2]);
}

/// Batcher's merge of the two halves.
template <class Lane>
POOLPACK_INLINE void sort_eight(Vec<Lane>* x) {
  sort_four(x);
  sort_four(x + 4);
  POOLPACK_UNROLL(i, 4) put_in_order(x[i], x[i + 4]);
  POOLPACK_UNROLL(i, 2) put_in_order(x[i + 2], x[i + 4]);
  POOLPACK_UNROLL(i, 3) put_in_order(x[2 * i + 1], x[2 * i + 2]);
}

/// `least` is as in a `Ballot`, and `ignored` is flipped as the elements are. `lowest` is the least
/// `Lane`.
template <bool Ignores, class Lane, size_t Count>
POOLPACK_INLINE Vec<Lane> mode_of_sorted(const Vec<Lane> (&x)[Count], Vec<Lane> ignored,
                                         Vec<Lane> least, Vec<Lane> lowest) {
  const auto counts = [&](size_t i) {
    return greater(bit_xor(x[i], bit_xor(ignored, lowest)), lowest);
  };
  Vec<Lane> mode = x[Ignores ? Count - 1 : 0];
  if constexpr (Ignores) {
    POOLPACK_UNROLL(i, Count - 1) mode = select(counts(Count - 2 - i), x[Count - 2 - i], mode);
  }

  // Longer runs overrule shorter ones, and lower ones higher.
  const auto run = [&](size_t first, size_t length) {
    return equal(x[first], x[first + length - 1]);
  };
  const auto overrule = [&](size_t i, Mask<Lane> in_run) {
    mode = select(Ignores ? both(in_run, counts(i)) : in_run, x[i], mode);
  };
  if constexpr (Count == 4) {
    // Two runs are two pairs.
    overrule(2, either(run(1, 2), run(2, 2)));
    overrule(0, run(0, 2));
  } else {
    overrule(6, run(6, 2));
    overrule(5, either(run(4, 2), run(5, 2)));
    overrule(3, either(run(2, 2), run(3, 2)));
    overrule(1, either(run(0, 2), run(1, 2)));
    overrule(5, either(either(run(3, 3), run(4, 3)), run(5, 3)));
    overrule(2, either(either(run(0, 3), run(1, 3)), run(2, 3)));
    // Any other run of four has already won.
    overrule(4, either(run(3, 4), run(4, 4)));
    overrule(0, run(0, 4));
  }
  if constexpr (!Ignores) return mode;

  Vec<Lane> present = splat(Lane{0});
  POOLPACK_UNROLL(i, Count) present = tally(present, counts(i));
  return select(greater(least, present), ignored, mode);
}

template <class Lane, size_t Taps, bool Ignores>
POOLPACK_KERNEL void elect_among_pairs(const Lines& job, const size_t* offsets,
                                       const Ballot& ballot) {
  constexpr size_t width = lanes<Lane>;
  const Vec<Lane> flip = splat(static_cast<Lane>(ballot.flip));
  const Vec<Lane> ignored = splat(static_cast<Lane>(ballot.ignored ^ ballot.flip));
  const Vec<Lane> least = splat(static_cast<Lane>(ballot.least));
  const Vec<Lane> lowest = held(splat(top_bit<Lane>));
  const size_t last = job.length - width;
  for_each_line<Lane, Lane>(job, [&](size_t, const Lane* input, Lane* output) {
    const Lane* rows[Taps];
    POOLPACK_UNROLL(t, Taps) rows[t] = advance<Lane>(input, offsets[t]);
    for (size_t at = 0;; at = lesser(at + width, last)) {
      Vec<Lane> x[2 * Taps];
      POOLPACK_UNROLL(t, Taps) {
        const Vec<Lane> a = load(rows[t] + 2 * at);
        const Vec<Lane> b = load(rows[t] + 2 * at + width);
        x[2 * t] = bit_xor(evens(a, b), flip);
        x[2 * t + 1] = bit_xor(odds(a, b), flip);
      }
      if constexpr (Taps == 2)
        sort_four(x);
      else
        sort_eight(x);
      store(output + at, bit_xor(mode_of_sorted<Ignores>(x, ignored, least, lowest), flip));
      if (at == last) break;
    }
  });
}

template <class Lane>
static void modes_of_pairs(const Lines& job, const TapOffsets& taps, const Ballot& ballot) {
  POOLPACK_ASSERT((taps.count == 2 || taps.count == 4) && job.length >= lanes<Lane>);
  const auto of_two =
      ballot.ignores ? elect_among_pairs<Lane, 2, true> : elect_among_pairs<Lane, 2, false>;
  const auto of_four =
      ballot.ignores ? elect_among_pairs<Lane, 4, true> : elect_among_pairs<Lane, 4, false>;
  (taps.count == 2 ? of_two : of_four)(job, taps.offsets, ballot);
}

}  // namespace poolpack::POOLPACK_ISA
