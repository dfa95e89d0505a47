// Sums of elements or of their squares.
#pragma once

#include "kernels/few_rows.hpp"
#include "kernels/short_runs.hpp"
#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// The type that sums of T are made in.
template <class T>
using Sum = std::conditional_t<is<T, float> || is<T, Half>, float,
                               std::conditional_t<sizeof(Stored<T>) < 4, int32_t, double>>;

enum class Term : uint8_t { element, square };

template <class T, Term term, class Lane, class S>
inline Vec<Lane> get_term(S stretch, const Stored<T>* row, size_t v) {
  Vec<Lane> x;
  if constexpr (is<T, Half>)
    x = half_to_float(stretch.get(row, v));
  else
    x = stretch.get_widened(row, v);
  if constexpr (term == Term::square) x = mul(x, x);
  return x;
}

template <size_t N, class T>
POOLPACK_INLINE Vec<T> sum_of_all(const Vec<T>* x) {
  if constexpr (N == 1)
    return *x;
  else
    return add(sum_of_all<N / 2>(x), sum_of_all<N - N / 2>(x + N / 2));
}

/// Converting to a float or squaring outweighs the loop, so blocks would add only size there.
template <class T, Term term, class Lane>
inline constexpr bool sums_in_blocks = term == Term::element && (is<T, Lane> || Integer<Lane>);

template <class T, Term term = Term::element, class Lane = Sum<T>>
POOLPACK_KERNEL void sum_rows(const Rows& given) {
  expect<Stored<T>, Lane>(given);
  const Rows job = given;  // A copy, which stores cannot alias.
  const auto fold = []<size_t Taps>(const Vec<Lane>(&x)[Taps]) { return sum_of_all<Taps>(x); };
  constexpr size_t few = is<T, Lane> && term == Term::element ? detail::most_fixed_taps : 0;
  if (fold_few_rows<Lane, few>(job, fold)) return;
  const void* const* const end = job.rows + job.taps;
  const Tail tail = job.accumulate ? Tail::exact : Tail::overlap;

  for_each_line<Lane>(job, [&](size_t, size_t offset, Lane* output) {
    const auto* head = advance<Stored<T>>(job.rows[0], offset);
    for_each_stretch<Lane, sums_in_blocks<T, term, Lane>>(
        job.length, tail, [&]<class S>(S stretch) {
          Vec<Lane> sum[S::vectors];
          POOLPACK_UNROLL(v, S::vectors) sum[v] = get_term<T, term, Lane>(stretch, head, v);
          for (const void* const* row = job.rows + 1; row != end; ++row) {
            const auto* tap = advance<Stored<T>>(*row, offset);
            POOLPACK_UNROLL(v, S::vectors)
              sum[v] = add(sum[v], get_term<T, term, Lane>(stretch, tap, v));
          }
          // The running result comes last, so that its rounding errors grow by passes, not by taps.
          if (job.accumulate) {
            POOLPACK_UNROLL(v, S::vectors) sum[v] = add(sum[v], stretch.get(output, v));
          }
          POOLPACK_UNROLL(v, S::vectors) stretch.put(output, v, sum[v]);
        });
  });
}

POOLPACK_INLINE void sum_short_runs(const Lines& job) {
  const size_t fresh = (job.length - 1) % 4 + 1;
  fold_short_runs(
      job,
      [&](F32(&x)[4]) {
        POOLPACK_UNROLL(v, 3)
          x[v + 1] = bit_and(x[v + 1], splat_bits<float>(v + 1 < fresh ? -1 : 0));
        return sum_of_all<4>(x);
      },
      [](F32& sum, const F32(&x)[4]) { sum = add(sum, sum_of_all<4>(x)); },
      [](F32 sum) { return sum; });
}

