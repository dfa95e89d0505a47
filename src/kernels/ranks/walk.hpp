// A window as a set of ranks, which changes only at its rim as it slides (Huang, over a tile's
// ranks as Weiss has it). The search for a quantile starts where the last one ended.
#pragma once

#include "configs/quantile_kernels.hpp"
#include "kernels/common/preconditions.hpp"
#include "kernels/ranks/plough.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::rank_group_bits;
using detail::rank_word;
using detail::RankWalk;

inline constexpr uint64_t byte_ones = 0x0101'0101'0101'0101;

/// In each byte, the bits that are set in it and in those below.
inline uint64_t bits_up_to_each_byte(uint64_t word) {
  word -= word >> 1 & 0x55 * byte_ones;
  word = (word & 0x33 * byte_ones) + (word >> 2 & 0x33 * byte_ones);
  return ((word + (word >> 4)) & 0x0F * byte_ones) * byte_ones;
}

inline uint32_t count_bits(uint64_t word) {
#if defined(__POPCNT__) || defined(__wasm__)
  return static_cast<uint32_t>(__builtin_popcountll(word));
#else
  return static_cast<uint32_t>(bits_up_to_each_byte(word) >> 56);
#endif
}

/// The position of the set bit that has `skipped` others below it.
inline uint32_t nth_bit(uint64_t word, uint32_t skipped) {
  static constexpr auto in_byte = [] {
    struct {
      uint8_t position[256][8];
    } table{};
    for (unsigned byte = 0; byte < 256; ++byte) {
      for (uint8_t bit = 0, seen = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) != 0) table.position[byte][seen++] = bit;
      }
    }
    return table;
  }();
  constexpr uint64_t tops = 0x80 * byte_ones;
  const uint64_t sums = bits_up_to_each_byte(word);
  const auto shift =
      static_cast<uint32_t>(lowest_bit(~((skipped * byte_ones | tops) - sums) & tops)) - 7;
  return shift + in_byte.position[word >> shift & 0xFF][skipped - (sums << 8 >> shift & 0xFF)];
}

template <bool Gapped>
class RankSet {
 public:
  explicit RankSet(const RankWalk& job)
      : job_(job),
        flags_(job.flags),
        levels_(job.levels),
        first_number_(job.first_number),
        missing_(job.missing) {}

  /// Adds or removes the ranks of some runs.
  template <bool Adds>
  POOLPACK_INLINE void change(const uint32_t* corner, detail::PlaneRuns runs) {
    for (size_t i = 0; i < runs.count; ++i) {
      const uint32_t* at = corner + runs.runs[i].offset;
      size_t left = runs.runs[i].length;
      // Some processors let no load overtake a store to an unknown address.
      for (; left >= 4; left -= 4, at += 4) {
        const uint32_t ahead[] = {at[0], at[1], at[2], at[3]};
        POOLPACK_UNROLL(j, 4) flag<Adds>(ahead[j]);
      }
      for (; left != 0; --left) flag<Adds>(*at++);
    }
    for (size_t i = 0; levels_ != 0 && i < runs.count; ++i) {
      for (size_t j = 0; j < runs.runs[i].length; ++j) group<Adds>(corner[runs.runs[i].offset + j]);
    }
  }

  /// The same for single ranks, which is all that a series needs.
  POOLPACK_INLINE void exchange(uint32_t leaving, uint32_t entering) {
    flag<false>(leaving);
    flag<true>(entering);
    group<false>(leaving);
    group<true>(entering);
  }

  /// The rank that has `place` others of the set below it.
  POOLPACK_INLINE uint32_t find(uint32_t place) {
    uint64_t bits = word_at(start_);
    if (place - below_ >= count_bits(bits)) {
      while (below_ > place) {
        if (levels_ != 0 && skip_back(place)) continue;
        bits = word_at(start_ -= rank_word);
        below_ -= count_bits(bits);
      }
      while (below_ + count_bits(bits) <= place) {
        below_ += count_bits(bits);
        start_ += rank_word;
        while (levels_ != 0 && skip_ahead(place)) continue;
        bits = word_at(start_);
      }
    }
    const uint32_t bit = nth_bit(bits, place - below_);
    above_ = bits >> bit >> 1;
    return start_ + bit;
  }

  /// The rank after the one that was just found, which has that `place`.
  POOLPACK_INLINE uint32_t find_next(uint32_t found, uint32_t place) {
    return above_ != 0 ? found + 1 + static_cast<uint32_t>(lowest_bit(above_)) : find(place);
  }

  /// Both only if `Gapped`.
  uint32_t count = 0;
  uint32_t nans = 0;

 private:
  template <bool Adds>
  static void tally(uint32_t& counter, bool counts) {
    counter = Adds ? counter + counts : counter - counts;
  }

  template <bool Adds>
  POOLPACK_INLINE void flag(uint32_t rank) {
    flags_[rank] = Adds;
    tally<Adds>(below_, rank < start_);
    if constexpr (Gapped) {
      tally<Adds>(count, rank < missing_);
      tally<Adds>(nans, rank < first_number_);
    }
  }

