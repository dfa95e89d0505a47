// AVX2 with F16C. simd.hpp states what each primitive does.
#pragma once

#include <immintrin.h>

#include "simd/common.hpp"

#define POOLPACK_HAS_BYTE_SHUFFLE
#define POOLPACK_HAS_HALF_CONVERSION
#define POOLPACK_HAS_LANE_PERMUTE

namespace poolpack::avx2 {

template <class T>
struct Vec {
  __m256i raw;
};
template <>
struct Vec<float> {
  __m256 raw;
};
template <>
struct Vec<double> {
  __m256d raw;
};
template <class T>
struct Mask {
  __m256i raw;
};

inline constexpr size_t vector_bytes = 32;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);
inline constexpr bool has_double_lanes = true;
inline constexpr bool exact_float_compares = true;

template <class T>
inline __m256i bits(Vec<T> v) {
  return vec<int32_t>(v.raw).raw;
}
template <class T>
inline __m256 floats(Vec<T> v) {
  return vec<float>(v.raw).raw;
}
template <class T>
inline __m128i low_half(Vec<T> v) {
  return _mm256_castsi256_si128(bits(v));
}
template <class T>
inline __m128i high_half(Vec<T> v) {
  return _mm256_extracti128_si256(bits(v), 1);
}
inline __m128i load_half(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
inline void store_half(void* to, __m128i v) { _mm_storeu_si128(static_cast<__m128i*>(to), v); }
/// Packing two vectors works within 128-bit halves, which leaves the middle two quarters swapped.
template <class T>
inline Vec<T> in_order(__m256i packed) {
  return vec<T>(_mm256_permute4x64_epi64(packed, 0xD8));
}

template <Number T>
inline Vec<T> splat(T value) {
  if constexpr (is<T, float>)
    return {_mm256_set1_ps(value)};
  else if constexpr (is<T, double>)
    return {_mm256_set1_pd(value)};
  else if constexpr (sizeof(T) == 8)
    return {_mm256_set1_epi64x(static_cast<int64_t>(value))};
  else if constexpr (sizeof(T) == 4)
    return {_mm256_set1_epi32(static_cast<int32_t>(value))};
  else if constexpr (sizeof(T) == 2)
    return {_mm256_set1_epi16(static_cast<int16_t>(value))};
  else
    return {_mm256_set1_epi8(static_cast<char>(value))};
}
template <class T>
inline T first(Vec<T> v) {
  return read<T>(&v.raw);
}

template <Number T>
inline Vec<T> load(const T* from) {
  return vec<T>(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
}
template <class T>
inline void store(T* to, Vec<T> v) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), bits(v));
}
// AVX2's masked moves take only 32-bit lanes, and its masked stores are slow on AMD.
template <Number T>
POOLPACK_OUT_OF_LINE Vec<T> load_partial(const T* from, size_t count) {
  const size_t bytes = count * sizeof(T);
  const Words words =
      bytes == 16 ? Words{} : read_words<T>(from + (bytes & 16) / sizeof(T), bytes & 15);
  const __m128i rest =
      _mm_set_epi64x(static_cast<int64_t>(words.high), static_cast<int64_t>(words.low));
  return vec<T>(bytes < 16 ? _mm256_zextsi128_si256(rest)
                           : _mm256_set_m128i(rest, load_half(from)));
}
template <class T>
POOLPACK_OUT_OF_LINE void store_partial(T* to, Vec<T> v, size_t count) {
  const size_t bytes = count * sizeof(T);
  if (bytes >= 16) store_half(to, low_half(v));
  const __m128i rest = bytes < 16 ? low_half(v) : high_half(v);
  write_words<T>(to + (bytes & 16) / sizeof(T), read<Words>(&rest), bytes & 15);
}
template <size_t Lanes, Number T>
inline Vec<T> load_low(const T* from) {
  if constexpr (Lanes * sizeof(T) == 16)
    return vec<T>(_mm256_castsi128_si256(load_half(from)));
  else
    return vec<T>(_mm256_castsi128_si256(_mm_set_epi64x(0, read<int64_t>(from))));
}
template <size_t Lanes, class T>
inline void store_low(T* to, Vec<T> v) {
  const __m128i low = low_half(v);
  std::memcpy(to, &low, Lanes * sizeof(T));
}

