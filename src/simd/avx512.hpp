// AVX-512 F, BW, DQ and VL. simd.hpp states what each primitive does.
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

template <class T>
struct Vec {
  __m512i raw;
};
template <>
struct Vec<float> {
  __m512 raw;
};
template <>
struct Vec<double> {
  __m512d raw;
};
template <class T>
struct Mask {
  std::make_unsigned_t<SignedOfSize<8 / sizeof(T)>> raw;
};

inline constexpr size_t vector_bytes = 64;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);
inline constexpr bool has_double_lanes = true;
inline constexpr bool exact_float_compares = true;

template <class T>
inline __m512i bits(Vec<T> v) {
  return vec<int32_t>(v.raw).raw;
}
template <class T>
inline __m512 floats(Vec<T> v) {
  return vec<float>(v.raw).raw;
}
template <class T>
inline __m128i low_quarter(Vec<T> v) {
  return _mm512_castsi512_si128(bits(v));
}
template <class T>
inline __m256i low_half(Vec<T> v) {
  return _mm512_castsi512_si256(bits(v));
}
inline __m128i load_quarter(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
inline __mmask64 first_bytes(size_t count) { return ~uint64_t{0} >> (64 - count); }
/// Packing two vectors works within 128-bit quarters, so it alternates between them.
template <class T>
inline Vec<T> in_order(__m512i packed) {
  return vec<T>(_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed));
}

template <Number T>
inline Vec<T> splat(T value) {
  if constexpr (is<T, float>)
    return {_mm512_set1_ps(value)};
  else if constexpr (is<T, double>)
    return {_mm512_set1_pd(value)};
  else if constexpr (sizeof(T) == 8)
    return {_mm512_set1_epi64(static_cast<int64_t>(value))};
  else if constexpr (sizeof(T) == 4)
    return {_mm512_set1_epi32(static_cast<int32_t>(value))};
  else if constexpr (sizeof(T) == 2)
    return {_mm512_set1_epi16(static_cast<int16_t>(value))};
  else
    return {_mm512_set1_epi8(static_cast<char>(value))};
}
template <class T>
inline T first(Vec<T> v) {
  return read<T>(&v.raw);
}

template <Number T>
inline Vec<T> load(const T* from) {
  return vec<T>(_mm512_loadu_si512(from));
}
template <class T>
inline void store(T* to, Vec<T> v) {
  _mm512_storeu_si512(to, bits(v));
}
template <Number T>
inline Vec<T> load_partial(const T* from, size_t count) {
  return vec<T>(_mm512_maskz_loadu_epi8(first_bytes(count * sizeof(T)), from));
}
template <class T>
inline void store_partial(T* to, Vec<T> v, size_t count) {
  _mm512_mask_storeu_epi8(to, first_bytes(count * sizeof(T)), bits(v));
}
template <size_t Lanes, Number T>
inline Vec<T> load_low(const T* from) {
  if constexpr (Lanes * sizeof(T) == 32)
    return vec<T>(
        _mm512_castsi256_si512(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from))));
  else
    return vec<T>(_mm512_castsi128_si512(load_quarter(from)));
}
template <size_t Lanes, class T>
inline void store_low(T* to, Vec<T> v) {
  if constexpr (Lanes * sizeof(T) == 32)
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), low_half(v));
  else
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), low_quarter(v));
}

template <class T>
inline Vec<T> bit_and(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm512_and_si512(bits(a), bits(b)));
}
template <class T>
inline Vec<T> bit_or(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm512_or_si512(bits(a), bits(b)));
}
template <class T>
inline Vec<T> bit_xor(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm512_xor_si512(bits(a), bits(b)));
}
template <int Bits>
inline I16 shift_left(I16 v) {
  return {_mm512_slli_epi16(v.raw, Bits)};
}
template <int Bits>
inline I32 shift_left(I32 v) {
  return {_mm512_slli_epi32(v.raw, Bits)};
}
template <int Bits>
inline I16 shift_right(I16 v) {
  return {_mm512_srai_epi16(v.raw, Bits)};
}
template <int Bits>
inline I32 shift_right(I32 v) {
  return {_mm512_srai_epi32(v.raw, Bits)};
}
inline U16 shift_right(U16 v, int count) {
  return {_mm512_srl_epi16(v.raw, _mm_cvtsi32_si128(count))};
}
inline U32 shift_right(U32 v, int count) {
  return {_mm512_srl_epi32(v.raw, _mm_cvtsi32_si128(count))};
}
template <int Bits>
inline U64 shift_left(U64 v) {
  return {_mm512_slli_epi64(v.raw, Bits)};
}
template <int Bits>
inline U64 shift_right(U64 v) {
  return {_mm512_srli_epi64(v.raw, Bits)};
}
inline I64 sign_fill(I64 v) { return {_mm512_srai_epi64(v.raw, 63)}; }

