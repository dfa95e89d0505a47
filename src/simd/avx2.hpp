// AVX2 with FMA and F16C. simd.hpp states what each primitive does.
#pragma once

#include <immintrin.h>

#include "simd/common.hpp"

#define POOLPACK_HAS_BYTE_SHUFFLE
#define POOLPACK_HAS_HALF_CONVERSION
#define POOLPACK_HAS_LANE_PERMUTE

namespace poolpack::avx2 {

using Vec = __m256i;
inline constexpr size_t vector_bytes = 32;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);
inline constexpr bool exact_float_compares = true;

inline __m256 floats(Vec v) { return _mm256_castsi256_ps(v); }
inline Vec untyped(__m256 v) { return _mm256_castps_si256(v); }
inline __m128i low_half(Vec v) { return _mm256_castsi256_si128(v); }
inline __m128i high_half(Vec v) { return _mm256_extracti128_si256(v, 1); }
inline __m128i load_half(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
inline void store_half(void* to, __m128i v) { _mm_storeu_si128(static_cast<__m128i*>(to), v); }

template <class T>
inline Vec splat(T value) {
  if constexpr (is<T, float>)
    return untyped(_mm256_set1_ps(value));
  else if constexpr (sizeof(T) == 4)
    return _mm256_set1_epi32(static_cast<int32_t>(value));
  else if constexpr (sizeof(T) == 2)
    return _mm256_set1_epi16(static_cast<int16_t>(value));
  else
    return _mm256_set1_epi8(static_cast<char>(value));
}
template <class T>
inline T first(Vec v) {
  if constexpr (is<T, float>)
    return _mm256_cvtss_f32(floats(v));
  else
    return static_cast<T>(_mm_cvtsi128_si32(low_half(v)));
}

template <class T>
inline Vec load(const void* from) {
  return _mm256_loadu_si256(static_cast<const Vec*>(from));
}
template <class T>
inline void store(void* to, Vec v) {
  _mm256_storeu_si256(static_cast<Vec*>(to), v);
}
// AVX2's masked moves take only 32-bit lanes, and its masked stores are slow on AMD.
template <class T>
inline Vec load_partial(const void* from, size_t count) {
  const size_t bytes = count * sizeof(T);
  const Words words =
      bytes == 16 ? Words{}
                  : read_words<T>(static_cast<const uint8_t*>(from) + (bytes & 16), bytes & 15);
  const __m128i rest =
      _mm_set_epi64x(static_cast<int64_t>(words.high), static_cast<int64_t>(words.low));
  return bytes < 16 ? _mm256_zextsi128_si256(rest) : _mm256_set_m128i(rest, load_half(from));
}
template <class T>
inline void store_partial(void* to, Vec v, size_t count) {
  const size_t bytes = count * sizeof(T);
  if (bytes >= 16) store_half(to, low_half(v));
  const __m128i rest = bytes < 16 ? low_half(v) : high_half(v);
  write_words<T>(static_cast<uint8_t*>(to) + (bytes & 16), read<Words>(&rest), bytes & 15);
}
template <class T>
inline Vec load_low(const void* from) {
  if constexpr (sizeof(T) == 2)
    return _mm256_castsi128_si256(load_half(from));
  else
    return _mm256_castsi128_si256(_mm_set_epi64x(0, read<int64_t>(from)));
}
template <class T>
inline void store_low(void* to, Vec v) {
  const __m128i low = low_half(v);
  std::memcpy(to, &low, 8 * sizeof(T));
}

inline Vec bit_and(Vec a, Vec b) { return _mm256_and_si256(a, b); }
inline Vec bit_or(Vec a, Vec b) { return _mm256_or_si256(a, b); }
inline Vec bit_xor(Vec a, Vec b) { return _mm256_xor_si256(a, b); }
template <int Bits>
inline Vec shift_left(Vec v) {
  return _mm256_slli_epi32(v, Bits);
}
template <class T, int Bits>
inline Vec shift_right(Vec v) {
  if constexpr (is<T, int16_t>)
    return _mm256_srai_epi16(v, Bits);
  else if constexpr (is<T, int32_t>)
    return _mm256_srai_epi32(v, Bits);
  else
    return _mm256_srli_epi32(v, Bits);
}

template <class T>
inline Vec add(Vec a, Vec b) {
  return is<T, float> ? untyped(_mm256_add_ps(floats(a), floats(b))) : _mm256_add_epi32(a, b);
}
template <class T>
inline Vec sub(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm256_sub_ps(floats(a), floats(b)));
  else
    return sizeof(T) == 2 ? _mm256_sub_epi16(a, b) : _mm256_sub_epi32(a, b);
}
template <class T>
inline Vec mul(Vec a, Vec b) {
  return is<T, float> ? untyped(_mm256_mul_ps(floats(a), floats(b))) : _mm256_mullo_epi32(a, b);
}
inline Vec multiply_add(Vec a, Vec b, Vec c) {
  return untyped(_mm256_fmadd_ps(floats(a), floats(b), floats(c)));
}
inline Vec divide(Vec a, Vec b) { return untyped(_mm256_div_ps(floats(a), floats(b))); }
inline Vec square_root(Vec v) { return untyped(_mm256_sqrt_ps(floats(v))); }
inline Vec to_float(Vec v) { return untyped(_mm256_cvtepi32_ps(v)); }
// An add runs beside the maximum on ports of its own, where a compare would queue behind it.
inline Vec nan_witness(Vec a, Vec b) { return add<float>(a, b); }
inline void add_to_totals(double* totals, Vec v) {
  const __m256d low = _mm256_cvtps_pd(_mm_castsi128_ps(low_half(v)));
  const __m256d high = _mm256_cvtps_pd(_mm_castsi128_ps(high_half(v)));
  _mm256_storeu_pd(totals, _mm256_add_pd(_mm256_loadu_pd(totals), low));
  _mm256_storeu_pd(totals + 4, _mm256_add_pd(_mm256_loadu_pd(totals + 4), high));
}

