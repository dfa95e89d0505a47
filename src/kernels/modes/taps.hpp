// The modes of small windows, one to a lane. Any taps can be compared pair by pair. Four or eight
// are quicker sorted, which puts equal ones side by side.
#pragma once

#include "configs/mode_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Ballot;
using detail::TapOffsets;

/// Adds 1 in the lanes of a mask. Where that is a vector, it has -1 in those.
template <class Lane>
inline Vec<Lane> tally(Vec<Lane> counts, Mask<Lane> mask) {
  if constexpr (lanes<Lane> > 1 && sizeof mask == sizeof counts)
    return sub(counts, __builtin_bit_cast(Vec<Lane>, mask));
  else
    return select(mask, add(counts, splat(Lane{1})), counts);
}

/// The leading candidate of each lane.
template <class Lane>
class Election {
 public:
  explicit Election(const Ballot& ballot)
      : flip_(splat(static_cast<Lane>(ballot.flip))),
        ignored_(splat(static_cast<Lane>(ballot.ignored))),
        least_(splat(static_cast<Lane>(ballot.least))),
        leader_(bit_xor(ignored_, flip_)) {}

  /// A candidate's first entry must have all its votes.
  template <bool Ignores>
  POOLPACK_INLINE void enter(Vec<Lane> candidate, Vec<Lane> votes) {
    if constexpr (Ignores) {
      const Mask<Lane> is_ignored = equal(candidate, ignored_);
      votes = select(is_ignored, splat(Lane{0}), votes);
      absent_ = tally(absent_, is_ignored);
    }
    const Vec<Lane> key = bit_xor(candidate, flip_);
    const Mask<Lane> leads =
        either(greater(votes, most_), both(equal(votes, most_), greater(leader_, key)));
    leader_ = select(leads, key, leader_);
    most_ = max(most_, votes);
  }

  template <bool Ignores>
  [[nodiscard]] POOLPACK_INLINE Vec<Lane> winner(size_t entries) const {
    const Vec<Lane> mode = bit_xor(leader_, flip_);
    if constexpr (!Ignores) return mode;
    return select(greater(least_, sub(splat(static_cast<Lane>(entries)), absent_)), ignored_, mode);
  }

 private:
  Vec<Lane> flip_;
  Vec<Lane> ignored_;
  Vec<Lane> least_;
  Vec<Lane> leader_;
  Vec<Lane> most_ = splat(Lane{0});
  Vec<Lane> absent_ = splat(Lane{0});
};

/// Four candidates at a time share the loads of the taps after them.
template <class Lane, bool Ignores>
POOLPACK_INLINE Vec<Lane> elect(Election<Lane> election, const Vec<Lane>* x, size_t count) {
  const Vec<Lane> one = splat(Lane{1});
  size_t first = count % block_vectors;
  for (size_t i = 0; i < first; ++i) {
    Vec<Lane> votes = one;
    for (size_t j = i + 1; j < count; ++j) votes = tally(votes, equal(x[i], x[j]));
    election.template enter<Ignores>(x[i], votes);
  }
  for (; first < count; first += block_vectors) {
    Vec<Lane> candidates[block_vectors];
    Vec<Lane> votes[block_vectors];
    POOLPACK_UNROLL(i, block_vectors) {
      candidates[i] = x[first + i];
      votes[i] = one;
      POOLPACK_UNROLL(j, i) votes[j] = tally(votes[j], equal(candidates[j], candidates[i]));
    }
    for (size_t j = first + block_vectors; j < count; ++j)
      POOLPACK_UNROLL(i, block_vectors) votes[i] = tally(votes[i], equal(candidates[i], x[j]));
    POOLPACK_UNROLL(i, block_vectors) election.template enter<Ignores>(candidates[i], votes[i]);
  }
  return election.template winner<Ignores>(count);
}