inline F32 add(F32 a, F32 b) { return {_mm512_add_ps(a.raw, b.raw)}; }
inline F64 add(F64 a, F64 b) { return {_mm512_add_pd(a.raw, b.raw)}; }
inline I8 add(I8 a, I8 b) { return {_mm512_add_epi8(a.raw, b.raw)}; }
inline I16 add(I16 a, I16 b) { return {_mm512_add_epi16(a.raw, b.raw)}; }
inline I32 add(I32 a, I32 b) { return {_mm512_add_epi32(a.raw, b.raw)}; }
inline I64 add(I64 a, I64 b) { return {_mm512_add_epi64(a.raw, b.raw)}; }
inline F32 sub(F32 a, F32 b) { return {_mm512_sub_ps(a.raw, b.raw)}; }
inline F64 sub(F64 a, F64 b) { return {_mm512_sub_pd(a.raw, b.raw)}; }
inline I8 sub(I8 a, I8 b) { return {_mm512_sub_epi8(a.raw, b.raw)}; }
inline I16 sub(I16 a, I16 b) { return {_mm512_sub_epi16(a.raw, b.raw)}; }
inline I32 sub(I32 a, I32 b) { return {_mm512_sub_epi32(a.raw, b.raw)}; }
inline I64 sub(I64 a, I64 b) { return {_mm512_sub_epi64(a.raw, b.raw)}; }
inline F32 mul(F32 a, F32 b) { return {_mm512_mul_ps(a.raw, b.raw)}; }
inline F64 mul(F64 a, F64 b) { return {_mm512_mul_pd(a.raw, b.raw)}; }
inline I16 mul(I16 a, I16 b) { return {_mm512_mullo_epi16(a.raw, b.raw)}; }
inline I32 mul(I32 a, I32 b) { return {_mm512_mullo_epi32(a.raw, b.raw)}; }
inline I16 multiply_q15(I16 a, I16 b) { return {_mm512_mulhrs_epi16(a.raw, b.raw)}; }
inline I32 multiply_pairs(I16 a, I16 b) { return {_mm512_madd_epi16(a.raw, b.raw)}; }
inline F32 divide(F32 a, F32 b) { return {_mm512_div_ps(a.raw, b.raw)}; }
inline F64 divide(F64 a, F64 b) { return {_mm512_div_pd(a.raw, b.raw)}; }
inline F64 square_root(F64 v) { return {_mm512_sqrt_pd(v.raw)}; }
template <Real T>
inline Vec<T> nan_witness(Vec<T> a, Vec<T> b) {
  return add(a, b);
}

