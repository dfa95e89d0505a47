// From 32-bit sums and indices to the elements that users get.
#pragma once

#include "kernels/sum.hpp"

namespace poolpack::POOLPACK_ISA {

/// Writes `finish(x)` for each 32-bit x, as a T. Halves come from floats.
template <class T, bool Blocks = false, class Finish>
POOLPACK_INLINE void finish_lines(const Lines& job, Finish finish) {
  const size_t length = job.length;
  for_each_line<int32_t, Stored<T>>(job, [&](size_t, const int32_t* input, Stored<T>* output) {
    for_each_stretch<int32_t, Blocks>(length, Tail::overlap, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) {
        const Vec result = finish(stretch.get(input, v));
        if constexpr (is<T, Half>)
          stretch.put(output, v, float_to_half(result));
        else
          stretch.put_narrowed(output, v, result);
      }
    });
  });
}

template <class T>
POOLPACK_KERNEL bool average(const Lines& job, int32_t divisor) {
  const Vec reciprocal = splat(static_cast<float>(1.0 / divisor));
  if constexpr (is_float<T>) {
    // x - x is all zero bits, unless x is NaN or infinite.
    Vec residue = splat(0);
    finish_lines<T, is<T, float>>(job, [&](Vec sum) {
      residue = bit_or(residue, sub<float>(sum, sum));
      return mul<float>(sum, reciprocal);
    });
    return !any_nan(residue);
  } else {
    // A float estimate, biased to be right or one too low, then corrected by the exact remainder.
    const Vec rounder = splat(0x1.8p23F);
    const Vec count = splat(divisor);
    const Vec under_half = splat((divisor - 1) / 2);
    finish_lines<T>(job, [&](Vec sum) {
      const Vec sign = std::is_signed_v<T> ? shift_right<int32_t, 31>(sum) : splat(0);
      const Vec size = sub<int32_t>(bit_xor(sum, sign), sign);
      const Vec estimate = multiply_add(to_float(size), reciprocal, splat(-0.25F));
      const Vec low = sub<int32_t>(add<float>(estimate, rounder), rounder);
      const Vec remainder = sub<int32_t>(size, mul<int32_t>(low, count));
      const Vec rounded =
          sub<int32_t>(low, shift_right<int32_t, 31>(sub<int32_t>(under_half, remainder)));
      return sub<int32_t>(bit_xor(rounded, sign), sign);
    });
    return true;
  }
}

template <class T>
POOLPACK_KERNEL void root(const Lines& job) {
  finish_lines<T>(job, [](Vec sum) { return square_root(sum); });
}

POOLPACK_KERNEL void to_bytes(const Lines& job) {
  finish_lines<uint8_t>(job, [](Vec index) { return index; });
}

}  // namespace poolpack::POOLPACK_ISA
