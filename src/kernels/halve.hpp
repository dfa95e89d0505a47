// Averages of 2x2 blocks of narrow pixels, as for the next level of a pyramid.
#pragma once

#include "configs/conveyor_kernels.hpp"
#include "kernels/slide_lanes.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Planes;

/// The even and the odd bytes are summed apart, in the 16-bit lanes that they share.
inline U8 average_of_four(const U8 (&x)[4], AverageLanes& /*way*/) {
  U16 both = splat<uint16_t>(0x0202);
  U16 odd = splat<uint16_t>(2);
  POOLPACK_UNROLL(t, 4) {
    both = add(both, as<uint16_t>(x[t]));
    odd = add(odd, shift_right<8>(as<uint16_t>(x[t])));
  }
  const U16 even = sub(both, shift_left<8>(odd));
  return as<uint8_t>(bit_or(shift_right<2>(even), shift_left<8>(shift_right<2>(odd))));
}

inline F32 average_of_four(const F32 (&x)[4], AverageLanes& way) {
  const F32 sum = sum_of_all<4>(x);
  way.watch_results({sum});
  return mul(sum, splat(0.25F));
}

template <class T, class Pixel>
POOLPACK_KERNEL bool halve_pixels(const Planes& given) {
  const Planes job = given;  // A copy, which stores cannot alias.
  const size_t last = job.outputs - lanes<Pixel>;
  POOLPACK_ASSERT(job.outputs >= lanes<Pixel> && job.channels * sizeof(T) == sizeof(Pixel));
  AverageLanes way;
  for (size_t plane = 0; plane < job.count; ++plane) {
    for (size_t line = 0; line < job.lines; ++line) {
      const Pixel* rows[2];
      POOLPACK_UNROLL(t, 2)
        rows[t] = advance<Pixel>(job.input, plane * job.input_step + job.rows[2 * line + t]);
      auto* const output =
          advance<Pixel>(job.output, plane * job.output_step + line * job.line_step);
      for (size_t at = 0;; at = lesser(at + lanes<Pixel>, last)) {
        Vec<T> x[4];
        POOLPACK_UNROLL(t, 2) {
          const Pixel* const from = rows[t] + 2 * at;
          x[2 * t] = as<T>(evens(load(from), load(from + lanes<Pixel>)));
          x[2 * t + 1] = as<T>(odds(load(from), load(from + lanes<Pixel>)));
        }
        store(output + at, as<Pixel>(average_of_four(x, way)));
        if (at == last) break;
      }
    }
  }
  return way.exact();
}

template <class T>
static bool halve(const Planes& job) {
  if constexpr (sizeof(T) == 1) {
    if (job.channels == 1) return halve_pixels<T, T>(job);
  }
  return halve_pixels<T, uint32_t>(job);
}

}  // namespace poolpack::POOLPACK_ISA
