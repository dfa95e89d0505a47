// The best element of each of many runs.
#pragma once

#include "kernels/best.hpp"
#include "kernels/short_runs.hpp"
#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// The best of a run's elements, as `key` maps them, in the first lane.
template <class Best, class T, class Alarm, class Key>
POOLPACK_INLINE Vec<T> best_of_run(const T* run, size_t length, Alarm& alarm, Key key) {
  constexpr size_t width = lanes<T>;
  constexpr size_t block = block_vectors * width;
  Best best;
  if (length < 2 * block) {
    Vec<T> x[1] = {load_head(run, length)};
    best.start(key(x[0]));
    alarm.watch(x);
    for (size_t at = width; at < length; at += width) {
      x[0] = load(run + (at + width <= length ? at : length - width));
      best.add(key(x[0]));
      alarm.watch(x);
    }
  } else {
    // Starting with the last block leaves no tail.
    const T* const last = run + length - block;
    Best columns[block_vectors];
    Vec<T> x[block_vectors];
    POOLPACK_UNROLL(v, block_vectors) columns[v].start(key(x[v] = load(last + v * width)));
    alarm.watch(x);
    for (const T* at = run; at < last; at += block) {
      POOLPACK_UNROLL(v, block_vectors) columns[v].add(key(x[v] = load(at + v * width)));
      alarm.watch(x);
    }
    best = columns[0];
    POOLPACK_UNROLL(v, block_vectors - 1) best.add(columns[v + 1].result());
  }
  return fold_lanes(best.result(),
                    [](Vec<T> a, Vec<T> b) { return best_of_all<Best>({a, b}).result(); });
}

template <class Best, class Alarm>
POOLPACK_INLINE void best_of_short_runs(const Lines& job, Alarm& alarm) {
  using T = typename Best::Element;
  fold_short_runs<T>(
      job,
      [&](const Vec<T>(&x)[4]) {
        alarm.watch(x);
        return best_of_all<Best>(x);
      },
      [&](Best& best, const Vec<T>(&x)[4]) {
        alarm.watch(x);
        POOLPACK_UNROLL(v, 4) best.add(x[v]);
      },
      [](const Best& best) { return best.result(); });
}

template <class Best>
POOLPACK_KERNEL void best_runs(const Lines& job) {
  using T = typename Best::Element;
  const size_t length = job.length;
  AlarmFor<Best> alarm;
  if (is<T, float> && are_short_runs(job)) {
    if constexpr (is<T, float>) best_of_short_runs<Best>(job, alarm);
  } else {
    for_each_line<T, T>(job, [&](size_t, const T* run, T* output) {
      write(output,
            first(as<Bits<T>>(best_of_run<Best>(run, length, alarm, [](Vec<T> x) { return x; }))));
    });
  }

  if constexpr (needs_alarm<Best>) {
    if (alarm.rang()) best_runs<typename Best::Careful>(job);
  }
}

}  // namespace poolpack::POOLPACK_ISA