template <class Lane, bool Ignores>
POOLPACK_KERNEL void elect_among_taps(const Lines& job, const TapOffsets taps,
                                      const Ballot& ballot) {
  const Election<Lane> election(ballot);
  const size_t length = job.length;
  for_each_line<Lane, Lane>(job, [&](size_t, const Lane* input, Lane* output) {
    for_each_stretch<Lane, false>(length, Tail::overlap, [&](auto stretch) {
      Vec<Lane> x[detail::most_mode_taps];
      for (size_t t = 0; t < taps.count; ++t)
        x[t] = stretch.get(advance<Lane>(input, taps.offsets[t]), 0);
      stretch.put(output, 0, elect<Lane, Ignores>(election, x, taps.count));
    });
  });
}

template <class Lane>
static void modes_of_taps(const Lines& job, const TapOffsets& taps, const Ballot& ballot) {
  POOLPACK_ASSERT(taps.count <= detail::most_mode_taps && ballot.least <= taps.count);
  (ballot.ignores ? elect_among_taps<Lane, true> : elect_among_taps<Lane, false>)(job, taps,
                                                                                  ballot);
}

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

template <class Lane>
POOLPACK_INLINE Vec<Lane> mode_by_sorting(Vec<Lane> (&x)[4]) {
  sort_four(x);
  const Vec<Lane> upper = select(either(equal(x[1], x[2]), equal(x[2], x[3])), x[2], x[0]);
  return select(equal(x[0], x[1]), x[0], upper);
}

template <class Lane>
POOLPACK_INLINE Vec<Lane> mode_by_sorting(Vec<Lane> (&x)[8]) {
  // Batcher's merge of the two halves.
  sort_four(x);
  sort_four(x + 4);
  POOLPACK_UNROLL(i, 4) put_in_order(x[i], x[i + 4]);
  POOLPACK_UNROLL(i, 2) put_in_order(x[i + 2], x[i + 4]);
  POOLPACK_UNROLL(i, 3) put_in_order(x[2 * i + 1], x[2 * i + 2]);

  // Longer runs overrule shorter ones, and lower ones higher.
  const auto run = [&](size_t first, size_t length) {
    return equal(x[first], x[first + length - 1]);
  };
  Vec<Lane> mode = select(run(6, 2), x[6], x[0]);
  mode = select(either(run(4, 2), run(5, 2)), x[5], mode);
  mode = select(either(run(2, 2), run(3, 2)), x[3], mode);
  mode = select(either(run(0, 2), run(1, 2)), x[1], mode);
  mode = select(either(either(run(3, 3), run(4, 3)), run(5, 3)), x[5], mode);
  mode = select(either(either(run(0, 3), run(1, 3)), run(2, 3)), x[2], mode);
  // A run of four that starts in the lower three has already won.
  return select(run(0, 4), x[0], select(either(run(3, 4), run(4, 4)), x[4], mode));
}

template <class Lane, size_t Taps, bool Ignores>
POOLPACK_KERNEL void elect_among_pairs(const Lines& job, const size_t* offsets,
                                       const Ballot& ballot) {
  constexpr size_t width = lanes<Lane>;
  const Election<Lane> election(ballot);
  const Vec<Lane> flip = splat(static_cast<Lane>(ballot.flip));
  const size_t last = job.length - width;
  for_each_line<Lane, Lane>(job, [&](size_t, const Lane* input, Lane* output) {
    const Lane* rows[Taps];
    POOLPACK_UNROLL(t, Taps) rows[t] = advance<Lane>(input, offsets[t]);
    for (size_t at = 0;; at = lesser(at + width, last)) {
      Vec<Lane> x[2 * Taps];
      POOLPACK_UNROLL(t, Taps) {
        const Vec<Lane> a = load(rows[t] + 2 * at);
        const Vec<Lane> b = load(rows[t] + 2 * at + width);
        x[2 * t] = evens(a, b);
        x[2 * t + 1] = odds(a, b);
      }
      if constexpr (Ignores) {
        store(output + at, elect<Lane, true>(election, x, 2 * Taps));
      } else {
        POOLPACK_UNROLL(i, 2 * Taps) x[i] = bit_xor(x[i], flip);
        store(output + at, bit_xor(mode_by_sorting(x), flip));
      }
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
