// AVX-512 F, BW, DQ and VL. simd.hpp states what each primitive does. A mask is an integer with a
// bit for each lane.
#pragma once

// GCC 12 mistakes the deliberately undefined registers in its own header for a bug.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>

#include "simd/common.hpp"

#define POOLPACK_HAS_BYTE_SHUFFLE
#define POOLPACK_HAS_HALF_CONVERSION
#define POOLPACK_HAS_LANE_PERMUTE
#define POOLPACK_HAS_ORDERED_ZEROS

namespace poolpack::avx512 {

using Vec = __m512i;
inline constexpr size_t vector_bytes = 64;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);
inline constexpr bool exact_float_compares = true;

template <class T>
using Mask = std::conditional_t<sizeof(T) == 4, __mmask16,
                                std::conditional_t<sizeof(T) == 2, __mmask32, __mmask64>>;

inline __m512 floats(Vec v) { return _mm512_castsi512_ps(v); }
inline Vec untyped(__m512 v) { return _mm512_castps_si512(v); }
inline __m128i low_quarter(Vec v) { return _mm512_castsi512_si128(v); }
inline __m256i low_half(Vec v) { return _mm512_castsi512_si256(v); }
inline __m128i load_quarter(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
inline __mmask64 first_bytes(size_t count) { return ~uint64_t{0} >> (64 - count); }

template <class T>
inline Vec splat(T value) {
  if constexpr (is<T, float>)
    return untyped(_mm512_set1_ps(value));
  else if constexpr (sizeof(T) == 4)
    return _mm512_set1_epi32(static_cast<int32_t>(value));
  else if constexpr (sizeof(T) == 2)
    return _mm512_set1_epi16(static_cast<int16_t>(value));
  else
    return _mm512_set1_epi8(static_cast<char>(value));
}
template <class T>
inline T first(Vec v) {
  if constexpr (is<T, float>)
    return _mm512_cvtss_f32(floats(v));
  else
    return static_cast<T>(_mm_cvtsi128_si32(low_quarter(v)));
}

template <class T>
inline Vec load(const void* from) {
  return _mm512_loadu_si512(from);
}
template <class T>
inline void store(void* to, Vec v) {
  _mm512_storeu_si512(to, v);
}
template <class T>
inline Vec load_partial(const void* from, size_t count) {
  return _mm512_maskz_loadu_epi8(first_bytes(count * sizeof(T)), from);
}
template <class T>
inline void store_partial(void* to, Vec v, size_t count) {
  _mm512_mask_storeu_epi8(to, first_bytes(count * sizeof(T)), v);
}
template <class T>
inline Vec load_low(const void* from) {
  if constexpr (sizeof(T) == 2)
    return _mm512_castsi256_si512(_mm256_loadu_si256(static_cast<const __m256i*>(from)));
  else
    return _mm512_castsi128_si512(load_quarter(from));
}
template <class T>
inline void store_low(void* to, Vec v) {
  if constexpr (sizeof(T) == 2)
    _mm256_storeu_si256(static_cast<__m256i*>(to), low_half(v));
  else
    _mm_storeu_si128(static_cast<__m128i*>(to), low_quarter(v));
}

inline Vec bit_and(Vec a, Vec b) { return _mm512_and_si512(a, b); }
inline Vec bit_or(Vec a, Vec b) { return _mm512_or_si512(a, b); }
inline Vec bit_xor(Vec a, Vec b) { return _mm512_xor_si512(a, b); }
template <int Bits>
inline Vec shift_left(Vec v) {
  return _mm512_slli_epi32(v, Bits);
}
template <class T, int Bits>
inline Vec shift_right(Vec v) {
  if constexpr (is<T, int16_t>)
    return _mm512_srai_epi16(v, Bits);
  else if constexpr (is<T, int32_t>)
    return _mm512_srai_epi32(v, Bits);
  else
    return _mm512_srli_epi32(v, Bits);
}

template <class T>
inline Vec add(Vec a, Vec b) {
  return is<T, float> ? untyped(_mm512_add_ps(floats(a), floats(b))) : _mm512_add_epi32(a, b);
}
template <class T>
inline Vec sub(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm512_sub_ps(floats(a), floats(b)));
  else
    return sizeof(T) == 2 ? _mm512_sub_epi16(a, b) : _mm512_sub_epi32(a, b);
}
template <class T>
inline Vec mul(Vec a, Vec b) {
  return is<T, float> ? untyped(_mm512_mul_ps(floats(a), floats(b))) : _mm512_mullo_epi32(a, b);
}
inline Vec multiply_add(Vec a, Vec b, Vec c) {
  return untyped(_mm512_fmadd_ps(floats(a), floats(b), floats(c)));
}
inline Vec divide(Vec a, Vec b) { return untyped(_mm512_div_ps(floats(a), floats(b))); }
inline Vec square_root(Vec v) { return untyped(_mm512_sqrt_ps(floats(v))); }
inline Vec to_float(Vec v) { return untyped(_mm512_cvtepi32_ps(v)); }
inline Vec nan_witness(Vec a, Vec b) { return add<float>(a, b); }
inline void add_to_totals(double* totals, Vec v) {
  const __m512d low = _mm512_cvtps_pd(_mm512_castps512_ps256(floats(v)));
  const __m512d high = _mm512_cvtps_pd(_mm512_extractf32x8_ps(floats(v), 1));
  _mm512_storeu_pd(totals, _mm512_add_pd(_mm512_loadu_pd(totals), low));
  _mm512_storeu_pd(totals + 8, _mm512_add_pd(_mm512_loadu_pd(totals + 8), high));
}

