// The best element of each of many runs.
#pragma once

#include "kernels/folds/best_rows.hpp"
#include "kernels/folds/turn.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Best>
struct BestRuns {
  using T = typename Best::Element;
  static constexpr size_t width = lanes<T>;
  static constexpr size_t block = block_vectors * width;
  static constexpr size_t group = group_lanes<T>;
  /// As many ways as work at once, and still fit in the registers.
  static constexpr size_t ways = sizeof(Best) > 2 * sizeof(Vec<T>) ? 2 : 4;

  static Vec<T> best_of_two(Vec<T> a, Vec<T> b) { return best_of_all<Best>({a, b}).result(); }

  template <size_t N>
  POOLPACK_INLINE static void add(Best (&best)[ways], const T* from, Watch<Best>& watch) {
    Vec<T> x[N];
    POOLPACK_UNROLL(v, N) best[v % ways].add(x[v] = load(from + v * width));
    watch.inputs.watch(x);
  }

  /// The last load overlaps those before it, which leaves no tail.
  POOLPACK_INLINE static Vec<T> fold_run(const T* run, size_t length, Watch<Best>& watch) {
    Best best[ways];
    const Vec<T> head[1] = {load_head(run, length)};
    watch.inputs.watch(head);
    POOLPACK_UNROLL(way, ways) best[way].start(head[0]);
    if (length < 2 * block) {
      for (size_t at = width; at < length; at += width)
        add<1>(best, run + lesser(at, length - width), watch);
      return best[0].result();
    }
    // From here on no load straddles two cache lines.
    const T* at = run + (0 - reinterpret_cast<uintptr_t>(run)) % sizeof(Vec<T>) / sizeof(T);
    const T* const last = run + length - block;
    for (; at < last; at += block) add<block_vectors>(best, at, watch);
    add<block_vectors>(best, last, watch);
    POOLPACK_UNROLL(way, ways - 1) best[0].add(best[way + 1].result());
    return best[0].result();
  }

  POOLPACK_INLINE static Vec<T> fold_short_runs(ShortRuns<T> runs, size_t length,
                                                Watch<Best>& watch) {
    constexpr size_t together = group < ways ? group : ways;
    Vec<T> results[group];
    POOLPACK_UNROLL(part, group / together) {
      Best best[together];
      Vec<T> x[together];
      POOLPACK_UNROLL(v, together) best[v].start(x[v] = runs.get(part * together + v, 0));
      watch.inputs.watch(x);
      for (size_t at = (length - 1) % group + 1; at < length; at += group) {
        POOLPACK_UNROLL(v, together) best[v].add(x[v] = runs.get(part * together + v, at));
        watch.inputs.watch(x);
      }
      POOLPACK_UNROLL(v, together) results[part * together + v] = best[v].result();
    }
    const Vec<T> best = fold_groups(results, best_of_two);
    watch.results.watch(best);
    return best;
  }

  POOLPACK_KERNEL Care run(const Lines& job) {
    const size_t length = job.length;
    Watch<Best> watch;
    if (!go_side_by_side<T>(job, 256 / sizeof(T))) {
      for_each_line<T, T>(job, [&](size_t, const T* run, T* output) {
        const T best = first(fold_lanes(fold_run(run, length, watch), best_of_two));
        watch.results.watch(splat(best));
        write(output, best);
      });
    } else if constexpr (width > 1) {
      fold_side_by_side<T>(job,
                           [&](ShortRuns<T> runs) { return fold_short_runs(runs, length, watch); });
    }
    return watch.lacking();
  }
};

template <class Best>
static void best_runs(const Lines& job) {
  using T = typename Best::Element;
  expect<T, T>(job);
  if (job.length < group_lanes<T> && job.count >= lanes<T>)
    fold_turned<Unsigned<T>, Unsigned<T>>(job, best_rows<Best>);
  else
    run_exactly<BestRuns, Best>(job);
}

}  // namespace poolpack::POOLPACK_ISA
