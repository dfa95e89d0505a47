// The element-wise steps of softmax. Its maxima and sums come from the folding kernels.
#pragma once

#include "configs/softmax_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Broadcast;

/// exp(x) for x <= 0. Exactly 1 at 0, and exactly 0 below -87.7. The relative error is within
/// 3e-7 + 8e-8 |x|, and never above 4.2e-6. Rounding x itself adds up to 3.8e-6, so softmax's bound
/// has no room left for a shorter polynomial.
inline F32 exp_of_nonpositive(F32 x) {
  x = max(splat(-88.0F), x);
  // Adding this rounds x / ln 2 to an integer n, and leaves the exponent field of 2^n in the low
  // bits. At the clamp that field is 0, and so is the result.
  const F32 rounder = splat(0x1.8p23F + 127);
  const F32 log2_e = splat(1.44269504F);
  const F32 biased = multiply_add(x, log2_e, rounder);
  const F32 r = multiply_add(x, log2_e, sub(rounder, biased));
  // A minimax fit of 2^r on |r| <= 1/2.
  F32 p = multiply_add(splat(0.00132647277F), r, splat(0.0096715249F));
  p = multiply_add(p, r, splat(0.0555073408F));
  p = multiply_add(p, r, splat(0.240222426F));
  p = multiply_add(p, r, splat(0.693146974F));
  return mul(multiply_add(p, r, splat(1.0F)), as<float>(shift_left<23>(as<int32_t>(biased))));
}

/// ln x for finite x >= 1, within 2e-7 plus a rounding. Exactly 0 at 1.
inline F32 log_of_at_least_one(F32 x) {
  // x = 2^n m with m within a factor of sqrt 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)).
  const I32 n = shift_right<23>(sub(as<int32_t>(x), as<int32_t>(splat(0.70710678F))));
  const F32 m = as<float>(sub(as<int32_t>(x), shift_left<23>(n)));
  const F32 s = divide(sub(m, splat(1.0F)), add(m, splat(1.0F)));
  const F32 s2 = mul(s, s);
  F32 p = multiply_add(splat(2.0F / 7), s2, splat(2.0F / 5));
  p = multiply_add(p, s2, splat(2.0F / 3));
  p = multiply_add(p, s2, splat(2.0F));
  return multiply_add(to_float(n), splat(0.693147181F), mul(p, s));
}

/// Writes `map(x, a, b)` for each x, where a and b are its two operands. It may work in place.
template <bool PerColumn, bool Blocks, class Map>
POOLPACK_INLINE void map_lines(const Lines& job, const float* a, const float* b, Map map) {
  const size_t length = job.length;
  for_each_line<float, float>(job, [&](size_t line, const float* input, float* output) {
    const F32 line_a = splat(PerColumn ? 0 : a[line]);
    const F32 line_b = splat(PerColumn ? 0 : b[line]);
    for_each_stretch<float, Blocks>(length, Tail::exact, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) {
        POOLPACK_INLINED stretch.put(
            output, v,
            map(stretch.get(input, v), PerColumn ? stretch.get(a, v) : line_a,
                PerColumn ? stretch.get(b, v) : line_b));
      }
    });
  });
}

template <bool Blocks, class Map>
POOLPACK_INLINE void map_lines(const Lines& job, Broadcast a, const float* b, Map map) {
  if (a.per_column)
    map_lines<true, false>(job, a.values, b, map);
  else
    map_lines<false, Blocks>(job, a.values, b, map);
}

POOLPACK_KERNEL void exponentiate(const Lines& job, Broadcast maxima) {
  map_lines<true>(job, maxima, maxima.values,
                  [](F32 x, F32 maximum, F32) { return exp_of_nonpositive(sub(x, maximum)); });
}

/// A product that would be subnormal becomes 0, since some processors take 100 cycles over it.
POOLPACK_KERNEL void scale(const Lines& job, Broadcast factors) {
  map_lines<true>(job, factors, factors.values, [](F32 x, F32 factor, F32) {
    // The least normal float over the factor, or up to an eighth more.
    const I32 least = sub(splat(FloatBits<float>::one + (1 << 23)), as<int32_t>(factor));
    return mul(select(greater(least, as<int32_t>(x)), splat(0.0F), x), factor);
  });
}

POOLPACK_KERNEL void shift(const Lines& job, Broadcast maxima, const float* logarithms) {
  map_lines<false>(job, maxima, logarithms, [](F32 x, F32 maximum, F32 logarithm) {
    return sub(sub(x, maximum), logarithm);
  });
}

POOLPACK_KERNEL void temper(const Lines& job, Broadcast maxima, float factor) {
  const F32 half = splat(0.5F);
  const F32 doubled = splat(2 * factor);
  map_lines<false>(job, maxima, maxima.values, [=](F32 x, F32 maximum, F32) {
    return mul(sub(mul(x, half), mul(maximum, half)), doubled);
  });
}

POOLPACK_KERNEL void normalisers(float* sums, const float* maxima, size_t count, bool logarithm) {
  map_lines<true, false>(
      {sums, 0, sums, 0, count, 1}, maxima, maxima, [&](F32 sum, F32 maximum, F32) {
        const I32 size = bit_and(as<int32_t>(maximum), splat(FloatBits<float>::magnitude));
        return select(greater(splat(FloatBits<float>::infinity), size),
                      logarithm ? log_of_at_least_one(sum) : divide(splat(1.0F), sum),
                      splat_bits<float>(FloatBits<float>::quiet_nan));
      });
}

}  // namespace poolpack::POOLPACK_ISA
