// From 32-bit sums and indices to the elements that users get.
#pragma once

#include "kernels/sum.hpp"

namespace poolpack::POOLPACK_ISA {

/// Writes `finish(x)` for each x, as a T. Halves come from floats.
template <class T, bool Blocks = false, class Finish>
POOLPACK_INLINE void finish_lines(const Lines& job, Finish finish) {
  const size_t length = job.length;
  for_each_line<Sum<T>, Stored<T>>(job, [&](size_t, const Sum<T>* input, Stored<T>* output) {
    for_each_stretch<Sum<T>, Blocks>(length, Tail::overlap, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) {
        const auto result = finish(stretch.get(input, v));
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
  const F32 reciprocal = splat(static_cast<float>(1.0 / divisor));
  if constexpr (is_float<T>) {
    // x - x is all zero bits, unless x is NaN or infinite.
    F32 residue = splat(0.0F);
    finish_lines<T, is<T, float>>(job, [&](F32 sum) {
      residue = bit_or(residue, sub(sum, sum));
      return mul(sum, reciprocal);
    });
    return !any_nan(residue);
  } else {
    // A float estimate, biased to be right or one too low, then corrected by the exact remainder.
    const F32 rounder = splat(0x1.8p23F);
    const I32 count = splat(divisor);
    const I32 under_half = splat((divisor - 1) / 2);
    finish_lines<T>(job, [&](I32 sum) {
      const I32 sign = std::is_signed_v<T> ? sign_fill(sum) : splat(0);
      const I32 size = sub(bit_xor(sum, sign), sign);
      const F32 estimate = multiply_add(to_float(size), reciprocal, splat(-0.25F));
      const I32 low = sub(as<int32_t>(add(estimate, rounder)), as<int32_t>(rounder));
      const I32 remainder = sub(size, mul(low, count));
      const I32 rounded = sub(low, sign_fill(sub(under_half, remainder)));
      return sub(bit_xor(rounded, sign), sign);
    });
    return true;
  }
}

template <class T>
POOLPACK_KERNEL void root(const Lines& job) {
  finish_lines<T>(job, [](F32 sum) { return square_root(sum); });
}

POOLPACK_KERNEL void to_bytes(const Lines& job) {
  finish_lines<uint8_t>(job, [](I32 index) { return index; });
}

}  // namespace poolpack::POOLPACK_ISA