template <class T>
inline Vec<T> bit_and(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm256_and_si256(bits(a), bits(b)));
}
template <class T>
inline Vec<T> bit_or(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm256_or_si256(bits(a), bits(b)));
}
template <class T>
inline Vec<T> bit_xor(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm256_xor_si256(bits(a), bits(b)));
}
template <int Bits>
inline I16 shift_left(I16 v) {
  return {_mm256_slli_epi16(v.raw, Bits)};
}
template <int Bits>
inline I32 shift_left(I32 v) {
  return {_mm256_slli_epi32(v.raw, Bits)};
}
template <int Bits>
inline I16 shift_right(I16 v) {
  return {_mm256_srai_epi16(v.raw, Bits)};
}
template <int Bits>
inline I32 shift_right(I32 v) {
  return {_mm256_srai_epi32(v.raw, Bits)};
}
inline U16 shift_right(U16 v, int count) { return {_mm256_srli_epi16(v.raw, count)}; }
inline U32 shift_right(U32 v, int count) { return {_mm256_srli_epi32(v.raw, count)}; }
template <int Bits>
inline U64 shift_left(U64 v) {
  return {_mm256_slli_epi64(v.raw, Bits)};
}
template <int Bits>
inline U64 shift_right(U64 v) {
  return {_mm256_srli_epi64(v.raw, Bits)};
}
inline I64 sign_fill(I64 v) { return {_mm256_cmpgt_epi64(_mm256_setzero_si256(), v.raw)}; }

inline F32 add(F32 a, F32 b) { return {_mm256_add_ps(a.raw, b.raw)}; }
inline F64 add(F64 a, F64 b) { return {_mm256_add_pd(a.raw, b.raw)}; }
inline I8 add(I8 a, I8 b) { return {_mm256_add_epi8(a.raw, b.raw)}; }
inline I16 add(I16 a, I16 b) { return {_mm256_add_epi16(a.raw, b.raw)}; }
inline I32 add(I32 a, I32 b) { return {_mm256_add_epi32(a.raw, b.raw)}; }
inline I64 add(I64 a, I64 b) { return {_mm256_add_epi64(a.raw, b.raw)}; }
inline F32 sub(F32 a, F32 b) { return {_mm256_sub_ps(a.raw, b.raw)}; }
inline F64 sub(F64 a, F64 b) { return {_mm256_sub_pd(a.raw, b.raw)}; }
inline I8 sub(I8 a, I8 b) { return {_mm256_sub_epi8(a.raw, b.raw)}; }
inline I16 sub(I16 a, I16 b) { return {_mm256_sub_epi16(a.raw, b.raw)}; }
inline I32 sub(I32 a, I32 b) { return {_mm256_sub_epi32(a.raw, b.raw)}; }
inline I64 sub(I64 a, I64 b) { return {_mm256_sub_epi64(a.raw, b.raw)}; }
inline F32 mul(F32 a, F32 b) { return {_mm256_mul_ps(a.raw, b.raw)}; }
inline F64 mul(F64 a, F64 b) { return {_mm256_mul_pd(a.raw, b.raw)}; }
inline I16 mul(I16 a, I16 b) { return {_mm256_mullo_epi16(a.raw, b.raw)}; }
inline I32 mul(I32 a, I32 b) { return {_mm256_mullo_epi32(a.raw, b.raw)}; }
inline I16 multiply_q15(I16 a, I16 b) { return {_mm256_mulhrs_epi16(a.raw, b.raw)}; }
inline I32 multiply_pairs(I16 a, I16 b) { return {_mm256_madd_epi16(a.raw, b.raw)}; }
inline F32 divide(F32 a, F32 b) { return {_mm256_div_ps(a.raw, b.raw)}; }
inline F64 divide(F64 a, F64 b) { return {_mm256_div_pd(a.raw, b.raw)}; }
inline F64 square_root(F64 v) { return {_mm256_sqrt_pd(v.raw)}; }
// An add runs beside the maximum on ports of its own, where a compare would queue behind it.
template <Real T>
inline Vec<T> nan_witness(Vec<T> a, Vec<T> b) {
  return add(a, b);
}

