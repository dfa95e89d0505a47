// The element-wise best of K rows: the one central kernel. A row is a pixel's channels, a whole
// image row, the same row shifted, or a class plane.
#pragma once

#include "kernels/best.hpp"
#include "kernels/few_rows.hpp"
#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Best, class Alarm>
POOLPACK_INLINE void best_of_any_rows(const Rows& job, Alarm& alarm) {
  using T = typename Best::Element;
  // A lone row is folded with itself, which spares the loop a test.
  const void* const* const second = job.rows + (job.accumulate || job.taps == 1 ? 0 : 1);
  const void* const* const end = job.rows + job.taps;

  for_each_line<T>(job, [&](size_t, size_t offset, T* output) {
    const T* head = job.accumulate ? output : advance<T>(job.rows[0], offset);
    for_each_stretch<T>(job.length, Tail::overlap, [&]<class S>(S stretch) {
      Best best[S::vectors];
      Vec<T> x[S::vectors];
      POOLPACK_UNROLL(v, S::vectors) best[v].start(x[v] = stretch.get(head, v));
      alarm.watch(x);
      const void* const* row = second;
      do {
        const T* tap = advance<T>(*row, offset);
        POOLPACK_UNROLL(v, S::vectors) best[v].add(x[v] = stretch.get(tap, v));
        alarm.watch(x);
      } while (++row != end);
      POOLPACK_UNROLL(v, S::vectors) x[v] = best[v].result();
      if constexpr (requires { Best::forgets_nan; }) {
        // A second try could not bring back the NaNs of a running result.
        POOLPACK_UNROLL(v, S::vectors) {
          const Vec<T> running = stretch.get(head, v);
          if (job.accumulate) x[v] = select(equal(running, running), x[v], running);
        }
      }
      POOLPACK_UNROLL(v, S::vectors) stretch.put(output, v, x[v]);
    });
  });
}

template <class Best>
POOLPACK_KERNEL void best_rows(const Rows& given) {
  const Rows job = given;  // A copy, which stores cannot alias.
  AlarmFor<Best> alarm;
  const auto fold = [&]<size_t Taps>(const Vec<typename Best::Element>(&x)[Taps]) {
    alarm.watch(x);
    return best_of_all<Best>(x).result();
  };
  if (!fold_few_rows<typename Best::Element, detail::most_fixed_taps>(job, fold))
    best_of_any_rows<Best>(job, alarm);

  if constexpr (needs_alarm<Best>) {
    if (alarm.rang()) best_rows<typename Best::Careful>(job);
  }
}

}  // namespace poolpack::POOLPACK_ISA