template <class T>
inline Mask<T> greater(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return _mm512_cmp_ps_mask(floats(a), floats(b), _CMP_GT_OQ);
  else if constexpr (is<T, int32_t>)
    return _mm512_cmpgt_epi32_mask(a, b);
  else if constexpr (is<T, int16_t>)
    return _mm512_cmpgt_epi16_mask(a, b);
  else
    return is<T, int8_t> ? _mm512_cmpgt_epi8_mask(a, b) : _mm512_cmpgt_epu8_mask(a, b);
}
template <class T>
inline Mask<T> equal(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return _mm512_cmp_ps_mask(floats(a), floats(b), _CMP_EQ_OQ);
  else if constexpr (sizeof(T) == 4)
    return _mm512_cmpeq_epi32_mask(a, b);
  else if constexpr (sizeof(T) == 2)
    return _mm512_cmpeq_epi16_mask(a, b);
  else
    return _mm512_cmpeq_epi8_mask(a, b);
}
template <class T>
inline Vec select(Mask<T> mask, Vec a, Vec b) {
  if constexpr (sizeof(T) == 4)
    return _mm512_mask_blend_epi32(mask, b, a);
  else if constexpr (sizeof(T) == 2)
    return _mm512_mask_blend_epi16(mask, b, a);
  else
    return _mm512_mask_blend_epi8(mask, b, a);
}
template <class M>
inline M both(M a, M b) {
  return a & b;
}
template <class T>
inline uint64_t lane_bits(Mask<T> mask) {
  return mask;
}
template <class T>
inline Vec max(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm512_max_ps(floats(b), floats(a)));
  else if constexpr (sizeof(T) == 4)
    return is<T, int32_t> ? _mm512_max_epi32(a, b) : _mm512_max_epu32(a, b);
  else if constexpr (sizeof(T) == 2)
    return is<T, int16_t> ? _mm512_max_epi16(a, b) : _mm512_max_epu16(a, b);
  else
    return is<T, int8_t> ? _mm512_max_epi8(a, b) : _mm512_max_epu8(a, b);
}
template <class T>
inline Vec min(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(_mm512_min_ps(floats(b), floats(a)));
  else if constexpr (sizeof(T) == 4)
    return is<T, int32_t> ? _mm512_min_epi32(a, b) : _mm512_min_epu32(a, b);
  else if constexpr (sizeof(T) == 2)
    return is<T, int16_t> ? _mm512_min_epi16(a, b) : _mm512_min_epu16(a, b);
  else
    return is<T, int8_t> ? _mm512_min_epi8(a, b) : _mm512_min_epu8(a, b);
}