template <class T, Term term = Term::element, class Lane = Sum<T>>
POOLPACK_KERNEL void sum_runs(const Lines& job) {
  // Only the plain sum has a loop in registers.
  using Transposed = std::conditional_t<term == Term::element, Stored<T>, Signed<Stored<T>>>;
  expect<Stored<T>, Lane>(job);
  if (fold_as_rows<Transposed, Lane>(job, sum_rows<T, term, Lane>)) return;
  if (fold_in_registers<Transposed>(job)) return sum_short_runs(job);
  // Each lane takes at most 32 roundings before its sum moves on to a double.
  constexpr size_t piece = 32 * lanes<Lane> * (sums_in_blocks<T, term, Lane> ? block_vectors : 1);
  const size_t length = job.length;
  const auto plus = [](Vec<Lane> a, Vec<Lane> b) { return add(a, b); };

  for_each_line<Stored<T>, Lane>(job, [&](size_t, const Stored<T>* run, Lane* output) {
    std::conditional_t<Real<Lane>, double, int32_t> total = 0;
    size_t at = 0;
    do {
      const auto zero = splat(Lane{0});
      Vec<Lane> sum[block_vectors] = {zero, zero, zero, zero};
      for_each_stretch<Lane, sums_in_blocks<T, term, Lane>>(
          lesser(length - at, piece), Tail::exact, [&]<class S>(S stretch) {
            POOLPACK_UNROLL(v, S::vectors)
              sum[v] = plus(sum[v], get_term<T, term, Lane>(stretch, run + at, v));
          });
      const auto merged = sum_of_all<block_vectors>(sum);
      total += static_cast<decltype(total)>(first(fold_lanes(merged, plus)));
    } while ((at += piece) < length);
    *output = static_cast<Lane>(total);
  });
}

template <class Total = double>
POOLPACK_KERNEL void total(Total* totals, const float* sums, size_t length) {
  size_t at = 0;
  if constexpr (has_double_lanes) {
    for (; at + lanes<Total> <= length; at += lanes<Total>)
      store(totals + at, add(load(totals + at), load_widened<Total>(sums + at)));
  }
  for (; at < length; ++at) totals[at] += static_cast<Total>(sums[at]);
}

POOLPACK_KERNEL bool has_magnitude(const Lines& job, uint32_t low, uint32_t high) {
  const size_t length = job.length;
  // Doubling drops the sign, and magnitudes below `low` wrap around to the top.
  const U32 origin = splat(2 * low);
  U32 nearest = splat(UINT32_MAX);
  for_each_input<uint32_t>(job, [&](const uint32_t* row) {
    for_each_stretch<uint32_t>(length, Tail::overlap, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) {
        nearest = min(nearest, sub(shift_left<1>(stretch.get(row, v)), origin));
      }
    });
  });
  const U32 least = fold_lanes(nearest, [](U32 a, U32 b) { return min(a, b); });
  return first(least) <= 2 * (high - low);
}

/// Multiplying a subnormal float is slow on some processors, and gives 0 on ARMv7. So those are
/// converted from their bits, which count units of 2^-149.
POOLPACK_KERNEL void rescale(const Lines& job, float factor, float least) {
  const size_t length = job.length;
  const I32 threshold = as<int32_t>(splat(least));
  const F32 unit = splat(factor > 0x1p23F ? factor * 0x1p-49F * 0x1p-100F : 0.0F);
  for_each_line<int32_t, float>(job, [&](size_t, const int32_t* input, float* output) {
    for_each_stretch<float, false>(length, Tail::exact, [&](auto stretch) {
      const I32 x = stretch.get(input, 0);
      const I32 magnitude = bit_and(x, splat(INT32_MAX));
      const auto subnormal = greater(splat(1 << 23), magnitude);
      const F32 number = select(subnormal, to_float(magnitude), as<float>(magnitude));
      const F32 kept = select(greater(threshold, magnitude), splat(0.0F), number);
      const F32 size = mul(kept, select(subnormal, unit, splat(factor)));
      stretch.put(output, 0, bit_or(size, as<float>(bit_xor(x, magnitude))));
    });
  });
}

}  // namespace poolpack::POOLPACK_ISA
