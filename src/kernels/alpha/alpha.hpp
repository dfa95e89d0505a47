// Straight alpha, on its way into sums and out of them.
#pragma once

#include "configs/alpha_kernels.hpp"
#include "kernels/windows/quotients.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::rgba_channels;

// Pixels may be less aligned than a word, which loads and stores allow.

POOLPACK_KERNEL bool is_opaque(const Lines& job) {
  const size_t pixels = job.length / rgba_channels;
  const U32 colours = splat(0x00FFFFFFU);
  const U32 white = splat(UINT32_MAX);
  size_t line = 0;
  do {
    const auto* input = advance<uint32_t>(job.input, line * job.input_step);
    U32 common = white;
    for_each_stretch<uint32_t>(pixels, Tail::overlap, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors)
        common = bit_and(common, stretch.padded(stretch.get(input, v), white));
    });
    if (lane_bits(equal(bit_or(common, colours), white)) != all_lanes<uint32_t>) return false;
  } while (++line != job.count);
  return true;
}

POOLPACK_INLINE void store_premultiplied(uint16_t* to, U32 pixels) {
  const U32 alpha = shift_right<24>(pixels);
  // Each pixel's bytes become alpha, alpha, alpha and 1.
  const U32 weights =
      bit_or(bit_or(alpha, shift_left<8>(alpha)), bit_or(shift_left<16>(alpha), splat(1U << 24)));
#ifdef POOLPACK_SIMD_SCALAR
  POOLPACK_UNROLL(c, rgba_channels)
    to[c] = static_cast<uint16_t>((first(pixels) >> 8 * c & 255) * (first(weights) >> 8 * c & 255));
#else
  U16 elements[2];
  U16 factors[2];
  widen_all(as<uint8_t>(pixels), elements);
  widen_all(as<uint8_t>(weights), factors);
  POOLPACK_UNROLL(v, 2) store(to + v * lanes<uint16_t>, mul(elements[v], factors[v]));
#endif
}

POOLPACK_KERNEL void premultiply(const Lines& job) {
  const size_t pixels = job.length / rgba_channels;
  for_each_line<uint8_t, uint16_t>(job, [&](size_t, const uint8_t* input, uint16_t* output) {
    for_each_stretch<uint32_t, false>(pixels, Tail::overlap, [&](auto stretch) {
      store_premultiplied(output + rgba_channels * stretch.start,
                          stretch.get(advance<uint32_t>(input, 0), 0));
    });
  });
}

inline I32 pack_pixels(I32 red, I32 green, I32 blue, I32 alpha) {
  return bit_or(bit_or(red, shift_left<8>(green)),
                bit_or(shift_left<16>(blue), shift_left<24>(alpha)));
}

POOLPACK_KERNEL void unpremultiply(const detail::WeightedSums& given) {
  const detail::WeightedSums job = given;
  const I32 factor = splat(job.factor);
  const F32 rounder = float_rounder();
  for_each_stretch<int32_t, false>(job.pixels, Tail::overlap, [&](auto stretch) {
    I32 x[rgba_channels];
    POOLPACK_UNROLL(v, rgba_channels)
      x[v] = load(static_cast<const int32_t*>(job.sums) + rgba_channels * stretch.start +
                  v * lanes<int32_t>);
    const I32 red_blue[] = {evens(x[0], x[1]), evens(x[2], x[3])};
    const I32 green_alpha[] = {odds(x[0], x[1]), odds(x[2], x[3])};
    const I32 weight = odds(green_alpha[0], green_alpha[1]);

    // Where all are transparent, the sums of the colours are 0 too.
    const WordDivisor by_weight{max(weight, splat(1)), rounder};
    const WordDivisor by_count{mul(load(job.counts + stretch.start), factor), rounder};
    const I32 red = by_weight.exact<false>(evens(red_blue[0], red_blue[1]));
    const I32 green = by_weight.exact<false>(evens(green_alpha[0], green_alpha[1]));
    const I32 blue = by_weight.exact<false>(odds(red_blue[0], red_blue[1]));
    const I32 alpha = by_count.exact<false>(weight);
    stretch.put(advance<int32_t>(job.output, 0), 0, pack_pixels(red, green, blue, alpha));
  });
}

}  // namespace poolpack::POOLPACK_ISA
