// Averages of 2x2 blocks of grey or RGBA bytes, as for the next level of a pyramid.
#pragma once

#include "kernels/squares/walk.hpp"

namespace poolpack::POOLPACK_ISA {

/// The even and the odd bytes are summed apart, in the 16-bit lanes that they share.
template <class Pixel>
inline Vec<Pixel> average_of_four(const Vec<Pixel> (&above)[2], const Vec<Pixel> (&below)[2],
                                  U16 twos) {
  const Vec<Pixel> x[] = {evens(above[0], above[1]), odds(above[0], above[1]),
                          evens(below[0], below[1]), odds(below[0], below[1])};
  U16 both = twos;
  U16 odd = shift_right<8>(twos);
  POOLPACK_UNROLL(t, 4) {
    both = add(both, as<uint16_t>(x[t]));
    odd = add(odd, shift_right<8>(as<uint16_t>(x[t])));
  }
  const U16 even = sub(both, shift_left<8>(odd));
  return as<Pixel>(bit_or(shift_right<2>(even), shift_left<8>(shift_right<2>(odd))));
}

/// Writes `make(above, below)` of two vectors from each of two rows.
template <class Pixel, class Make>
POOLPACK_INLINE void halve_with(const Squares job, Make make) {
  POOLPACK_ASSERT(job.output.columns >= lanes<Pixel> && job.channels == sizeof(Pixel));
  const size_t last = job.output.columns - lanes<Pixel>;
  for (size_t plane = 0; plane != job.planes; ++plane) {
    for (size_t y = 0; y != job.output.rows; ++y) {
      const Pixel* rows[2];
      POOLPACK_UNROLL(t, 2) {
        rows[t] = advance<Pixel>(job.input.data,
                                 plane * job.input.plane_step + (2 * y + t) * job.input.row_step);
      }
      auto* const line =
          advance<Pixel>(job.output.data, plane * job.output.plane_step + y * job.output.row_step);
      for (size_t at = 0;; at = lesser(at + lanes<Pixel>, last)) {
        Vec<Pixel> x[2][2];
        POOLPACK_UNROLL(t, 2) {
          const Pixel* const from = rows[t] + 2 * at;
          POOLPACK_UNROLL(v, 2) x[t][v] = load(from + v * lanes<Pixel>);
          prefetch_after(from);
        }
        POOLPACK_INLINED store(line + at, make(x[0], x[1]));
        if (at == last) break;
      }
    }
  }
}

[[maybe_unused]] POOLPACK_KERNEL bool halve(const Squares& job) {
  const auto average = [twos = held(splat<uint16_t>(0x0202))](const auto& above,
                                                              const auto& below) {
    return average_of_four(above, below, twos);
  };
  if (job.channels == 1)
    halve_with<uint8_t>(job, average);
  else
    halve_with<uint32_t>(job, average);
  return true;
}

}  // namespace poolpack::POOLPACK_ISA