template <class T>
inline Vec greater(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm256_cmp_ps(floats(a), floats(b), _CMP_GT_OQ));
  else if constexpr (is<T, int32_t>)
    return _mm256_cmpgt_epi32(a, b);
  else if constexpr (is<T, int16_t>)
    return _mm256_cmpgt_epi16(a, b);
  else if constexpr (is<T, int8_t>)
    return _mm256_cmpgt_epi8(a, b);
  else
    return greater<int8_t>(bit_xor(a, splat<uint8_t>(0x80)), bit_xor(b, splat<uint8_t>(0x80)));
}
template <class T>
inline Vec equal(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm256_cmp_ps(floats(a), floats(b), _CMP_EQ_OQ));
  else if constexpr (sizeof(T) == 4)
    return _mm256_cmpeq_epi32(a, b);
  else
    return sizeof(T) == 2 ? _mm256_cmpeq_epi16(a, b) : _mm256_cmpeq_epi8(a, b);
}
template <class T>
inline Vec select(Vec mask, Vec a, Vec b) {
  return _mm256_blendv_epi8(b, a, mask);
}
inline Vec both(Vec a, Vec b) { return _mm256_and_si256(a, b); }
template <class T>
inline uint64_t lane_bits(Vec mask) {
  if constexpr (sizeof(T) == 4)
    return static_cast<uint32_t>(_mm256_movemask_ps(floats(mask)));
  else if constexpr (sizeof(T) == 2)
    return static_cast<uint32_t>(
        _mm_movemask_epi8(_mm_packs_epi16(low_half(mask), high_half(mask))));
  else
    return static_cast<uint32_t>(_mm256_movemask_epi8(mask));
}
template <class T>
inline Vec max(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm256_max_ps(floats(b), floats(a)));
  else if constexpr (sizeof(T) == 4)
    return is<T, int32_t> ? _mm256_max_epi32(a, b) : _mm256_max_epu32(a, b);
  else if constexpr (sizeof(T) == 2)
    return is<T, int16_t> ? _mm256_max_epi16(a, b) : _mm256_max_epu16(a, b);
  else
    return is<T, int8_t> ? _mm256_max_epi8(a, b) : _mm256_max_epu8(a, b);
}
template <class T>
inline Vec min(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm256_min_ps(floats(b), floats(a)));
  else if constexpr (sizeof(T) == 4)
    return is<T, int32_t> ? _mm256_min_epi32(a, b) : _mm256_min_epu32(a, b);
  else if constexpr (sizeof(T) == 2)
    return is<T, int16_t> ? _mm256_min_epi16(a, b) : _mm256_min_epu16(a, b);
  else
    return is<T, int8_t> ? _mm256_min_epi8(a, b) : _mm256_min_epu8(a, b);
}

