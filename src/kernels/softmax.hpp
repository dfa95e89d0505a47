// The element-wise steps of softmax. Its maxima and sums come from the folding kernels.
#pragma once

#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Broadcast;

/// exp(x) for x <= 0, within 3e-7 relative. Exactly 1 at 0, and exactly 0 below -87.7.
inline Vec exp_of_nonpositive(Vec x) {
  x = max<float>(splat(-88.0F), x);
  // Adding this rounds x / ln 2 to an integer n, and leaves the exponent field of 2^n in the low
  // bits. At the clamp that field is 0, and so is the result.
  const Vec rounder = splat(0x1.8p23F + 127);
  const Vec biased = multiply_add(x, splat(1.44269504F), rounder);
  const Vec n = sub<float>(biased, rounder);
  // ln 2 in two parts, the first so short that its product with n is exact.
  const Vec r = multiply_add(n, splat(2.12194440e-4F), multiply_add(n, splat(-0.693359375F), x));
  // A minimax fit on |r| <= ln 2 / 2.
  Vec p = multiply_add(splat(0.00829031505F), r, splat(0.0418979824F));
  p = multiply_add(p, r, splat(0.166676372F));
  p = multiply_add(p, r, splat(0.499991506F));
  p = multiply_add(p, r, splat(0.999999702F));
  return mul<float>(multiply_add(p, r, splat(1.0F)), shift_left<23>(biased));
}

/// ln x for finite x >= 1, within 2e-7 plus a rounding. Exactly 0 at 1.
inline Vec log_of_at_least_one(Vec x) {
  // x = 2^n m with m within a factor of sqrt 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)).
  const Vec n = shift_right<int32_t, 23>(sub<int32_t>(x, splat(0.70710678F)));
  const Vec m = sub<int32_t>(x, shift_left<23>(n));
  const Vec s = divide(sub<float>(m, splat(1.0F)), add<float>(m, splat(1.0F)));
  const Vec s2 = mul<float>(s, s);
  Vec p = multiply_add(splat(2.0F / 7), s2, splat(2.0F / 5));
  p = multiply_add(p, s2, splat(2.0F / 3));
  p = multiply_add(p, s2, splat(2.0F));
  return multiply_add(to_float(n), splat(0.693147181F), mul<float>(p, s));
}

/// Writes `map(x, a, b)` for each x, where a and b are its two operands. It may work in place.
template <bool PerColumn, bool Blocks, class Map>
POOLPACK_INLINE void map_lines(const Lines& job, const float* a, const float* b, Map map) {
  const size_t length = job.length;
  for_each_line<float, float>(job, [&](size_t line, const float* input, float* output) {
    const Vec line_a = splat(PerColumn ? 0 : a[line]);
    const Vec line_b = splat(PerColumn ? 0 : b[line]);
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
  map_lines<true>(job, maxima, maxima.values, [](Vec x, Vec maximum, Vec) {
    return exp_of_nonpositive(sub<float>(x, maximum));
  });
}

POOLPACK_KERNEL void scale(const Lines& job, Broadcast factors) {
  map_lines<true>(job, factors, factors.values,
                  [](Vec x, Vec factor, Vec) { return mul<float>(x, factor); });
}

POOLPACK_KERNEL void shift(const Lines& job, Broadcast maxima, const float* logarithms) {
  map_lines<false>(job, maxima, logarithms, [](Vec x, Vec maximum, Vec logarithm) {
    return sub<float>(sub<float>(x, maximum), logarithm);
  });
}

POOLPACK_KERNEL void normalisers(float* sums, const float* maxima, size_t count, bool logarithm) {
  map_lines<true, false>(
      {sums, 0, sums, 0, count, 1}, maxima, maxima, [&](Vec sum, Vec maximum, Vec) {
        const Vec size = bit_and(maximum, splat(FloatBits<float>::magnitude));
        return select<int32_t>(greater<int32_t>(splat(FloatBits<float>::infinity), size),
                               logarithm ? log_of_at_least_one(sum) : divide(splat(1.0F), sum),
                               splat(FloatBits<float>::quiet_nan));
      });
}

}  // namespace poolpack::POOLPACK_ISA
