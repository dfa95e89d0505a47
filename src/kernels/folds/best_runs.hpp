// The best element of each of many runs.
#pragma once

#include "kernels/folds/best_rows.hpp"
#include "kernels/folds/turn.hpp"

namespace poolpack::POOLPACK_ISA {

/// Folds the lanes of each of a group of vectors, and writes the results in a row. That takes three
/// instructions a vector, however many lanes it has.
template <class T, class Fold>
POOLPACK_INLINE Vec<T> fold_across(Vec<T> (&x)[group_lanes<T>], [[maybe_unused]] Fold fold) {
#ifndef POOLPACK_SIMD_SCALAR
  POOLPACK_UNROLL(round, 4) {
    const size_t half = group_lanes<T> / 2 >> round;
    POOLPACK_UNROLL(v, half) x[v] = fold(zip<0>(x[v], x[v + half]), zip<1>(x[v], x[v + half]));
  }
  if constexpr (vector_bytes > 32) x[0] = fold(x[0], upper<32>(x[0]));
  if constexpr (vector_bytes > 16) x[0] = fold(x[0], upper<16>(x[0]));
#endif
  return x[0];
}

/// Writes the first `count` lanes of a group, `step` bytes apart.
template <class T>
POOLPACK_INLINE void store_group(void* to, size_t step, Vec<T> x, size_t count = group_lanes<T>) {
  T results[lanes<T>];
  if (step != sizeof(T) || count != group_lanes<T>) {
    store(results, x);
    for (size_t i = 0; i < count; ++i)
      write(advance<T>(to, i * step), read<Signed<T>>(results + i));
  } else if constexpr (lanes<T> == group_lanes<T>) {
    store(static_cast<T*>(to), x);
  } else {
    store_low<group_lanes<T>>(static_cast<T*>(to), x);
  }
}

template <class Best>
struct BestRuns {
  using T = typename Best::Element;
  static constexpr size_t width = lanes<T>;
  static constexpr size_t block = block_vectors * width;
  static constexpr size_t group = group_lanes<T>;

  static Vec<T> best_of_two(Vec<T> a, Vec<T> b) { return best_of_all<Best>({a, b}).result(); }

  /// Folds `N` stretches of `length` elements each into a vector, all in one loop. They start
  /// `step` bytes apart, and move on by `Stride` elements. Starting with the last vector leaves no
  /// tail.
  template <size_t N, size_t Stride>
  POOLPACK_INLINE static void fold_streams(const T* from, size_t step, const T* last,
                                           Watch<Best>& watch, Vec<T>* results) {
    Best best[N];
    Vec<T> x[N];
    POOLPACK_UNROLL(i, N) best[i].start(x[i] = load(advance<T>(last, i * step)));
    watch.inputs.watch(x);
    for (; from < last; from += Stride) {
      POOLPACK_UNROLL(i, N) best[i].add(x[i] = load(advance<T>(from, i * step)));
      watch.inputs.watch(x);
    }
    POOLPACK_UNROLL(i, N) results[i] = best[i].result();
  }

  POOLPACK_INLINE static Vec<T> fold_one(const T* run, size_t length, Watch<Best>& watch) {
    Vec<T> head[1] = {load_head(run, length)};
    watch.inputs.watch(head);
    if (length < 2 * block) {
      Vec<T> rest = head[0];
      if (length > width)
        fold_streams<1, width>(run + width, 0, run + length - width, watch, &rest);
      return best_of_two(head[0], rest);
    }
    // No load straddles two cache lines.
    const T* aligned = run + (0 - reinterpret_cast<uintptr_t>(run)) % sizeof(Vec<T>) / sizeof(T);
    Vec<T> x[block_vectors];
    fold_streams<block_vectors, block>(aligned, sizeof(Vec<T>), run + length - block, watch, x);
    return best_of_two(head[0], best_of_all<Best>(x).result());
  }

  POOLPACK_INLINE static void one_by_one(const Lines& job, Watch<Best>& watch) {
    for_each_line<T, T>(job, [&, length = job.length](size_t, const T* run, T* output) {
      const T best = first(fold_lanes(fold_one(run, length, watch), best_of_two));
      watch.results.watch(splat(best));
      write(output, best);
    });
  }

  POOLPACK_INLINE static void side_by_side(const Lines job, Watch<Best>& watch) {
    constexpr size_t streams = group < 4 ? group : 4;
    const size_t last = job.count - group;
    for (size_t line = 0;; line = lesser(line + group, last)) {
      Vec<T> x[group];
      POOLPACK_UNROLL(i, group / streams) {
        const T* run = advance<T>(job.input, (line + i * streams) * job.input_step);
        fold_streams<streams, width>(run, job.input_step, run + job.length - width, watch,
                                     x + i * streams);
      }
      const Vec<T> best = fold_across(x, best_of_two);
      watch.results.watch(best);
      store_group(advance<T>(job.output, line * job.output_step), job.output_step, best);
      if (line == last) return;
    }
  }

  POOLPACK_KERNEL Care run(const Lines& job) {
    Watch<Best> watch;
    if (group > 1 && job.count >= group && job.length >= width && job.length <= 4 * block)
      side_by_side(job, watch);
    else
      one_by_one(job, watch);
    return watch.lacking();
  }
};

template <class Best>
static void best_runs(const Lines& job) {
  using T = typename Best::Element;
  expect<T, T>(job);
  if (job.length < lanes<T> && job.count >= lanes<T>)
    fold_turned<Unsigned<T>, Unsigned<T>>(job, best_rows<Best>);
  else
    run_exactly<BestRuns, Best>(job);
}

}  // namespace poolpack::POOLPACK_ISA