template <class T>
inline Vec widen(Vec v) {
  if constexpr (is<T, int16_t>)
    return _mm256_cvtepi16_epi32(low_half(v));
  else
    return is<T, int8_t> ? _mm256_cvtepi8_epi32(low_half(v)) : _mm256_cvtepu8_epi32(low_half(v));
}
template <class T>
inline Vec narrow(Vec v) {
  const __m128i words = _mm_packs_epi32(low_half(v), high_half(v));
  if constexpr (is<T, int16_t>)
    return _mm256_castsi128_si256(words);
  else if constexpr (is<T, int8_t>)
    return _mm256_castsi128_si256(_mm_packs_epi16(words, words));
  else
    return _mm256_castsi128_si256(_mm_packus_epi16(words, words));
}
inline Vec half_to_float(Vec v) { return untyped(_mm256_cvtph_ps(low_half(v))); }
inline Vec float_to_half(Vec v) {
  return _mm256_castsi128_si256(_mm256_cvtps_ph(floats(v), _MM_FROUND_TO_NEAREST_INT));
}
template <size_t Bytes>
inline Vec upper(Vec v) {
  if constexpr (Bytes == 16)
    return _mm256_permute2x128_si256(v, v, 1);
  else
    return _mm256_srli_si256(v, Bytes);
}
template <class T>
inline Vec evens(Vec a, Vec b) {
  // Each of these works within 128-bit halves, which leaves the middle two quarters swapped.
  Vec quarters;
  if constexpr (sizeof(T) == 8) {
    quarters = _mm256_unpacklo_epi64(a, b);
  } else if constexpr (sizeof(T) == 4) {
    quarters = untyped(_mm256_shuffle_ps(floats(a), floats(b), 0x88));
  } else if constexpr (sizeof(T) == 2) {
    quarters = _mm256_packus_epi32(bit_and(a, splat(0xFFFF)), bit_and(b, splat(0xFFFF)));
  } else {
    quarters = _mm256_packus_epi16(bit_and(a, splat(0xFF00FF)), bit_and(b, splat(0xFF00FF)));
  }
  return _mm256_permute4x64_epi64(quarters, 0xD8);
}
// Plain loads: the gather instruction is microcoded on many processors.
inline Vec odds(Vec a, Vec b) {
  return _mm256_permute4x64_epi64(untyped(_mm256_shuffle_ps(floats(a), floats(b), 0xDD)), 0xD8);
}
template <int Lanes>
inline Vec shifted(Vec a, Vec b) {
  const Vec middle = _mm256_permute2x128_si256(a, b, 0x21);
  if constexpr (Lanes < 4)
    return _mm256_alignr_epi8(middle, a, 4 * Lanes);
  else
    return _mm256_alignr_epi8(b, middle, 4 * Lanes - 16);
}
inline Vec load_quads(const std::byte* from, size_t step) {
  return _mm256_set_m128i(load_half(from + step), load_half(from));
}
template <int Half>
inline Vec zip(Vec a, Vec b) {
  return Half == 0 ? _mm256_unpacklo_epi32(a, b) : _mm256_unpackhi_epi32(a, b);
}
inline Vec gather(const float* from, const int32_t* indices) {
  return untyped(_mm256_setr_ps(from[indices[0]], from[indices[1]], from[indices[2]],
                                from[indices[3]], from[indices[4]], from[indices[5]],
                                from[indices[6]], from[indices[7]]));
}
inline Vec permute(Vec v, Vec indices) { return _mm256_permutevar8x32_epi32(v, indices); }
inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  store_half(to, _mm_shuffle_epi8(load_half(from), load_half(order)));
}

}  // namespace poolpack::avx2
