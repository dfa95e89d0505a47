// The modes of small windows, one to a lane, by comparing their taps pair by pair.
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

}  // namespace poolpack::POOLPACK_ISA
