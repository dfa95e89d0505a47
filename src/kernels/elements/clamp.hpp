#pragma once

#include "kernels/common/best.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T>
POOLPACK_KERNEL void clamp(const Lines& given, uint64_t low_bits, uint64_t high_bits) {
  using Lane = Bits<T>;
  const size_t length = given.length;
  const Lines job{given.output, given.output_step, given.output, given.output_step,
                  length,       given.count};
  const auto low = splat(static_cast<Lane>(low_bits));
  const auto high = splat(static_cast<Lane>(high_bits));

  const auto clamped = [&](Vec<Lane> x) {
    if constexpr (is_float<T>) {
      // Flipping a negative float's magnitude makes the bits order as the numbers do, -0 below +0.
      const auto magnitude = splat(FloatBits<T>::magnitude);
      const auto flip = [&](Vec<Lane> v) { return bit_xor(v, bit_and(sign_fill(v), magnitude)); };
      const auto nan = greater(bit_and(x, magnitude), splat(FloatBits<T>::infinity));
      return select(nan, x, flip(min(max(flip(x), flip(low)), flip(high))));
    } else {
      return min(max(x, low), high);
    }
  };
  for_each_line<Lane, Lane>(job, [&](size_t, const Lane*, Lane* row) {
    for_each_stretch<Lane, false>(length, Tail::overlap, [&](auto stretch) {
      stretch.put(row, 0, clamped(stretch.get(row, 0)));
    });
  });
}

}  // namespace poolpack::POOLPACK_ISA
