// Which of K rows holds each column's first best element. Elements stay in lanes of their own
// width, and so does the mark of the winning tap; only the finished indices have 32 bits.
#pragma once

#include "configs/search_kernels.hpp"
#include "kernels/common/leaders.hpp"

namespace poolpack::POOLPACK_ISA {

/// How far a winner's label lies after the first tap's, for each lane.
template <class Lane>
struct Marks {
  using Word = Unsigned<Lane>;
  /// Bytes keep 16 bits in two vectors.
  static constexpr size_t planes = sizeof(Lane) == 1 ? 2 : 1;
  /// Stands for a running result that has kept the lead.
  static constexpr uint32_t none = sizeof(Lane) < 4 ? UINT16_MAX : UINT32_MAX;
  /// The 32-bit vectors that they fill.
  static constexpr size_t vectors = sizeof(Lane) < 4 ? parts<Lane, uint32_t> : 1;

  Vec<Word> plane[planes];

  static Marks of(uint32_t distance) {
    Marks marks;
    POOLPACK_UNROLL(p, planes) marks.plane[p] = splat(static_cast<Word>(distance >> 8 * p));
    return marks;
  }

  void take(Mask<Lane> wins, const Marks& other) {
    POOLPACK_UNROLL(p, planes) plane[p] = select(wins, other.plane[p], plane[p]);
  }

  void widen(U32* distances) const {
    if constexpr (sizeof(Lane) == 8) {
      distances[0] = low_words(plane[0]);
    } else if constexpr (planes == 1) {
      widen_all(plane[0], distances);
    } else {
      constexpr size_t halves = parts<Word, uint16_t>;
      U16 low[halves];
      U16 high[halves];
      widen_all(plane[0], low);
      widen_all(plane[1], high);
      POOLPACK_UNROLL(h, halves)
        widen_all(bit_or(low[h], shift_left<8>(high[h])), distances + h * vectors / halves);
    }
  }
};

/// One line's indices, and what they are made of.
struct IndexLine {
  uint32_t* indices;
  const uint32_t* ramp;
  uint32_t base;
  bool accumulate;