inline Mask<float> greater(F32 a, F32 b) {
  return {_mm256_castps_si256(_mm256_cmp_ps(a.raw, b.raw, _CMP_GT_OQ))};
}
inline Mask<double> greater(F64 a, F64 b) {
  return {_mm256_castpd_si256(_mm256_cmp_pd(a.raw, b.raw, _CMP_GT_OQ))};
}
inline Mask<int8_t> greater(I8 a, I8 b) { return {_mm256_cmpgt_epi8(a.raw, b.raw)}; }
inline Mask<int16_t> greater(I16 a, I16 b) { return {_mm256_cmpgt_epi16(a.raw, b.raw)}; }
inline Mask<int32_t> greater(I32 a, I32 b) { return {_mm256_cmpgt_epi32(a.raw, b.raw)}; }
inline Mask<int64_t> greater(I64 a, I64 b) { return {_mm256_cmpgt_epi64(a.raw, b.raw)}; }
inline Mask<float> equal(F32 a, F32 b) {
  return {_mm256_castps_si256(_mm256_cmp_ps(a.raw, b.raw, _CMP_EQ_OQ))};
}
inline Mask<double> equal(F64 a, F64 b) {
  return {_mm256_castpd_si256(_mm256_cmp_pd(a.raw, b.raw, _CMP_EQ_OQ))};
}
inline Mask<int8_t> equal(I8 a, I8 b) { return {_mm256_cmpeq_epi8(a.raw, b.raw)}; }
inline Mask<int16_t> equal(I16 a, I16 b) { return {_mm256_cmpeq_epi16(a.raw, b.raw)}; }
inline Mask<int32_t> equal(I32 a, I32 b) { return {_mm256_cmpeq_epi32(a.raw, b.raw)}; }
inline Mask<int64_t> equal(I64 a, I64 b) { return {_mm256_cmpeq_epi64(a.raw, b.raw)}; }
template <class T, AsWideAs<T> M>
inline Vec<T> select(Mask<M> mask, Vec<T> a, Vec<T> b) {
  return vec<T>(_mm256_blendv_epi8(bits(b), bits(a), mask.raw));
}
template <class T>
inline Mask<T> both(Mask<T> a, Mask<T> b) {
  return {_mm256_and_si256(a.raw, b.raw)};
}
template <class T>
inline Mask<T> either(Mask<T> a, Mask<T> b) {
  return {_mm256_or_si256(a.raw, b.raw)};
}
template <class T>
inline uint64_t lane_bits(Mask<T> mask) {
  const Vec<Signed<T>> v{mask.raw};
  if constexpr (sizeof(T) == 8)
    return static_cast<uint32_t>(_mm256_movemask_pd(_mm256_castsi256_pd(v.raw)));
  else if constexpr (sizeof(T) == 4)
    return static_cast<uint32_t>(_mm256_movemask_ps(floats(v)));
  else if constexpr (sizeof(T) == 2)
    return static_cast<uint32_t>(_mm_movemask_epi8(_mm_packs_epi16(low_half(v), high_half(v))));
  else
    return static_cast<uint32_t>(_mm256_movemask_epi8(v.raw));
}
inline F32 max(F32 a, F32 b) { return {_mm256_max_ps(b.raw, a.raw)}; }
inline F64 max(F64 a, F64 b) { return {_mm256_max_pd(b.raw, a.raw)}; }
inline I8 max(I8 a, I8 b) { return {_mm256_max_epi8(a.raw, b.raw)}; }
inline U8 max(U8 a, U8 b) { return {_mm256_max_epu8(a.raw, b.raw)}; }
inline I16 max(I16 a, I16 b) { return {_mm256_max_epi16(a.raw, b.raw)}; }
inline U16 max(U16 a, U16 b) { return {_mm256_max_epu16(a.raw, b.raw)}; }
inline I32 max(I32 a, I32 b) { return {_mm256_max_epi32(a.raw, b.raw)}; }
inline U32 max(U32 a, U32 b) { return {_mm256_max_epu32(a.raw, b.raw)}; }
inline F32 min(F32 a, F32 b) { return {_mm256_min_ps(b.raw, a.raw)}; }
inline F64 min(F64 a, F64 b) { return {_mm256_min_pd(b.raw, a.raw)}; }
inline I8 min(I8 a, I8 b) { return {_mm256_min_epi8(a.raw, b.raw)}; }
inline U8 min(U8 a, U8 b) { return {_mm256_min_epu8(a.raw, b.raw)}; }
inline I16 min(I16 a, I16 b) { return {_mm256_min_epi16(a.raw, b.raw)}; }
inline U16 min(U16 a, U16 b) { return {_mm256_min_epu16(a.raw, b.raw)}; }
inline I32 min(I32 a, I32 b) { return {_mm256_min_epi32(a.raw, b.raw)}; }
inline U32 min(U32 a, U32 b) { return {_mm256_min_epu32(a.raw, b.raw)}; }

