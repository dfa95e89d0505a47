// Positions of maxima, pass by pass. Each element enters with a key and a ticket, and the highest
// key wins, then the highest ticket. That order is total, so entries may meet in any order and any
// number of times; and after they have entered, their type no longer matters.
#pragma once

#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T>
using ContestLane = std::conditional_t<sizeof(Stored<T>) == 8, int64_t, int32_t>;

template <class T>
POOLPACK_KERNEL void enter(const Lines& job, const detail::Entries& given) {
  using Lane = ContestLane<T>;
  const detail::Entries entries = given;  // A copy, which stores cannot alias.
  const size_t length = job.length;
  const auto flip = splat<Lane>(entries.order == Order::max ? 0 : -1);
  const auto lowest = splat(FloatBits<std::conditional_t<is<Lane, int64_t>, double, float>>::sign);
  const auto key_of = [&](Vec<Lane> x) {
    if constexpr (is_float<T>)
      return float_keys<T, Order::max>(bit_xor(x, bit_and(flip, lowest)));
    else
      return bit_xor(is<T, uint32_t> ? bit_xor(x, lowest) : x, flip);
  };
  // Equal keys are what `ignore` asks for: any two NaNs have them, and so do the two zeros.
  const auto ignored = key_of(splat(static_cast<Lane>(static_cast<Bits<T>>(entries.ignored))));
  const auto ignores = equal(splat<Lane>(entries.ignores ? 1 : 0), splat<Lane>(1));
  Lane countdown[lanes<Lane>];
  for (size_t i = 0; i < lanes<Lane>; ++i) countdown[i] = entries.ticket - static_cast<Lane>(i);

  for_each_line<Bits<T>, Lane>(job, [&](size_t line, const Bits<T>* input, Lane* keys) {
    const auto skipped = static_cast<Lane>(line * job.output_step / sizeof(Lane));
    auto tickets = sub(load(countdown), splat(skipped));
    for_each_stretch<Lane, false>(length, Tail::exact, [&](auto stretch) {
      const auto key = key_of(stretch.get_widened(input, 0));
      const auto absent = both(equal(key, ignored), ignores);
      stretch.put(keys, 0, select(absent, lowest, key));
      stretch.put(advance<Lane>(keys, entries.plane), 0, select(absent, splat<Lane>(0), tickets));
      tickets = sub(tickets, splat<Lane>(lanes<Lane>));
    });
  });
}

/// No lane is picked by a mask: the best key comes first, and then the best ticket that has it.
template <class Lane, size_t Taps>
POOLPACK_INLINE void play_round(const Lines& job, const detail::Round round) {
  const size_t length = job.length;
  for_each_line<Lane, Lane>(job, [&](size_t, const Lane*, Lane* keys) {
    Lane* tickets = advance<Lane>(keys, round.plane);
    const auto play = [&](Stretch<Lane, 1> stretch) {
      const auto get = [&](const Lane* row, size_t t) {
        return stretch.get(t == 0 ? row : advance<Lane>(row, round.offsets[t]), 0);
      };
      Vec<Lane> key[Taps];
      POOLPACK_UNROLL(t, Taps) key[t] = get(keys, t);
      auto best = key[0];
      POOLPACK_UNROLL(t, Taps - 1) best = max(best, key[t + 1]);
      const auto if_best = [&](size_t t) {
        return select(equal(key[t], best), get(tickets, t), splat<Lane>(0));
      };
      auto ticket = if_best(0);
      POOLPACK_UNROLL(t, Taps - 1) ticket = max(ticket, if_best(t + 1));
      stretch.put(keys, 0, best);
      stretch.put(tickets, 0, ticket);
    };
    size_t at = 0;
    for (; at + lanes<Lane> <= length; at += lanes<Lane>) POOLPACK_INLINED play({at});
    if (at != length) POOLPACK_INLINED play({at, length - at});
  });
}

template <class Lane>
POOLPACK_KERNEL void play(const Lines& job, const detail::Round& round) {
  static_assert(detail::most_round_taps == 4);
  if (round.taps == 4)
    play_round<Lane, 4>(job, round);
  else
    play_round<Lane, 3>(job, round);
}

}  // namespace poolpack::POOLPACK_ISA
