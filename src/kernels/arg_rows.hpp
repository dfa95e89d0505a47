// Which of K rows holds each column's first best element. Every type works in 32-bit lanes, as
// its indices must.
#pragma once

#include "kernels/best.hpp"
#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

// A leader holds the best element so far; `challenge` says in which lanes a newcomer took over.

/// Floats by integer keys: exact with NaNs, and on any hardware.
template <class T, Order order>
struct KeyedLeader {
  using Element = Stored<T>;
  using Lane = int32_t;

  Vec<Lane> value;
  Vec<Lane> key;

  void start(Vec<Lane> x) {
    value = x;
    key = float_keys<T, order>(x);
  }
  Mask<Lane> challenge(Vec<Lane> x) {
    const auto rival = float_keys<T, order>(x);
    const auto wins = greater(rival, key);
    key = max(key, rival);
    value = select(wins, x, value);
    return wins;
  }
};

template <class T, Order order>
struct PlainLeader {
  using Element = T;
  using Lane = std::conditional_t<is<T, float>, float, int32_t>;

  Vec<Lane> value;

  void start(Vec<Lane> x) { value = x; }
  Mask<Lane> challenge(Vec<Lane> x) {
    const auto wins = beats<order>(x, value);
    value = better<order>(value, x);
    return wins;
  }
};

/// A NaN that starts keeps the lead, as it should, but one that challenges is overlooked.
template <Order order>
struct FloatLeader : PlainLeader<float, order> {
  using Careful = KeyedLeader<float, order>;
};

template <class T, Order order>
using LeaderFor = std::conditional_t<!is_float<T>, PlainLeader<T, order>,
                                     std::conditional_t<is<T, float> && exact_float_compares,
                                                        FloatLeader<order>, KeyedLeader<T, order>>>;

/// Only float32 gets blocks: the other types spend their time on widening and on keys.
template <class Leader>
POOLPACK_KERNEL void arg_rows(const Rows& given, const detail::Labels& given_labels) {
  using T = typename Leader::Element;
  using Lane = typename Leader::Lane;
  const Rows job = given;  // Copies, which stores cannot alias.
  const detail::Labels labels = given_labels;
  NanAlarm<Lane, needs_alarm<Leader>> alarm;

  for_each_line<T>(job, [&](size_t line, size_t offset, T* values) {
    const T* head = job.accumulate ? values : advance<T>(job.rows[0], offset);
    auto* indices = advance<uint32_t>(labels.indices, line * labels.index_step);
    const auto* ramp = advance<uint32_t>(labels.ramp, line * labels.ramp_step);
    const U32 base = splat(labels.base + static_cast<uint32_t>(line) * labels.base_step);

    for_each_stretch<Lane, needs_alarm<Leader>>(job.length, Tail::overlap, [&]<class S>(S stretch) {
      const auto origin = [&](size_t v) {
        return ramp != nullptr ? add(base, stretch.get(ramp, v)) : base;
      };
      Leader leader[S::vectors];
      U32 winner[S::vectors];
      POOLPACK_UNROLL(v, S::vectors) {
        leader[v].start(stretch.get_widened(head, v));
        winner[v] =
            job.accumulate ? sub(stretch.get(indices, v), origin(v)) : splat(labels.taps[0]);
      }
      for (size_t t = job.accumulate ? 0 : 1; t < job.taps; ++t) {
        const T* tap = advance<T>(job.rows[t], offset);
        const U32 label = splat(labels.taps[t]);
        Vec<Lane> x[S::vectors];
        POOLPACK_UNROLL(v, S::vectors) {
          x[v] = stretch.get_widened(tap, v);
          winner[v] = select(leader[v].challenge(x[v]), label, winner[v]);
        }
        alarm.watch(x);
      }
      POOLPACK_UNROLL(v, S::vectors) {
        stretch.put_narrowed(values, v, leader[v].value);
        stretch.put(indices, v, add(winner[v], origin(v)));
      }
    });
  });

  if constexpr (needs_alarm<Leader>) {
    if (alarm.rang()) arg_rows<typename Leader::Careful>(job, labels);
  }
}

}  // namespace poolpack::POOLPACK_ISA