template <size_t Bytes, class T>
inline Vec<T> upper(Vec<T> v) {
  if constexpr (Bytes == 16)
    return vec<T>(_mm256_permute2x128_si256(bits(v), bits(v), 1));
  else
    return vec<T>(_mm256_srli_si256(bits(v), Bytes));
}
template <class T>
inline Vec<T> evens(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8) {
    return in_order<T>(_mm256_unpacklo_epi64(bits(a), bits(b)));
  } else if constexpr (sizeof(T) == 4) {
    return in_order<T>(_mm256_castps_si256(_mm256_shuffle_ps(floats(a), floats(b), 0x88)));
  } else {
    const Vec<T> keep{_mm256_set1_epi32(sizeof(T) == 2 ? 0xFFFF : 0xFF00FF)};
    const __m256i x = bit_and(a, keep).raw;
    const __m256i y = bit_and(b, keep).raw;
    return in_order<T>(sizeof(T) == 2 ? _mm256_packus_epi32(x, y) : _mm256_packus_epi16(x, y));
  }
}
template <class T>
inline Vec<T> odds(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8)
    return in_order<T>(_mm256_unpackhi_epi64(bits(a), bits(b)));
  else if constexpr (sizeof(T) == 4)
    return in_order<T>(_mm256_castps_si256(_mm256_shuffle_ps(floats(a), floats(b), 0xDD)));
  else if constexpr (sizeof(T) == 2)
    return in_order<T>(
        _mm256_packus_epi32(_mm256_srli_epi32(a.raw, 16), _mm256_srli_epi32(b.raw, 16)));
  else
    return in_order<T>(
        _mm256_packus_epi16(_mm256_srli_epi16(a.raw, 8), _mm256_srli_epi16(b.raw, 8)));
}
template <size_t Lanes, class T>
  requires(Lanes < lanes<T>)
