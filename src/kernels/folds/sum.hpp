// The element-wise sum of K rows, from the first to the last.
#pragma once

#include "kernels/folds/few_rows.hpp"

namespace poolpack::POOLPACK_ISA {

/// The type that sums of T are made in.
template <class T>
using Sum = std::conditional_t<is<T, float> || is_half<T>, float,
                               std::conditional_t<sizeof(Stored<T>) < 4, int32_t, double>>;

template <size_t N, class T>
POOLPACK_INLINE Vec<T> sum_of_all(const Vec<T>* x) {
  if constexpr (N == 1)
    return *x;
  else
    return add(sum_of_all<N / 2>(x), sum_of_all<N - N / 2>(x + N / 2));
}

template <class T, class Lane = Sum<T>>
POOLPACK_KERNEL void sum_rows(const Rows& given) {
  using Way = Summing<Lane, T>;
  expect<Stored<T>, Lane>(given);
  const Rows job = given;  // A copy, which stores cannot alias.
  if constexpr (is<T, Lane>) {
    if (has_few_rows<Way>(job)) return static_cast<void>(fold_few_rows<Way>(job));
  }
  const void* const* const end = job.rows + job.taps;
  const Tail tail = job.accumulate ? Tail::exact : Tail::overlap;

  for_each_line<Lane>(job, [&](size_t, size_t offset, Lane* output) {
    const auto* head = advance<Stored<T>>(job.rows[0], offset);
    for_each_stretch<Lane>(job.length, tail, [&]<class S>(S stretch) {
      Vec<Lane> sum[S::vectors];
      POOLPACK_UNROLL(v, S::vectors) sum[v] = Way::enter(stretch, head, v);
      for (const void* const* row = job.rows + 1; row != end; ++row) {
        const auto* tap = advance<Stored<T>>(*row, offset);
        POOLPACK_UNROLL(v, S::vectors) sum[v] = add(sum[v], Way::enter(stretch, tap, v));
      }
      // The running result comes last, so that its rounding errors grow by passes, not by taps.
      if (job.accumulate) {
        POOLPACK_UNROLL(v, S::vectors) sum[v] = add(sum[v], stretch.get(output, v));
      }
      POOLPACK_UNROLL(v, S::vectors) stretch.put(output, v, sum[v]);
    });
  });
}

}  // namespace poolpack::POOLPACK_ISA
