// Sums of elements or of their squares: in float32 for floats, in int32 for integers.
#pragma once

#include "kernels/few_rows.hpp"
#include "kernels/short_runs.hpp"
#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T>
using Sum = std::conditional_t<is_float<T>, float, int32_t>;

enum class Term : uint8_t { element, square };

template <class T, Term term, class S>
inline Vec get_term(S stretch, const Stored<T>* row, size_t v) {
  Vec x;
  if constexpr (is<T, Half>)
    x = half_to_float(stretch.get(row, v));
  else
    x = stretch.get_widened(row, v);
  return term == Term::square ? mul<float>(x, x) : x;
}

template <class T, size_t N>
POOLPACK_INLINE Vec sum_of_all(const Vec* x) {
  if constexpr (N == 1)
    return *x;
  else
    return add<T>(sum_of_all<T, N / 2>(x), sum_of_all<T, N - N / 2>(x + N / 2));
}

/// Converting a half or squaring outweighs the loop, so blocks would add only size there.
template <class T, Term term>
inline constexpr bool sums_in_blocks = !is<T, Half> && term == Term::element;

template <class T, Term term = Term::element>
POOLPACK_KERNEL void sum_rows(const Rows& given) {
  const Rows job = given;  // A copy, which stores cannot alias.
  const auto fold = []<size_t Taps>(const Vec(&x)[Taps]) { return sum_of_all<Sum<T>, Taps>(x); };
  constexpr size_t few = is<T, Sum<T>> && term == Term::element ? detail::most_fixed_taps : 0;
  if (fold_few_rows<Sum<T>, few>(job, fold)) return;
  const void* const* const end = job.rows + job.taps;
  const Tail tail = job.accumulate ? Tail::exact : Tail::overlap;

  for_each_line<Sum<T>>(job, [&](size_t, size_t offset, Sum<T>* output) {
    const auto* head = advance<Stored<T>>(job.rows[0], offset);
    for_each_stretch<Sum<T>, sums_in_blocks<T, term>>(job.length, tail, [&]<class S>(S stretch) {
      Vec sum[S::vectors];
      POOLPACK_UNROLL(v, S::vectors) sum[v] = get_term<T, term>(stretch, head, v);
      for (const void* const* row = job.rows + 1; row != end; ++row) {
        const auto* tap = advance<Stored<T>>(*row, offset);
        POOLPACK_UNROLL(v, S::vectors)
          sum[v] = add<Sum<T>>(sum[v], get_term<T, term>(stretch, tap, v));
      }
      // The running result comes last, so that its rounding errors grow by passes, not by taps.
      if (job.accumulate) {
        POOLPACK_UNROLL(v, S::vectors) sum[v] = add<Sum<T>>(sum[v], stretch.get(output, v));
      }
      POOLPACK_UNROLL(v, S::vectors) stretch.put(output, v, sum[v]);
    });
  });
}

POOLPACK_INLINE void sum_short_runs(const Lines& job) {
  const size_t fresh = (job.length - 1) % 4 + 1;
  fold_short_runs(
      job,
      [&](Vec(&x)[4]) {
        POOLPACK_UNROLL(v, 3) x[v + 1] = bit_and(x[v + 1], splat(v + 1 < fresh ? -1 : 0));
        return sum_of_all<float, 4>(x);
      },
      [](Vec& sum, const Vec(&x)[4]) { sum = add<float>(sum, sum_of_all<float, 4>(x)); },
      [](Vec sum) { return sum; });
}

template <class T, Term term = Term::element>
POOLPACK_KERNEL void sum_runs(const Lines& job) {
  if (is<T, float> && term == Term::element && are_short_runs(job)) return sum_short_runs(job);
  // Each lane takes at most 32 roundings before its sum moves on to a double.
  constexpr size_t piece = 32 * lanes<Sum<T>> * (sums_in_blocks<T, term> ? block_vectors : 1);
  const size_t length = job.length;
  const auto plus = [](Vec a, Vec b) { return add<Sum<T>>(a, b); };

  for_each_line<Stored<T>, Sum<T>>(job, [&](size_t, const Stored<T>* run, Sum<T>* output) {
    std::conditional_t<is_float<T>, double, int32_t> total = 0;
    for (size_t at = 0; at < length; at += piece) {
      Vec sum[block_vectors] = {splat(0), splat(0), splat(0), splat(0)};
      for_each_stretch<Sum<T>, sums_in_blocks<T, term>>(
          length - at < piece ? length - at : piece, Tail::exact, [&]<class S>(S stretch) {
            POOLPACK_UNROLL(v, S::vectors)
              sum[v] = plus(sum[v], get_term<T, term>(stretch, run + at, v));
          });
      const Vec merged = sum_of_all<Sum<T>, block_vectors>(sum);
      total += static_cast<decltype(total)>(first<Sum<T>>(fold_lanes<Sum<T>>(merged, plus)));
    }
    *output = static_cast<Sum<T>>(total);
  });
}

POOLPACK_KERNEL void total(double* totals, const float* sums, size_t length) {
  size_t at = 0;
  for (; at + lanes<float> <= length; at += lanes<float>)
    add_to_totals(totals + at, load<float>(sums + at));
  for (; at < length; ++at) totals[at] += static_cast<double>(sums[at]);
}

POOLPACK_KERNEL bool has_magnitude(const Lines& job, uint32_t low, uint32_t high) {
  const size_t length = job.length;
  // Doubling drops the sign, and magnitudes below `low` wrap around to the top.
  const Vec origin = splat(2 * low);
  Vec nearest = splat(UINT32_MAX);
  for_each_line<int32_t, int32_t>(job, [&](size_t, const int32_t* row, int32_t*) {
    for_each_stretch<int32_t>(length, Tail::overlap, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) {
        nearest = min<uint32_t>(nearest, sub<int32_t>(shift_left<1>(stretch.get(row, v)), origin));
      }
    });
  });
  const Vec least = fold_lanes<uint32_t>(nearest, [](Vec a, Vec b) { return min<uint32_t>(a, b); });
  return first<uint32_t>(least) <= 2 * (high - low);
}

}  // namespace poolpack::POOLPACK_ISA
