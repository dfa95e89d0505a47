// The best element of each of many runs.
#pragma once

#include "kernels/best.hpp"
#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// The best of a run's elements, as `key` maps them, in the first lane.
template <class Best, class T, class Alarm, class Key>
inline Vec best_of_run(const T* run, size_t length, Alarm& alarm, Key key) {
  constexpr size_t width = lanes<T>;
  constexpr size_t block = block_vectors * width;
  Best best;
  if (length < 2 * block) {
    Vec x[1] = {load_head(run, length)};
    best.start(key(x[0]));
    alarm.watch(x);
    for (size_t at = width; at < length; at += width) {
      x[0] = load<T>(run + (at + width <= length ? at : length - width));
      best.add(key(x[0]));
      alarm.watch(x);
    }
  } else {
    // Starting with the last block leaves no tail.
    const T* const last = run + length - block;
    Best columns[block_vectors];
    Vec x[block_vectors];
    for (size_t v = 0; v < block_vectors; ++v)
      columns[v].start(key(x[v] = load<T>(last + v * width)));
    alarm.watch(x);
    for (const T* at = run; at < last; at += block) {
      for (size_t v = 0; v < block_vectors; ++v)
        columns[v].add(key(x[v] = load<T>(at + v * width)));
      alarm.watch(x);
    }
    best = columns[0];
    for (size_t v = 1; v < block_vectors; ++v) best.add(columns[v].result());
  }
  return fold_lanes<T>(best.result(), [](Vec a, Vec b) { return best_of<Best>(a, b); });
}

template <class Best>
POOLPACK_KERNEL void best_runs(const Lines& job) {
  using T = typename Best::Element;
  const size_t length = job.length;
  NanAlarm<needs_alarm<Best>> alarm;
  for_each_line<T, T>(job, [&](size_t, const T* run, T* output) {
    write(output, first<Bits<T>>(best_of_run<Best>(run, length, alarm, [](Vec x) { return x; })));
  });

  if constexpr (needs_alarm<Best>) {
    if (alarm.rang()) best_runs<typename Best::Careful>(job);
  }
}

}  // namespace poolpack::POOLPACK_ISA