inline Vec<T> shifted(Vec<T> a, Vec<T> b) {
  constexpr int bytes = Lanes * sizeof(T);
  const __m256i middle = _mm256_permute2x128_si256(bits(a), bits(b), 0x21);
  if constexpr (bytes == 16)
    return vec<T>(middle);
  else if constexpr (bytes < 16)
    return vec<T>(_mm256_alignr_epi8(middle, bits(a), bytes));
  else
    return vec<T>(_mm256_alignr_epi8(bits(b), middle, bytes - 16));
}
template <class T>
inline Vec<T> load_groups(const T* from, size_t step) {
  return vec<T>(_mm256_set_m128i(
      load_half(reinterpret_cast<const std::byte*>(from) + static_cast<ptrdiff_t>(step)),
      load_half(from)));
}
template <int Half, class T>
inline Vec<T> zip(Vec<T> a, Vec<T> b) {
  const auto x = bits(a);
  const auto y = bits(b);
  if constexpr (sizeof(T) == 8)
    return vec<T>(Half == 0 ? _mm256_unpacklo_epi64(x, y) : _mm256_unpackhi_epi64(x, y));
  else if constexpr (sizeof(T) == 4)
    return vec<T>(Half == 0 ? _mm256_unpacklo_epi32(x, y) : _mm256_unpackhi_epi32(x, y));
  else if constexpr (sizeof(T) == 2)
    return vec<T>(Half == 0 ? _mm256_unpacklo_epi16(x, y) : _mm256_unpackhi_epi16(x, y));
  else
    return vec<T>(Half == 0 ? _mm256_unpacklo_epi8(x, y) : _mm256_unpackhi_epi8(x, y));
}
inline void store_pairs(int32_t* to, I32 a, I32 b) {
  const I32 x = in_order<int32_t>(a.raw);
  const I32 y = in_order<int32_t>(b.raw);
  store(to, zip<0>(x, y));
  store(to + lanes<int32_t>, zip<1>(x, y));
}
// Plain loads: the gather instruction is microcoded on many processors.
inline F32 gather(const float* from, const int32_t* indices) {
  return {_mm256_setr_ps(from[indices[0]], from[indices[1]], from[indices[2]], from[indices[3]],
                         from[indices[4]], from[indices[5]], from[indices[6]], from[indices[7]])};
}
inline F32 permute(F32 v, I32 indices) { return {_mm256_permutevar8x32_ps(v.raw, indices.raw)}; }
inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  store_half(to, _mm_shuffle_epi8(load_half(from), load_half(order)));
}

inline F32 to_float(I32 v) { return {_mm256_cvtepi32_ps(v.raw)}; }
inline I32 truncate(F32 v) { return {_mm256_cvttps_epi32(v.raw)}; }
template <class Wide, class T>
  requires Widens<Wide, T>
inline Vec<Wide> widen_low(Vec<T> v) {
  constexpr bool sign = std::is_signed_v<T>;
  if constexpr (sizeof(T) == 2)
    return {sign ? _mm256_cvtepi16_epi32(low_half(v)) : _mm256_cvtepu16_epi32(low_half(v))};
  else if constexpr (sizeof(Wide) == 2)
    return {sign ? _mm256_cvtepi8_epi16(low_half(v)) : _mm256_cvtepu8_epi16(low_half(v))};
  else
    return {sign ? _mm256_cvtepi8_epi32(low_half(v)) : _mm256_cvtepu8_epi32(low_half(v))};
}
template <class Wide, AsWideAs<float> T>
  requires is<Wide, double>
inline F64 widen_low(Vec<T> v) {
  if constexpr (is<T, float>)
    return {_mm256_cvtps_pd(_mm256_castps256_ps128(v.raw))};
  else if constexpr (is<T, int32_t>)
    return {_mm256_cvtepi32_pd(low_half(v))};
  else
    return add(F64{_mm256_cvtepi32_pd(low_half(bit_xor(v, splat(T{1} << 31))))}, splat(0x1p31));
}
template <class Narrow, class T>
  requires Halves<Narrow, T>
inline Vec<Narrow> narrow(Vec<T> a, Vec<T> b) {
  if constexpr (is<Narrow, int16_t>)
    return in_order<Narrow>(_mm256_packs_epi32(a.raw, b.raw));
  else if constexpr (is<Narrow, uint16_t>)
    return in_order<Narrow>(_mm256_packus_epi32(a.raw, b.raw));
  else if constexpr (is<Narrow, int8_t>)
    return in_order<Narrow>(_mm256_packs_epi16(a.raw, b.raw));
  else
    return in_order<Narrow>(_mm256_packus_epi16(a.raw, b.raw));
}
template <class Narrow>
  requires is<Narrow, float>
inline F32 narrow(F64 a, F64 b) {
  return {_mm256_set_m128(_mm256_cvtpd_ps(b.raw), _mm256_cvtpd_ps(a.raw))};
}
inline F32 half_to_float(I16 v) { return {_mm256_cvtph_ps(low_half(v))}; }
inline I16 float_to_half(F32 v) {
  return {_mm256_castsi128_si256(_mm256_cvtps_ph(v.raw, _MM_FROUND_TO_NEAREST_INT))};
}

}  // namespace poolpack::avx2