  template <bool Adds>
  POOLPACK_INLINE void group(uint32_t rank) {
    rank /= rank_word;
    for (size_t level = 0; level < levels_; ++level)
      tally<Adds>(job_.groups[level][rank >>= rank_group_bits], true);
  }

  [[nodiscard]] POOLPACK_INLINE uint64_t word_at(uint32_t start) const {
    const auto* flags = reinterpret_cast<const int8_t*>(flags_ + start);
    constexpr size_t width = lanes<int8_t> == 1 ? 8 : lanes<int8_t>;
    uint64_t bits = 0;
    POOLPACK_UNROLL(part, rank_word / width) {
      const int8_t* from = flags + part * width;
      const uint64_t some = lanes<int8_t> == 1 ? read<uint64_t>(from) * 0x0102'0408'1020'4080 >> 56
                                               : lane_bits(greater(load(from), splat(int8_t{0})));
      bits |= some << (part * width);
    }
    return bits;
  }

  // These two pass over the largest group next to the start that lies wholly on the way, if any.

  POOLPACK_INLINE bool skip_back(uint32_t place) {
    for (size_t level = levels_; level-- > 0;) {
      const uint32_t size = rank_word << rank_group_bits * (level + 1);
      if ((start_ & (size - 1)) != 0) continue;
      const uint32_t held = job_.groups[level][start_ / size - 1];
      if (below_ - held <= place) continue;
      below_ -= held;
      start_ -= size;
      return true;
    }
    return false;
  }

  POOLPACK_INLINE bool skip_ahead(uint32_t place) {
    for (size_t level = levels_; level-- > 0;) {
      const uint32_t size = rank_word << rank_group_bits * (level + 1);
      if ((start_ & (size - 1)) != 0) continue;
      const uint32_t held = job_.groups[level][start_ / size];
      if (below_ + held > place) continue;
      below_ += held;
      start_ += size;
      return true;
    }
    return false;
  }

  const RankWalk& job_;
  uint8_t* flags_;
  size_t levels_;
  uint32_t first_number_;
  uint32_t missing_;
  /// The first rank of the word that was looked at last, and how many of the set lie below it.
  uint32_t start_ = 0;
  uint32_t below_ = 0;
  /// The flags of that word after the rank that was found.
  uint64_t above_ = 0;
};

/// Notes the quantile of each window in turn.
template <bool Gapped>
struct RankRecorder {
  explicit RankRecorder(const RankWalk& job)
      : quantile(job.quantile),
        results(job.results),
        missing(job.missing),
        count(job.taps),
        places(ranks_of(job.quantile, job.taps)) {}

  POOLPACK_INLINE void record(RankSet<Gapped>& set, size_t at) {
    if constexpr (Gapped) {
      results.counts[at] = set.count;
      if (set.count < quantile.least_count || set.nans != 0) {
        results.lower[at] = results.upper[at] = set.count < quantile.least_count ? missing : 0;
        return;
      }
      if (set.count != count) places = ranks_of(quantile, count = set.count);
    }
    const uint32_t lower = set.find(places.lower);
    results.lower[at] = lower;
    results.upper[at] = places.upper == places.lower ? lower : set.find_next(lower, places.upper);
  }

  const detail::Quantile& quantile;
  detail::SlidingResults<uint32_t> results;
  uint32_t missing;
  uint32_t count;
  detail::RankPair places;
};

template <bool Gapped>
POOLPACK_KERNEL void walk_box(const RankWalk& job) {
  RankSet<Gapped> set(job);
  RankRecorder<Gapped> recorder(job);
  plough(job.ranks, job.window, job.moves,
         [&](const uint32_t* origin, detail::PlaneRuns leaving, detail::PlaneRuns entering,
             size_t result) {
           set.template change<false>(origin, leaving);
           set.template change<true>(origin, entering);
           recorder.record(set, result);
         });
}

/// For one line of windows, of which each differs from the last in one element.
template <bool Gapped>
POOLPACK_KERNEL void walk_series(const RankWalk& job) {
  RankSet<Gapped> set(job);
  RankRecorder<Gapped> recorder(job);
  const detail::WindowMove move = job.moves[0];
  const uint32_t* leaving = job.ranks + move.leaving.runs->offset;
  const uint32_t* entering = job.ranks + move.entering.runs->offset;
  set.template change<true>(job.ranks, job.window);
  for (size_t i = 0;; ++i) {
    recorder.record(set, i);
    if (i + 1 == move.windows) return;
    set.exchange(leaving[i * move.step], entering[i * move.step]);
  }
}

template <class Job = RankWalk>
static void walk_ranks(const Job& job) {
  const auto is_single = [](detail::PlaneRuns runs) {
    return runs.count == 1 && runs.runs->length == 1;
  };
  if (job.moves[1].windows * job.moves[2].windows == 1 && is_single(job.moves[0].leaving) &&
      is_single(job.moves[0].entering))
    return (job.has_gaps ? walk_series<true> : walk_series<false>)(job);
  (job.has_gaps ? walk_box<true> : walk_box<false>)(job);
}

}  // namespace poolpack::POOLPACK_ISA
