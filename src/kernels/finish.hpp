// From 32-bit sums and indices to the elements that users get.
#pragma once

#include "kernels/sum.hpp"

namespace poolpack::POOLPACK_ISA {

/// Writes `finish(x)` for each x, as a T. Halves come from floats.
template <class T, class Finish>
POOLPACK_INLINE void finish_lines(const Lines& job, Finish finish) {
  const size_t length = job.length;
  for_each_line<Sum<T>, Stored<T>>(job, [&](size_t, const Sum<T>* input, Stored<T>* output) {
    for_each_stretch<Sum<T>, false>(length, Tail::overlap, [&]<class S>(S stretch) {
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
POOLPACK_KERNEL void root(const Lines& job) {
  finish_lines<T>(job, [](F32 sum) { return square_root(sum); });
}

POOLPACK_KERNEL void to_halves(const Lines& job) {
  finish_lines<Half>(job, [](F32 x) { return x; });
}

POOLPACK_KERNEL void to_bytes(const Lines& job) {
  finish_lines<uint8_t>(job, [](I32 index) { return index; });
}

}  // namespace poolpack::POOLPACK_ISA
