// Averages of 2x2 blocks of RGBA that weight colours by their alpha, in one pass.
#pragma once

#include "kernels/alpha/alpha.hpp"
#include "kernels/squares/halve.hpp"

namespace poolpack::POOLPACK_ISA {

POOLPACK_KERNEL bool halve_with_alpha(const Squares& job) {
  const U16 twos = held(splat<uint16_t>(0x0202));
  const I16 ones = held(splat<int16_t>(1));
  const I16 low_bytes = held(splat<int16_t>(0xFF));
  const F32 rounder = float_rounder();
  const F32 tie_breaker = held(splat(WordDivisor::tie_breaker));
  const auto high = [](I16 x) { return as<int16_t>(shift_right<8>(as<uint16_t>(x))); };

  halve_with<uint32_t>(job, [&](const U32(&above)[2], const U32(&below)[2]) {
    const U32 common = bit_and(bit_and(above[0], above[1]), bit_and(below[0], below[1]));
    if (lane_bits(equal(shift_right<24>(as<int32_t>(common)), splat(-1))) == all_lanes<int32_t>)
      return average_of_four(above, below, twos);

    // Each lane of 32 bits has a channel of two neighbours.
    I32 red = splat(0);
    I32 green = red;
    I32 blue = red;
    I16 alphas = splat<int16_t>(0);
    POOLPACK_UNROLL(row, 2) {
      const U32(&pixels)[2] = row == 0 ? above : below;
      const I16 red_green = evens(as<int16_t>(pixels[0]), as<int16_t>(pixels[1]));
      const I16 blue_alpha = odds(as<int16_t>(pixels[0]), as<int16_t>(pixels[1]));
      const I16 alpha = high(blue_alpha);
      red = add(red, multiply_pairs(bit_and(red_green, low_bytes), alpha));
      green = add(green, multiply_pairs(high(red_green), alpha));
      blue = add(blue, multiply_pairs(bit_and(blue_alpha, low_bytes), alpha));
      alphas = add(alphas, alpha);
    }
    const I32 weight = multiply_pairs(alphas, ones);
    const I32 one = shift_right<16>(as<int32_t>(ones));
    // Where all are transparent, the sums of the colours are 0 too.
    const WordDivisor divisor{weight, rounder, divide(tie_breaker, to_float(max(weight, one)))};
    const I32 alpha = shift_right<2>(add(weight, add(one, one)));
    return as<uint32_t>(
        pack_pixels(divisor.estimate(red), divisor.estimate(green), divisor.estimate(blue), alpha));
  });
  return true;
}

}  // namespace poolpack::POOLPACK_ISA
