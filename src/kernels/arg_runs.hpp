// Where each run's first best element is: one pass finds the best, and another looks for it. No
// lane carries a counter, so a run may have any length.
#pragma once

#include "kernels/arg_rows.hpp"
#include "kernels/best_runs.hpp"

namespace poolpack::POOLPACK_ISA {

template <Order order, class Alarm>
POOLPACK_INLINE void arg_of_short_runs(const Lines& job, Alarm& alarm) {
  struct Race {
    FloatLeader<order> leader;
    /// Counted from the latest element, so that it takes no label to mark a new winner.
    I32 age;

    void challenge(F32 x) { age = select(leader.challenge(x), splat(0), add(age, splat(1))); }
  };
  const I32 last = splat(static_cast<int32_t>(job.length - 1));
  const I32 repeated = splat(static_cast<int32_t>(-job.length % 4));
  fold_short_runs<float>(
      job,
      [&](const F32(&x)[4]) {
        Race race{{}, splat(0)};
        race.leader.start(x[0]);
        POOLPACK_UNROLL(v, 3) race.challenge(x[v + 1]);
        race.age = sub(race.age, repeated);
        alarm.watch(x);
        return race;
      },
      [&](Race& race, const F32(&x)[4]) {
        POOLPACK_UNROLL(v, 4) race.challenge(x[v]);
        alarm.watch(x);
      },
      [&](const Race& race) { return sub(last, race.age); });
}

/// `ByKeys` is false where the elements compare as they are, floats until a NaN turns up.
template <class T, Order order,
          bool ByKeys = is<T, Half> || (is<T, float> && !exact_float_compares)>
POOLPACK_KERNEL void arg_runs(const Lines& job) {
  using Lane = std::conditional_t<ByKeys, Bits<T>, T>;
  constexpr Order key_order = ByKeys ? Order::max : order;
  // The sign of a zero is of no interest here, so floats can use the integers' way.
  using Best = IntegerBest<Lane, key_order>;
  constexpr size_t width = lanes<Lane>;
  constexpr size_t piece = 64 * width;
  const size_t length = job.length;
  NanAlarm<Lane> alarm;

  const auto key = [](Vec<Lane> x) {
    if constexpr (ByKeys)
      return float_keys<T, order>(x);
    else
      return x;
  };

  // Gathers 64 lanes' matches before it looks at any, so that a short run takes no wrong branch.
  const auto find = [&](const Lane* run, size_t count, Vec<Lane> target) -> size_t {
    const auto matches = [&](Vec<Lane> x) { return lane_bits(equal(key(x), target)); };
    if (count < width)
      return lowest_bit(matches(load_partial(run, count)) | uint64_t{1} << (count - 1));
    const size_t last = count - width;
    size_t start = 0;
    for (; start + 64 < count; start += 64) {
      uint64_t found = 0;
      for (size_t at = 0; at < 64; at += width) found |= matches(load(run + start + at)) << at;
      if (found != 0) return start + lowest_bit(found);
    }
    if (start > last) start = last;
    // The last element stands in for a best that a NaN has hidden.
    uint64_t found = (matches(load(run + last)) | uint64_t{1} << (width - 1)) << (last - start);
    for (size_t at = start; at < last; at += width)
      found |= matches(load(run + at)) << (at - start);
    return start + lowest_bit(found);
  };

  const auto search = [&](size_t, const Lane* run, uint32_t* position) {
    // A long run goes in pieces, so that only the best piece is read twice.
    size_t start = 0;
    // Not a scalar: V8 10 on ARM64 can lose half of the alarm when it swaps it with a float.
    auto best = splat(Lane{0});
    for (size_t at = 0; at < length; at += piece) {
      const size_t count = length - at < piece ? length - at : piece;
      const auto rival = splat(first(best_of_run<Best>(run + at, count, alarm, key)));
      if (at == 0 || lane_bits(beats<key_order>(rival, best)) != 0) {
        best = rival;
        start = at;
      }
    }
    const size_t count = length - start < piece ? length - start : piece;
    *position = static_cast<uint32_t>(start + find(run + start, count, best));
  };
  if (is<Lane, float> && are_short_runs(job)) {
    if constexpr (is<Lane, float>) arg_of_short_runs<order>(job, alarm);
  } else {
    for_each_line<Lane, uint32_t>(job, search);
  }

  if constexpr (is<Lane, float>) {
    if (alarm.rang()) arg_runs<T, order, true>(job);
  }
}

}  // namespace poolpack::POOLPACK_ISA
