// Elements as signed integer keys that order as they do: floats where there is no float maximum to
// use, and uint64_t, which no set below AVX-512 compares.
#pragma once

#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// Flipping a negative float's magnitude leads both ways. NaNs become `for_nan`.
template <class T, bool ToKeys>
POOLPACK_KERNEL void flip_negatives(const Lines& job, Bits<T> for_nan) {
  using Word = Bits<T>;
  const size_t length = job.length;
  const auto magnitude = held(splat(FloatBits<T>::magnitude));
  const auto infinity = held(splat(FloatBits<T>::infinity));
  const auto substitute = splat(for_nan);
  for_each_line<Word, Word>(job, [&](size_t, const Word* input, Word* output) {
    for_each_stretch<Word>(length, Tail::exact, [&]<class Part>(Part stretch) {
      POOLPACK_UNROLL(v, Part::vectors) {
        const auto x = stretch.get(input, v);
        const auto flipped = bit_xor(x, bit_and(sign_fill(x), magnitude));
        const auto is_nan = greater(bit_and(ToKeys ? x : flipped, magnitude), infinity);
        stretch.put(output, v, select(is_nan, substitute, flipped));
      }
    });
  });
}

template <class Word>
POOLPACK_KERNEL void flip_top_bits(const Lines& job) {
  const auto top = held(splat(top_bit<Word>));
  const size_t length = job.length;
  for_each_line<Word, Word>(job, [&](size_t, const Word* input, Word* output) {
    for_each_stretch<Word>(length, Tail::exact, [&]<class Part>(Part stretch) {
      POOLPACK_UNROLL(v, Part::vectors) stretch.put(output, v, bit_xor(stretch.get(input, v), top));
    });
  });
}

template <class T>
static void to_keys(const Lines& job, [[maybe_unused]] Order order) {
  if constexpr (is_float<T>)
    flip_negatives<T, true>(job,
                            order == Order::max ? FloatBits<T>::magnitude : FloatBits<T>::sign);
  else
    flip_top_bits<Signed<T>>(job);
}

template <class T>
static void from_keys(const Lines& job) {
  if constexpr (is_float<T>)
    flip_negatives<T, false>(job, FloatBits<T>::quiet_nan);
  else
    flip_top_bits<Signed<T>>(job);
}

}  // namespace poolpack::POOLPACK_ISA