  /// Writes the indices of a stretch, from the marks of each of its vectors.
  template <class Lane, size_t Vectors>
  POOLPACK_INLINE void put(Stretch<Lane, Vectors> stretch,
                           const Marks<Lane> (&marks)[Vectors]) const {
    using Word = std::conditional_t<sizeof(Lane) == 8, Lane, uint32_t>;
    constexpr size_t total = Vectors * Marks<Lane>::vectors;
    const size_t count = Vectors == 1 ? stretch.count : Vectors * lanes<Lane>;
    // Each test is made once for the whole stretch.
    const auto for_each_part = [&](auto visit) {
      POOLPACK_UNROLL(p, total) {
        const size_t done = p * lanes<Word>;
        if (p != 0 && done >= count) break;
        POOLPACK_INLINED visit(
            p, Stretch<Word, 1>{stretch.start + done, lesser(count - done, lanes<Word>)});
      }
    };
    U32 distance[total];
    U32 index[total];
    POOLPACK_UNROLL(v, Vectors) marks[v].widen(distance + v * Marks<Lane>::vectors);
    POOLPACK_UNROLL(p, total) index[p] = add(distance[p], splat(base));
    if (ramp != nullptr)
      for_each_part([&](size_t p, auto part) { index[p] = add(index[p], part.get(ramp, 0)); });
    if (accumulate) {
      for_each_part([&](size_t p, auto part) {
        const auto kept = equal(distance[p], splat(Marks<Lane>::none));
        index[p] = select(kept, part.get(indices, 0), index[p]);
      });
    }
    for_each_part([&](size_t p, auto part) { part.put(indices, 0, index[p]); });
  }
};

/// Runs a job whose taps have these marks. Blocks are for the leaders that spend no time on keys.
template <class Leader, bool Flips, class Alarm, class Lane = typename Leader::Lane>
POOLPACK_INLINE void race_rows(const Rows& job, const detail::Labels& labels,
                               const Marks<Lane>* marks, Vec<Lane> flip, Alarm& alarm) {
  const auto flipped = [&](Vec<Lane> x) { return Flips ? bit_xor(x, flip) : x; };
  const Marks<Lane> opening = job.accumulate ? Marks<Lane>::of(Marks<Lane>::none) : marks[0];

  for_each_line<Lane>(job, [&](size_t line, size_t offset, Lane* values) {
    const void* const* const rows = rows_of(job, line);
    const Lane* head = job.accumulate ? values : advance<Lane>(rows[0], offset);
    const IndexLine indices{
        advance<uint32_t>(labels.indices, line * labels.index_step),
        labels.ramp != nullptr ? advance<uint32_t>(labels.ramp, line * labels.ramp_step) : nullptr,
        labels.base + static_cast<uint32_t>(line) * labels.base_step, job.accumulate};

    constexpr bool blocks = sizeof(Lane) > 1 && !requires { Leader::key; };
    for_each_stretch<Lane, blocks>(job.length, Tail::overlap, [&]<class S>(S stretch) {
      Leader leader[S::vectors];
      Marks<Lane> winner[S::vectors];
      POOLPACK_UNROLL(v, S::vectors) {
        leader[v].start(flipped(stretch.get(head, v)));
        winner[v] = opening;
      }
      for (size_t t = job.accumulate ? 0 : 1; t < job.taps; ++t) {
        const Lane* tap = advance<Lane>(rows[t], offset);
        const Marks<Lane> mark = marks[t];
        Vec<Lane> x[S::vectors];
        POOLPACK_UNROLL(v, S::vectors) {
          x[v] = flipped(stretch.get(tap, v));
          winner[v].take(leader[v].challenge(x[v]), mark);
        }
        if constexpr (Real<Lane>) {
          // A chain needs one register less than the alarm's own tree, and V8 has none to spare.
          POOLPACK_UNROLL(v, S::vectors - 1) x[0] = nan_witness(x[0], x[v + 1]);
          alarm.watch({x[0]});
        }
      }
      POOLPACK_UNROLL(v, S::vectors) stretch.put(values, v, flipped(leader[v].value));
      indices.put(stretch, winner);
    });
  });
}

/// Returns false if it may have overlooked a NaN.
template <class Leader, bool Flips>
POOLPACK_KERNEL bool lead_rows(const Rows& given, const detail::Labels& given_labels,
                               Bits<typename Leader::Lane> flip) {
  using Lane = typename Leader::Lane;
  expect<Lane, Lane>(given);
  POOLPACK_ASSERT(is_aligned_for<uint32_t>(given_labels.indices, given_labels.index_step));
  Rows job = given;  // Copies, which stores cannot alias.
  detail::Labels labels = given_labels;
  NanAlarm<Lane> alarm;

  // A pass takes as many taps as have labels near enough to its first one's.
  constexpr size_t most = 32;
  Marks<Lane> marks[most];
  for (size_t done = 0; done < given.taps; done += job.taps, job.accumulate = true) {
    const uint32_t* taps = labels.taps + done;
    job.rows = given.rows + done;
    labels.base = given_labels.base + taps[0];
    const size_t left = lesser(given.taps - done, most);
    for (job.taps = 0; job.taps < left && taps[job.taps] - taps[0] < Marks<Lane>::none; ++job.taps)
      marks[job.taps] = Marks<Lane>::of(taps[job.taps] - taps[0]);
    race_rows<Leader, Flips>(job, labels, marks, splat_bits<Lane>(flip), alarm);
  }
  return !alarm.rang();
}

template <class T, Order order>
static void arg_rows(const Rows& job, const detail::Labels& labels) {
  using Lane = Signed<Stored<T>>;
  constexpr Lane flip = flip_for<T, order, Lane>;
  if constexpr (!is_float<T>) {
    lead_rows<PlainLeader<Lane, Order::max>, true>(job, labels, flip);
  } else {
    if constexpr (is<T, float> && exact_float_compares) {
      if (lead_rows<FloatLeader<T, order>, false>(job, labels, 0)) return;
    } else if constexpr (is<T, double> && exact_float_compares) {
      if (lead_rows<FloatLeader<T, Order::max>, true>(job, labels, flip)) return;
    }
    lead_rows<KeyedLeader<T, Order::max>, true>(job, labels, flip);
  }
}

}  // namespace poolpack::POOLPACK_ISA