inline Mask<float> greater(F32 a, F32 b) { return {_mm512_cmp_ps_mask(a.raw, b.raw, _CMP_GT_OQ)}; }
inline Mask<double> greater(F64 a, F64 b) { return {_mm512_cmp_pd_mask(a.raw, b.raw, _CMP_GT_OQ)}; }
inline Mask<int8_t> greater(I8 a, I8 b) { return {_mm512_cmpgt_epi8_mask(a.raw, b.raw)}; }
inline Mask<uint8_t> greater(U8 a, U8 b) { return {_mm512_cmpgt_epu8_mask(a.raw, b.raw)}; }
inline Mask<int16_t> greater(I16 a, I16 b) { return {_mm512_cmpgt_epi16_mask(a.raw, b.raw)}; }
inline Mask<uint16_t> greater(U16 a, U16 b) { return {_mm512_cmpgt_epu16_mask(a.raw, b.raw)}; }
inline Mask<int32_t> greater(I32 a, I32 b) { return {_mm512_cmpgt_epi32_mask(a.raw, b.raw)}; }
inline Mask<uint32_t> greater(U32 a, U32 b) { return {_mm512_cmpgt_epu32_mask(a.raw, b.raw)}; }
inline Mask<int64_t> greater(I64 a, I64 b) { return {_mm512_cmpgt_epi64_mask(a.raw, b.raw)}; }
inline Mask<uint64_t> greater(U64 a, U64 b) { return {_mm512_cmpgt_epu64_mask(a.raw, b.raw)}; }
inline Mask<float> equal(F32 a, F32 b) { return {_mm512_cmp_ps_mask(a.raw, b.raw, _CMP_EQ_OQ)}; }
inline Mask<double> equal(F64 a, F64 b) { return {_mm512_cmp_pd_mask(a.raw, b.raw, _CMP_EQ_OQ)}; }
inline Mask<int8_t> equal(I8 a, I8 b) { return {_mm512_cmpeq_epi8_mask(a.raw, b.raw)}; }
inline Mask<int16_t> equal(I16 a, I16 b) { return {_mm512_cmpeq_epi16_mask(a.raw, b.raw)}; }
inline Mask<int32_t> equal(I32 a, I32 b) { return {_mm512_cmpeq_epi32_mask(a.raw, b.raw)}; }
inline Mask<int64_t> equal(I64 a, I64 b) { return {_mm512_cmpeq_epi64_mask(a.raw, b.raw)}; }
template <class T, AsWideAs<T> M>
inline Vec<T> select(Mask<M> mask, Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8)
    return vec<T>(_mm512_mask_blend_epi64(mask.raw, bits(b), bits(a)));
  else if constexpr (sizeof(T) == 4)
    return vec<T>(_mm512_mask_blend_epi32(mask.raw, bits(b), bits(a)));
  else if constexpr (sizeof(T) == 2)
    return {_mm512_mask_blend_epi16(mask.raw, b.raw, a.raw)};
  else
    return {_mm512_mask_blend_epi8(mask.raw, b.raw, a.raw)};
}
template <class T>
inline Mask<T> both(Mask<T> a, Mask<T> b) {
  return {static_cast<decltype(a.raw)>(a.raw & b.raw)};
}
template <class T>
inline Mask<T> either(Mask<T> a, Mask<T> b) {
  return {static_cast<decltype(a.raw)>(a.raw | b.raw)};
}
template <class T>
inline uint64_t lane_bits(Mask<T> mask) {
  return mask.raw;
}
inline F32 max(F32 a, F32 b) { return {_mm512_max_ps(b.raw, a.raw)}; }
inline F64 max(F64 a, F64 b) { return {_mm512_max_pd(b.raw, a.raw)}; }
inline I8 max(I8 a, I8 b) { return {_mm512_max_epi8(a.raw, b.raw)}; }
inline U8 max(U8 a, U8 b) { return {_mm512_max_epu8(a.raw, b.raw)}; }
inline I16 max(I16 a, I16 b) { return {_mm512_max_epi16(a.raw, b.raw)}; }
inline U16 max(U16 a, U16 b) { return {_mm512_max_epu16(a.raw, b.raw)}; }
inline I32 max(I32 a, I32 b) { return {_mm512_max_epi32(a.raw, b.raw)}; }
inline U32 max(U32 a, U32 b) { return {_mm512_max_epu32(a.raw, b.raw)}; }
inline I64 max(I64 a, I64 b) { return {_mm512_max_epi64(a.raw, b.raw)}; }
inline U64 max(U64 a, U64 b) { return {_mm512_max_epu64(a.raw, b.raw)}; }
inline F32 min(F32 a, F32 b) { return {_mm512_min_ps(b.raw, a.raw)}; }
inline F64 min(F64 a, F64 b) { return {_mm512_min_pd(b.raw, a.raw)}; }
inline I8 min(I8 a, I8 b) { return {_mm512_min_epi8(a.raw, b.raw)}; }
inline U8 min(U8 a, U8 b) { return {_mm512_min_epu8(a.raw, b.raw)}; }
inline I16 min(I16 a, I16 b) { return {_mm512_min_epi16(a.raw, b.raw)}; }
inline U16 min(U16 a, U16 b) { return {_mm512_min_epu16(a.raw, b.raw)}; }
inline I32 min(I32 a, I32 b) { return {_mm512_min_epi32(a.raw, b.raw)}; }
inline U32 min(U32 a, U32 b) { return {_mm512_min_epu32(a.raw, b.raw)}; }
inline I64 min(I64 a, I64 b) { return {_mm512_min_epi64(a.raw, b.raw)}; }
inline U64 min(U64 a, U64 b) { return {_mm512_min_epu64(a.raw, b.raw)}; }
inline F32 maximum_number(F32 a, F32 b) { return {_mm512_range_ps(a.raw, b.raw, 5)}; }
inline F64 maximum_number(F64 a, F64 b) { return {_mm512_range_pd(a.raw, b.raw, 5)}; }
inline F32 minimum_number(F32 a, F32 b) { return {_mm512_range_ps(a.raw, b.raw, 4)}; }
inline F64 minimum_number(F64 a, F64 b) { return {_mm512_range_pd(a.raw, b.raw, 4)}; }