inline Vec maximum_number(Vec a, Vec b) {
  return untyped(_mm512_range_ps(floats(a), floats(b), 5));
}
inline Vec minimum_number(Vec a, Vec b) {
  return untyped(_mm512_range_ps(floats(a), floats(b), 4));
}

template <class T>
inline Vec widen(Vec v) {
  if constexpr (is<T, int16_t>)
    return _mm512_cvtepi16_epi32(low_half(v));
  else
    return is<T, int8_t> ? _mm512_cvtepi8_epi32(low_quarter(v))
                         : _mm512_cvtepu8_epi32(low_quarter(v));
}
template <class T>
inline Vec narrow(Vec v) {
  if constexpr (sizeof(T) == 2)
    return _mm512_castsi256_si512(_mm512_cvtepi32_epi16(v));
  else
    return _mm512_castsi128_si512(_mm512_cvtepi32_epi8(v));
}
inline Vec half_to_float(Vec v) { return untyped(_mm512_cvtph_ps(low_half(v))); }
inline Vec float_to_half(Vec v) {
  return _mm512_castsi256_si512(
      _mm512_maskz_cvtps_ph(0xFFFF, floats(v), _MM_FROUND_TO_NEAREST_INT));
}
template <size_t Bytes>
inline Vec upper(Vec v) {
  if constexpr (Bytes == 32)
    return _mm512_shuffle_i64x2(v, v, 0x4E);
  else if constexpr (Bytes == 16)
    return _mm512_shuffle_i64x2(v, v, 0xB1);
  else
    return _mm512_bsrli_epi128(v, Bytes);
}
template <class T>
inline Vec evens(Vec a, Vec b) {
  if constexpr (sizeof(T) == 8) {
    return _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), b);
  } else if constexpr (sizeof(T) == 4) {
    return _mm512_permutex2var_epi32(
        a, _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30), b);
  } else {
    // Packing works within 128-bit quarters, so it alternates between a and b.
    const Vec keep_even = splat(sizeof(T) == 2 ? 0xFFFF : 0xFF00FF);
    a = bit_and(a, keep_even);
    b = bit_and(b, keep_even);
    const Vec packed = sizeof(T) == 2 ? _mm512_packus_epi32(a, b) : _mm512_packus_epi16(a, b);
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
  }
}
inline Vec odds(Vec a, Vec b) {
  return _mm512_permutex2var_epi32(
      a, _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31), b);
}
template <int Lanes>
inline Vec shifted(Vec a, Vec b) {
  return _mm512_alignr_epi32(b, a, Lanes);
}
inline Vec load_quads(const std::byte* from, size_t step) {
  Vec v = _mm512_castsi128_si512(load_quarter(from));
  v = _mm512_inserti32x4(v, load_quarter(from + step), 1);
  v = _mm512_inserti32x4(v, load_quarter(from + 2 * step), 2);
  return _mm512_inserti32x4(v, load_quarter(from + 3 * step), 3);
}
template <int Half>
inline Vec zip(Vec a, Vec b) {
  return Half == 0 ? _mm512_unpacklo_epi32(a, b) : _mm512_unpackhi_epi32(a, b);
}
inline Vec gather(const float* from, const int32_t* indices) {
  return _mm512_i32gather_epi32(load<int32_t>(indices), from, sizeof(float));
}
inline Vec permute(Vec v, Vec indices) { return _mm512_permutexvar_epi32(indices, v); }
inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  _mm_storeu_si128(static_cast<__m128i*>(to),
                   _mm_shuffle_epi8(load_quarter(from), load_quarter(order)));
}

}  // namespace poolpack::avx512
