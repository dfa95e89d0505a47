// From sums of any type, and counts that are integers, to results of float32 or float64.
#pragma once

#include "kernels/windows/divide.hpp"

namespace poolpack::POOLPACK_ISA {

/// Divides sums of S as `Lane`s, and writes them as T. Float sums come in one row.
template <class T, class S, class Lane = T>
POOLPACK_KERNEL bool divide_to_floats(const Rows& given, bool is_difference,
                                      const Divisors& given_divisors) {
  const Rows job = given;  // Copies, which stores cannot alias.
  const Divisors divisors = given_divisors;
  POOLPACK_ASSERT(Integer<S> || job.taps == 1);
  const Vec<Lane> least = splat(static_cast<Lane>(divisors.least));
  const Vec<Lane> no_result = splat(static_cast<Lane>(divisors.no_result));
  Vec<Lane> witness = splat(Lane{0});

  for_each_line<T>(job, [&](size_t line, size_t offset, T* output) {
    const Vec<Lane> factor = splat(static_cast<Lane>(factor_of(divisors, line)));
    const auto* const counts = advance<int32_t>(divisors.counts, line * divisors.counts_step);
    const auto* const head = advance<S>(job.rows[0], offset);
    for_each_stretch<Lane>(job.length, Tail::overlap, [&]<class Part>(Part stretch) {
      Vec<S> sums[Part::vectors];
      POOLPACK_UNROLL(v, Part::vectors) sums[v] = stretch.get(head, v);
      if constexpr (Real<S>) {
        witness = add(witness, sum_of_all<Part::vectors>(sums));
      } else if (is_difference) {
        const auto* const later = advance<S>(job.rows[1], offset);
        POOLPACK_UNROLL(v, Part::vectors) sums[v] = sub(stretch.get(later, v), sums[v]);
      } else {
        for (size_t tap = 1; tap != job.taps; ++tap) {
          const auto* const row = advance<S>(job.rows[tap], offset);
          POOLPACK_UNROLL(v, Part::vectors) sums[v] = add(sums[v], stretch.get(row, v));
        }
      }
      POOLPACK_UNROLL(v, Part::vectors) {
        const Vec<Lane> count = mul(to_numbers<Lane, int32_t>(stretch.get(counts, v)), factor);
        Vec<Lane> x = to_numbers<Lane, S>(sums[v]);
        if (divisors.divides) x = divide(x, count);
        stretch.put_narrowed(output, v, select(greater(least, count), no_result, x));
      }
    });
  });
  return !any_nan(sub(witness, witness));
}

}  // namespace poolpack::POOLPACK_ISA