template <size_t Bytes, class T>
inline Vec<T> upper(Vec<T> v) {
  if constexpr (Bytes >= 16)
    return vec<T>(_mm512_shuffle_i64x2(bits(v), bits(v), Bytes == 32 ? 0x4E : 0xB1));
  else
    return vec<T>(_mm512_bsrli_epi128(bits(v), Bytes));
}
template <class T>
inline Vec<T> evens(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8) {
    return vec<T>(
        _mm512_permutex2var_epi64(bits(a), _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), bits(b)));
  } else if constexpr (sizeof(T) == 4) {
    const __m512i order =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return vec<T>(_mm512_permutex2var_epi32(bits(a), order, bits(b)));
  } else {
    const Vec<T> keep{_mm512_set1_epi32(sizeof(T) == 2 ? 0xFFFF : 0xFF00FF)};
    const __m512i x = bit_and(a, keep).raw;
    const __m512i y = bit_and(b, keep).raw;
    return in_order<T>(sizeof(T) == 2 ? _mm512_packus_epi32(x, y) : _mm512_packus_epi16(x, y));
  }
}
template <class T>
inline Vec<T> odds(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8) {
    return vec<T>(
        _mm512_permutex2var_epi64(bits(a), _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), bits(b)));
  } else if constexpr (sizeof(T) == 4) {
    const __m512i order =
        _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    return vec<T>(_mm512_permutex2var_epi32(bits(a), order, bits(b)));
  } else if constexpr (sizeof(T) == 2) {
    return in_order<T>(
        _mm512_packus_epi32(_mm512_srli_epi32(a.raw, 16), _mm512_srli_epi32(b.raw, 16)));
  } else {
    return in_order<T>(
        _mm512_packus_epi16(_mm512_srli_epi16(a.raw, 8), _mm512_srli_epi16(b.raw, 8)));
  }
}
template <size_t Lanes, class T>
  requires(Lanes < lanes<T>)
inline Vec<T> shifted(Vec<T> a, Vec<T> b) {
  constexpr int bytes = Lanes * sizeof(T);
  if constexpr (bytes % 4 == 0) {
    return vec<T>(_mm512_alignr_epi32(bits(b), bits(a), bytes / 4));
  } else {
    // Bytes move only within a quarter, so two shifts by whole quarters bring them there.
    constexpr int words = bytes / 16 * 4;
    const __m512i low = words == 0 ? a.raw : _mm512_alignr_epi32(b.raw, a.raw, words);
    const __m512i high = words == 12 ? b.raw : _mm512_alignr_epi32(b.raw, a.raw, (words + 4) % 16);
    return {_mm512_alignr_epi8(high, low, bytes % 16)};
  }
}
template <class T>
inline Vec<T> load_groups(const T* from, size_t bytes) {
  const auto step = static_cast<ptrdiff_t>(bytes);
  const auto* at = reinterpret_cast<const std::byte*>(from);
  __m512i v = _mm512_castsi128_si512(load_quarter(at));
  v = _mm512_inserti32x4(v, load_quarter(at + step), 1);
  v = _mm512_inserti32x4(v, load_quarter(at + 2 * step), 2);
  return vec<T>(_mm512_inserti32x4(v, load_quarter(at + 3 * step), 3));
}
template <int Half, class T>
inline Vec<T> zip(Vec<T> a, Vec<T> b) {
  const auto x = bits(a);
  const auto y = bits(b);
  if constexpr (sizeof(T) == 8)
    return vec<T>(Half == 0 ? _mm512_unpacklo_epi64(x, y) : _mm512_unpackhi_epi64(x, y));
  else if constexpr (sizeof(T) == 4)
    return vec<T>(Half == 0 ? _mm512_unpacklo_epi32(x, y) : _mm512_unpackhi_epi32(x, y));
  else if constexpr (sizeof(T) == 2)
    return vec<T>(Half == 0 ? _mm512_unpacklo_epi16(x, y) : _mm512_unpackhi_epi16(x, y));
  else
    return vec<T>(Half == 0 ? _mm512_unpacklo_epi8(x, y) : _mm512_unpackhi_epi8(x, y));
}
inline void store_pairs(int32_t* to, I32 a, I32 b) {
  const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  const __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
  store(to, I32{_mm512_permutex2var_epi32(a.raw, low, b.raw)});
  store(to + lanes<int32_t>, I32{_mm512_permutex2var_epi32(a.raw, high, b.raw)});
}
inline F32 gather(const float* from, const int32_t* indices) {
  return vec<float>(_mm512_i32gather_epi32(load(indices).raw, from, sizeof(float)));
}
inline F32 permute(F32 v, I32 indices) { return {_mm512_permutexvar_ps(indices.raw, v.raw)}; }
inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  _mm_storeu_si128(static_cast<__m128i*>(to),
                   _mm_shuffle_epi8(load_quarter(from), load_quarter(order)));
}

