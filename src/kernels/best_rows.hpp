// The element-wise best of K rows: the one central kernel. A row is a pixel's channels, a whole
// image row, the same row shifted, or a class plane.
#pragma once

#include "kernels/best.hpp"
#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Best, bool Blocks = true>
POOLPACK_KERNEL void best_rows(const Rows& given) {
  using T = typename Best::Element;
  const Rows job = given;  // A copy, which stores cannot alias.
  const void* const* const second = job.rows + (job.accumulate ? 0 : 1);
  const void* const* const end = job.rows + job.taps;
  NanAlarm<needs_alarm<Best>> alarm;

  for_each_line<T>(job, [&](size_t, size_t offset, T* output) {
    const T* head = job.accumulate ? output : advance<T>(job.rows[0], offset);
    for_each_stretch<T, Blocks>(job.length, Tail::overlap, [&]<class S>(S stretch) {
      Best best[S::vectors];
      Vec x[S::vectors];
      for (size_t v = 0; v < S::vectors; ++v) best[v].start(x[v] = stretch.get(head, v));
      alarm.watch(x);
      for (const void* const* row = second; row != end; ++row) {
        const T* tap = advance<T>(*row, offset);
        for (size_t v = 0; v < S::vectors; ++v) best[v].add(x[v] = stretch.get(tap, v));
        alarm.watch(x);
      }
      for (size_t v = 0; v < S::vectors; ++v) stretch.put(output, v, best[v].result());
    });
  });

  if constexpr (needs_alarm<Best>) {
    if (alarm.rang()) best_rows<typename Best::Careful, false>(job);
  }
}

}  // namespace poolpack::POOLPACK_ISA
