// What is done to elements before their moments are taken.
#pragma once

#include "configs/spread_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T>
POOLPACK_KERNEL void mark_gaps(const Lines& job, T ignored) {
  const size_t length = job.length;
  const Vec<T> no_data = splat(ignored);
  const Vec<T> infinity = held(splat_bits<T>(FloatBits<T>::infinity));
  const Vec<T> nan = held(splat_bits<T>(FloatBits<T>::quiet_nan));
  for_each_line<T, T>(job, [&](size_t, const T* input, T* output) {
    for_each_stretch<T>(length, Tail::exact, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) {
        const Vec<T> x = stretch.get(input, v);
        // Any bits beside a quiet NaN's are one too.
        stretch.put(output, v,
                    bit_or(min(infinity, x), select(equal(x, no_data), nan, splat(T{0}))));
      }
    });
  });
}

/// Between these, no difference of elements has a square that underflows, and no 2^31 of those
/// times their count overflow.
inline constexpr double least_plain_magnitude = 0x1p-300;
inline constexpr double most_plain_magnitude = 0x1p470;

template <class T>
POOLPACK_KERNEL detail::Extremity extremity(const T* elements, size_t count) {
  const Vec<T> magnitude = held(splat_bits<T>(FloatBits<T>::magnitude));
  const Vec<Bits<T>> one = held(splat(Bits<T>{1}));
  Vec<T> most[block_vectors];
  Vec<T> least[block_vectors];
  POOLPACK_UNROLL(v, block_vectors) most[v] = least[v] = splat(T{1});
  for_each_stretch<T>(count, Tail::overlap, [&]<class S>(S stretch) {
    POOLPACK_UNROLL(v, S::vectors) {
      const Vec<T> size = bit_and(stretch.get(elements, v), magnitude);
      most[v] = max(most[v], size);
      // The bits before a zero's are a NaN's, which never wins.
      least[v] = min(least[v], as<T>(sub(as<Bits<T>>(size), one)));
    }
  });
  POOLPACK_UNROLL(v, block_vectors) {
    most[0] = max(most[0], most[v]);
    least[0] = min(least[0], least[v]);
  }
  return {lane_bits(greater(most[0], splat(most_plain_magnitude))) != 0,
          lane_bits(greater(splat(least_plain_magnitude), least[0])) != 0};
}

}  // namespace poolpack::POOLPACK_ISA