inline F32 to_float(I32 v) { return {_mm512_cvtepi32_ps(v.raw)}; }
inline F64 to_double(I64 v) { return {_mm512_cvtepi64_pd(v.raw)}; }
inline F64 to_double(U64 v) { return {_mm512_cvtepu64_pd(v.raw)}; }
inline I32 truncate(F32 v) { return {_mm512_cvttps_epi32(v.raw)}; }
template <class Wide, class T>
  requires Widens<Wide, T>
inline Vec<Wide> widen_low(Vec<T> v) {
  constexpr bool sign = std::is_signed_v<T>;
  if constexpr (sizeof(T) == 2)
    return {sign ? _mm512_cvtepi16_epi32(low_half(v)) : _mm512_cvtepu16_epi32(low_half(v))};
  else if constexpr (sizeof(Wide) == 2)
    return {sign ? _mm512_cvtepi8_epi16(low_half(v)) : _mm512_cvtepu8_epi16(low_half(v))};
  else
    return {sign ? _mm512_cvtepi8_epi32(low_quarter(v)) : _mm512_cvtepu8_epi32(low_quarter(v))};
}
template <class Wide, AsWideAs<float> T>
  requires is<Wide, double>
inline F64 widen_low(Vec<T> v) {
  if constexpr (is<T, float>)
    return {_mm512_cvtps_pd(_mm512_castps512_ps256(v.raw))};
  else
    return {is<T, int32_t> ? _mm512_cvtepi32_pd(low_half(v)) : _mm512_cvtepu32_pd(low_half(v))};
}
template <class Narrow, class T>
  requires Halves<Narrow, T>
inline Vec<Narrow> narrow(Vec<T> a, Vec<T> b) {
  if constexpr (is<Narrow, int16_t>)
    return in_order<Narrow>(_mm512_packs_epi32(a.raw, b.raw));
  else if constexpr (is<Narrow, uint16_t>)
    return in_order<Narrow>(_mm512_packus_epi32(a.raw, b.raw));
  else if constexpr (is<Narrow, int8_t>)
    return in_order<Narrow>(_mm512_packs_epi16(a.raw, b.raw));
  else
    return in_order<Narrow>(_mm512_packus_epi16(a.raw, b.raw));
}
template <class Narrow>
  requires is<Narrow, float>
inline F32 narrow(F64 a, F64 b) {
  return {_mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(a.raw)), _mm512_cvtpd_ps(b.raw),
                             1)};
}
inline F32 half_to_float(I16 v) { return {_mm512_cvtph_ps(low_half(v))}; }
inline I16 float_to_half(F32 v) {
  return {_mm512_castsi256_si512(_mm512_maskz_cvtps_ph(0xFFFF, v.raw, _MM_FROUND_TO_NEAREST_INT))};
}

}  // namespace poolpack::avx512
