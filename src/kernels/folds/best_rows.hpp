// The element-wise best of K rows: the one central kernel. A row is a pixel's channels, a whole
// image row, the same row shifted, or a class plane.
#pragma once

#include "kernels/common/care.hpp"
#include "kernels/folds/few_rows.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Best>
POOLPACK_KERNEL Care best_of_any_rows(const Rows& given) {
  using T = typename Best::Element;
  const Rows job = given;  // A copy, which stores cannot alias.
  Watch<Best> watch;
  const size_t second = job.accumulate ? 0 : 1;
  const Tail tail = Sums<Best> && job.accumulate ? Tail::exact : Tail::overlap;

  for_each_line<T>(job, [&](size_t line, size_t offset, T* output) {
    const void* const* const rows = rows_of(job, line);
    const void* const* const end = rows + job.taps;
    const T* head = job.accumulate ? output : advance<T>(rows[0], offset);
    for_each_stretch<T>(job.length, tail, [&]<class S>(S stretch) {
      Best best[S::vectors];
      Vec<T> x[S::vectors];
      POOLPACK_UNROLL(v, S::vectors) best[v].start(x[v] = stretch.get(head, v));
      watch.inputs.watch(x);
      for (const void* const* row = rows + second; row != end; ++row) {
        const T* tap = advance<T>(*row, offset);
        POOLPACK_UNROLL(v, S::vectors) best[v].add(x[v] = stretch.get(tap, v));
        watch.inputs.watch(x);
      }
      POOLPACK_UNROLL(v, S::vectors) {
        x[v] = best[v].result();
        if constexpr (requires { Best::forgets_nan; }) {
          // A second try could not bring back the NaNs of a running result.
          const Vec<T> running = stretch.get(head, v);
          if (job.accumulate) x[v] = select(equal(running, running), x[v], running);
        }
        if constexpr (requires { Best::confuses_zeros; })
          watch.results.watch(stretch.padded(x[v], splat(T{1})));
      }
      POOLPACK_UNROLL(v, S::vectors) stretch.put(output, v, x[v]);
    });
  });
  return watch.lacking();
}

template <class Best>
struct BestRows {
  static Care run(const Rows& job) {
    expect<typename Best::Element, typename Best::Element>(job);
    return has_few_rows<Best>(job) ? fold_few_rows<Best>(job) : best_of_any_rows<Best>(job);
  }
};

template <class Best>
static void best_rows(const Rows& job) {
  run_exactly<BestRows, Best>(job);
}

template <class T>
POOLPACK_KERNEL bool is_plain(const Lines& job) {
  const size_t length = job.length;
  NanAlarm<T> nans;
  ZeroAlarm<T, Order::max> zeros;
  for_each_input<T>(job, [&](const T* input) {
    for_each_stretch<T>(length, Tail::overlap, [&]<class S>(S stretch) {
      Vec<T> x[S::vectors];
      POOLPACK_UNROLL(v, S::vectors) zeros.watch(x[v] = stretch.get(input, v));
      nans.watch(x);
    });
  });
  return !nans.rang() && !zeros.rang();
}

}  // namespace poolpack::POOLPACK_ISA
