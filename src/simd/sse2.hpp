// SSE2. simd.hpp states what each primitive does.
#pragma once

#include <emmintrin.h>

#include "simd/common.hpp"

namespace poolpack::sse2 {

using Vec = __m128i;
inline constexpr size_t vector_bytes = 16;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);
inline constexpr bool exact_float_compares = true;

inline __m128 floats(Vec v) { return _mm_castsi128_ps(v); }
inline Vec untyped(__m128 v) { return _mm_castps_si128(v); }

template <class T>
inline Vec splat(T value) {
  if constexpr (is<T, float>)
    return untyped(_mm_set1_ps(value));
  else if constexpr (sizeof(T) == 4)
    return _mm_set1_epi32(static_cast<int32_t>(value));
  else if constexpr (sizeof(T) == 2)
    return _mm_set1_epi16(static_cast<int16_t>(value));
  else
    return _mm_set1_epi8(static_cast<char>(value));
}
template <class T>
inline T first(Vec v) {
  if constexpr (is<T, float>)
    return _mm_cvtss_f32(floats(v));
  else
    return static_cast<T>(_mm_cvtsi128_si32(v));
}

template <class T>
inline Vec load(const void* from) {
  return _mm_loadu_si128(static_cast<const Vec*>(from));
}
template <class T>
inline void store(void* to, Vec v) {
  _mm_storeu_si128(static_cast<Vec*>(to), v);
}
template <class T>
inline Vec load_partial(const void* from, size_t count) {
  const Words words = read_words<T>(from, count * sizeof(T));
  return _mm_set_epi64x(static_cast<int64_t>(words.high), static_cast<int64_t>(words.low));
}
template <class T>
inline void store_partial(void* to, Vec v, size_t count) {
  write_words<T>(to, read<Words>(&v), count * sizeof(T));
}
template <class T>
inline Vec load_low(const void* from) {
  if constexpr (sizeof(T) == 2)
    return _mm_set_epi64x(0, read<int64_t>(from));
  else
    return _mm_cvtsi32_si128(read<int32_t>(from));
}
template <class T>
inline void store_low(void* to, Vec v) {
  std::memcpy(to, &v, 4 * sizeof(T));
}

inline Vec bit_and(Vec a, Vec b) { return _mm_and_si128(a, b); }
inline Vec bit_or(Vec a, Vec b) { return _mm_or_si128(a, b); }
inline Vec bit_xor(Vec a, Vec b) { return _mm_xor_si128(a, b); }
template <int Bits>
inline Vec shift_left(Vec v) {
  return _mm_slli_epi32(v, Bits);
}
template <class T, int Bits>
inline Vec shift_right(Vec v) {
  if constexpr (is<T, int16_t>)
    return _mm_srai_epi16(v, Bits);
  else if constexpr (is<T, int32_t>)
    return _mm_srai_epi32(v, Bits);
  else
    return _mm_srli_epi32(v, Bits);
}

template <class T>
inline Vec add(Vec a, Vec b) {
  return is<T, float> ? untyped(_mm_add_ps(floats(a), floats(b))) : _mm_add_epi32(a, b);
}
template <class T>
inline Vec sub(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm_sub_ps(floats(a), floats(b)));
  else
    return sizeof(T) == 2 ? _mm_sub_epi16(a, b) : _mm_sub_epi32(a, b);
}
template <class T>
inline Vec mul(Vec a, Vec b) {
  if constexpr (is<T, float>) {
    return untyped(_mm_mul_ps(floats(a), floats(b)));
  } else {
    const Vec even = _mm_mul_epu32(a, b);
    const Vec odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 0x08), _mm_shuffle_epi32(odd, 0x08));
  }
}
inline Vec multiply_add(Vec a, Vec b, Vec c) { return add<float>(mul<float>(a, b), c); }
inline Vec divide(Vec a, Vec b) { return untyped(_mm_div_ps(floats(a), floats(b))); }
inline Vec square_root(Vec v) { return untyped(_mm_sqrt_ps(floats(v))); }
inline Vec to_float(Vec v) { return untyped(_mm_cvtepi32_ps(v)); }
// A lane of all ones is itself a NaN.
inline Vec nan_witness(Vec a, Vec b) { return untyped(_mm_cmpunord_ps(floats(a), floats(b))); }
inline void add_to_totals(double* totals, Vec v) {
  const __m128 high = _mm_movehl_ps(floats(v), floats(v));
  _mm_storeu_pd(totals, _mm_add_pd(_mm_loadu_pd(totals), _mm_cvtps_pd(floats(v))));
  _mm_storeu_pd(totals + 2, _mm_add_pd(_mm_loadu_pd(totals + 2), _mm_cvtps_pd(high)));
}

