// The best element of each of many runs.
#pragma once

#include "kernels/folds/best_rows.hpp"
#include "kernels/folds/short_runs.hpp"

namespace poolpack::POOLPACK_ISA {

/// The best of a run's elements, as `key` maps them, in the first lane.
template <class Best, class T, class Alarm, class Key>
POOLPACK_INLINE Vec<T> best_of_run(const T* run, size_t length, Alarm& alarm, Key key) {
  constexpr size_t width = lanes<T>;
  constexpr size_t block = block_vectors * width;
  Best best;
  if (is<Best, CarefulBest<T, Best::seeks>> || length < 2 * block) {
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
    const T* at = run;
    do {
      POOLPACK_UNROLL(v, block_vectors) columns[v].add(key(x[v] = load(at + v * width)));
      alarm.watch(x);
    } while ((at += block) < last);
    best = columns[0];
    POOLPACK_UNROLL(v, block_vectors - 1) best.add(columns[v + 1].result());
  }
  return fold_lanes(best.result(),
                    [](Vec<T> a, Vec<T> b) { return best_of_all<Best>({a, b}).result(); });
}

template <class Best>
POOLPACK_INLINE void best_of_short_runs(const Lines& job, Watch<Best>& watch) {
  fold_short_runs(
      job,
      [&](const F32(&x)[4]) {
        watch.inputs.watch(x);
        return best_of_all<Best>(x);
      },
      [&](Best& best, const F32(&x)[4]) {
        watch.inputs.watch(x);
        POOLPACK_UNROLL(v, 4) best.add(x[v]);
      },
      [&](const Best& best) {
        watch.results.watch(best.result());
        return best.result();
      });
}

template <class Best>
struct BestRuns {
  POOLPACK_KERNEL Care run(const Lines& job) {
    using T = typename Best::Element;
    const size_t length = job.length;
    Watch<Best> watch;
    if (fold_in_registers<T>(job)) {
      if constexpr (is<T, float>) best_of_short_runs(job, watch);
    } else {
      for_each_line<T, T>(job, [&](size_t, const T* run, T* output) {
        const T best =
            first(best_of_run<Best>(run, length, watch.inputs, [](Vec<T> x) { return x; }));
        watch.results.watch(splat(best));
        write(output, best);
      });
    }
    return watch.lacking();
  }
};

template <class Best>
static void best_runs(const Lines& job) {
  using T = typename Best::Element;
  expect<T, T>(job);
  if (!fold_as_rows<T, T>(job, best_rows<Best>)) run_exactly<BestRuns, Best>(job);
}

}  // namespace poolpack::POOLPACK_ISA