template <class T>
inline Vec greater(Vec a, Vec b) {
  if constexpr (is<T, float>) {
    return untyped(_mm_cmpgt_ps(floats(a), floats(b)));
  } else if constexpr (std::is_unsigned_v<T>) {
    const Vec sign = splat(static_cast<T>(T{1} << (8 * sizeof(T) - 1)));
    return greater<std::make_signed_t<T>>(bit_xor(a, sign), bit_xor(b, sign));
  } else if constexpr (sizeof(T) == 4) {
    return _mm_cmpgt_epi32(a, b);
  } else {
    return sizeof(T) == 2 ? _mm_cmpgt_epi16(a, b) : _mm_cmpgt_epi8(a, b);
  }
}
template <class T>
inline Vec equal(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm_cmpeq_ps(floats(a), floats(b)));
  else if constexpr (sizeof(T) == 4)
    return _mm_cmpeq_epi32(a, b);
  else
    return sizeof(T) == 2 ? _mm_cmpeq_epi16(a, b) : _mm_cmpeq_epi8(a, b);
}
template <class T>
inline Vec select(Vec mask, Vec a, Vec b) {
  return _mm_or_si128(_mm_and_si128(mask, a), _mm_andnot_si128(mask, b));
}
inline Vec both(Vec a, Vec b) { return _mm_and_si128(a, b); }
template <class T>
inline uint64_t lane_bits(Vec mask) {
  if constexpr (sizeof(T) == 4)
    return static_cast<uint32_t>(_mm_movemask_ps(floats(mask)));
  else if constexpr (sizeof(T) == 2)
    return lane_bits<int8_t>(_mm_packs_epi16(mask, _mm_setzero_si128()));
  else
    return static_cast<uint32_t>(_mm_movemask_epi8(mask));
}
template <class T>
inline Vec max(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm_max_ps(floats(b), floats(a)));
  else if constexpr (is<T, int16_t>)
    return _mm_max_epi16(a, b);
  else if constexpr (is<T, uint16_t>)
    return _mm_add_epi16(a, _mm_subs_epu16(b, a));
  else if constexpr (is<T, uint8_t>)
    return _mm_max_epu8(a, b);
  else
    return select<T>(greater<T>(b, a), b, a);
}
template <class T>
inline Vec min(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm_min_ps(floats(b), floats(a)));
  else if constexpr (is<T, int16_t>)
    return _mm_min_epi16(a, b);
  else if constexpr (is<T, uint16_t>)
    return _mm_sub_epi16(a, _mm_subs_epu16(a, b));
  else if constexpr (is<T, uint8_t>)
    return _mm_min_epu8(a, b);
  else
    return select<T>(greater<T>(a, b), b, a);
}

template <class T>
inline Vec widen(Vec v) {
  const Vec words = sizeof(T) == 2 ? v : _mm_unpacklo_epi8(v, v);
  using Wide = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>;
  return shift_right<Wide, 32 - 8 * sizeof(T)>(_mm_unpacklo_epi16(words, words));
}
template <class T>
inline Vec narrow(Vec v) {
  const Vec words = _mm_packs_epi32(v, v);
  if constexpr (is<T, int16_t>)
    return words;
  else
    return is<T, int8_t> ? _mm_packs_epi16(words, words) : _mm_packus_epi16(words, words);
}
template <size_t Bytes>
inline Vec upper(Vec v) {
  return _mm_srli_si128(v, Bytes);
}
template <class T>
inline Vec evens(Vec a, Vec b) {
  if constexpr (sizeof(T) == 8) {
    return _mm_unpacklo_epi64(a, b);
  } else if constexpr (sizeof(T) == 4) {
    return untyped(_mm_shuffle_ps(floats(a), floats(b), 0x88));
  } else if constexpr (sizeof(T) == 2) {
    const Vec keep_even = _mm_set1_epi32(1);
    return _mm_packs_epi32(_mm_madd_epi16(a, keep_even), _mm_madd_epi16(b, keep_even));
  } else {
    const Vec keep_even = _mm_set1_epi16(0xFF);
    return _mm_packus_epi16(bit_and(a, keep_even), bit_and(b, keep_even));
  }
}
inline Vec odds(Vec a, Vec b) { return untyped(_mm_shuffle_ps(floats(a), floats(b), 0xDD)); }
template <int Lanes>
inline Vec shifted(Vec a, Vec b) {
  const __m128 middle = _mm_shuffle_ps(floats(a), floats(b), 0x4E);
  if constexpr (Lanes == 2)
    return untyped(middle);
  else if constexpr (Lanes == 1)
    return untyped(_mm_shuffle_ps(floats(a), middle, 0x99));
  else
    return untyped(_mm_shuffle_ps(middle, floats(b), 0x99));
}
inline Vec load_quads(const std::byte* from, size_t /*step*/) { return load<float>(from); }
template <int Half>
inline Vec zip(Vec a, Vec b) {
  return Half == 0 ? _mm_unpacklo_epi32(a, b) : _mm_unpackhi_epi32(a, b);
}
inline Vec gather(const float* from, const int32_t* indices) {
  return untyped(
      _mm_setr_ps(from[indices[0]], from[indices[1]], from[indices[2]], from[indices[3]]));
}

}  // namespace poolpack::sse2
