// SSE2. simd.hpp states what each primitive does.
#pragma once

#include <emmintrin.h>

#include "simd/common.hpp"

namespace poolpack::sse2 {

template <class T>
struct Vec {
  __m128i raw;
};
template <>
struct Vec<float> {
  __m128 raw;
};
template <>
struct Vec<double> {
  __m128d raw;
};
template <class T>
struct Mask {
  __m128i raw;
};

inline constexpr size_t vector_bytes = 16;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);
inline constexpr bool has_double_lanes = true;
inline constexpr bool exact_float_compares = true;

template <class T>
inline __m128i bits(Vec<T> v) {
  return vec<int32_t>(v.raw).raw;
}
template <class T>
inline __m128 floats(Vec<T> v) {
  return vec<float>(v.raw).raw;
}

template <Number T>
inline Vec<T> splat(T value) {
  if constexpr (is<T, float>)
    return {_mm_set1_ps(value)};
  else if constexpr (is<T, double>)
    return {_mm_set1_pd(value)};
  else if constexpr (sizeof(T) == 8)
    return {_mm_set1_epi64x(static_cast<int64_t>(value))};
  else if constexpr (sizeof(T) == 4)
    return {_mm_set1_epi32(static_cast<int32_t>(value))};
  else if constexpr (sizeof(T) == 2)
    return {_mm_set1_epi16(static_cast<int16_t>(value))};
  else
    return {_mm_set1_epi8(static_cast<char>(value))};
}
template <class T>
inline T first(Vec<T> v) {
  return read<T>(&v.raw);
}

template <Number T>
inline Vec<T> load(const T* from) {
  return vec<T>(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
template <class T>
inline void store(T* to, Vec<T> v) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), bits(v));
}
template <Number T>
POOLPACK_OUT_OF_LINE Vec<T> load_partial(const T* from, size_t count) {
  const Words words = read_words<T>(from, count * sizeof(T));
  return vec<T>(_mm_set_epi64x(static_cast<int64_t>(words.high), static_cast<int64_t>(words.low)));
}
template <class T>
POOLPACK_OUT_OF_LINE void store_partial(T* to, Vec<T> v, size_t count) {
  write_words<T>(to, read<Words>(&v), count * sizeof(T));
}
template <size_t Lanes, Number T>
inline Vec<T> load_low(const T* from) {
  if constexpr (Lanes * sizeof(T) == 8)
    return vec<T>(_mm_set_epi64x(0, read<int64_t>(from)));
  else
    return vec<T>(_mm_cvtsi32_si128(read<int32_t>(from)));
}
template <size_t Lanes, class T>
inline void store_low(T* to, Vec<T> v) {
  std::memcpy(to, &v.raw, Lanes * sizeof(T));
}

template <class T>
inline Vec<T> bit_and(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm_and_si128(bits(a), bits(b)));
}
template <class T>
inline Vec<T> bit_or(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm_or_si128(bits(a), bits(b)));
}
template <class T>
inline Vec<T> bit_xor(Vec<T> a, Vec<T> b) {
  return vec<T>(_mm_xor_si128(bits(a), bits(b)));
}
template <int Bits>
inline I16 shift_left(I16 v) {
  return {_mm_slli_epi16(v.raw, Bits)};
}
template <int Bits>
inline I32 shift_left(I32 v) {
  return {_mm_slli_epi32(v.raw, Bits)};
}
template <int Bits>
inline I16 shift_right(I16 v) {
  return {_mm_srai_epi16(v.raw, Bits)};
}
template <int Bits>
inline I32 shift_right(I32 v) {
  return {_mm_srai_epi32(v.raw, Bits)};
}
inline U16 shift_right(U16 v, int count) { return {_mm_srli_epi16(v.raw, count)}; }
inline U32 shift_right(U32 v, int count) { return {_mm_srli_epi32(v.raw, count)}; }
template <int Bits>
inline U64 shift_left(U64 v) {
  return {_mm_slli_epi64(v.raw, Bits)};
}
template <int Bits>
inline U64 shift_right(U64 v) {
  return {_mm_srli_epi64(v.raw, Bits)};
}
inline I64 sign_fill(I64 v) { return {_mm_shuffle_epi32(_mm_srai_epi32(v.raw, 31), 0xF5)}; }

inline F32 add(F32 a, F32 b) { return {_mm_add_ps(a.raw, b.raw)}; }
inline F64 add(F64 a, F64 b) { return {_mm_add_pd(a.raw, b.raw)}; }
inline I8 add(I8 a, I8 b) { return {_mm_add_epi8(a.raw, b.raw)}; }
inline I16 add(I16 a, I16 b) { return {_mm_add_epi16(a.raw, b.raw)}; }
inline I32 add(I32 a, I32 b) { return {_mm_add_epi32(a.raw, b.raw)}; }
inline I64 add(I64 a, I64 b) { return {_mm_add_epi64(a.raw, b.raw)}; }
inline F32 sub(F32 a, F32 b) { return {_mm_sub_ps(a.raw, b.raw)}; }
inline F64 sub(F64 a, F64 b) { return {_mm_sub_pd(a.raw, b.raw)}; }
inline I8 sub(I8 a, I8 b) { return {_mm_sub_epi8(a.raw, b.raw)}; }
inline I16 sub(I16 a, I16 b) { return {_mm_sub_epi16(a.raw, b.raw)}; }
inline I32 sub(I32 a, I32 b) { return {_mm_sub_epi32(a.raw, b.raw)}; }
inline I64 sub(I64 a, I64 b) { return {_mm_sub_epi64(a.raw, b.raw)}; }
inline F32 mul(F32 a, F32 b) { return {_mm_mul_ps(a.raw, b.raw)}; }
inline F64 mul(F64 a, F64 b) { return {_mm_mul_pd(a.raw, b.raw)}; }
inline I16 mul(I16 a, I16 b) { return {_mm_mullo_epi16(a.raw, b.raw)}; }
inline I16 multiply_q15(I16 a, I16 b) {
  const __m128i doubled = _mm_mulhi_epu16(_mm_slli_epi16(a.raw, 1), _mm_slli_epi16(b.raw, 1));
  return {_mm_avg_epu16(doubled, _mm_setzero_si128())};
}
inline I32 multiply_pairs(I16 a, I16 b) { return {_mm_madd_epi16(a.raw, b.raw)}; }
inline F32 divide(F32 a, F32 b) { return {_mm_div_ps(a.raw, b.raw)}; }
inline F64 divide(F64 a, F64 b) { return {_mm_div_pd(a.raw, b.raw)}; }
inline F64 square_root(F64 v) { return {_mm_sqrt_pd(v.raw)}; }
inline I32 mul(I32 a, I32 b) {
  const __m128i even = _mm_mul_epu32(a.raw, b.raw);
  const __m128i odd = _mm_mul_epu32(_mm_srli_epi64(a.raw, 32), _mm_srli_epi64(b.raw, 32));
  return {_mm_unpacklo_epi32(_mm_shuffle_epi32(even, 0x08), _mm_shuffle_epi32(odd, 0x08))};
}
// A lane of all ones is itself a NaN.
inline F32 nan_witness(F32 a, F32 b) { return {_mm_cmpunord_ps(a.raw, b.raw)}; }
inline F64 nan_witness(F64 a, F64 b) { return {_mm_cmpunord_pd(a.raw, b.raw)}; }

inline Mask<float> greater(F32 a, F32 b) { return {_mm_castps_si128(_mm_cmpgt_ps(a.raw, b.raw))}; }
inline Mask<double> greater(F64 a, F64 b) { return {_mm_castpd_si128(_mm_cmpgt_pd(a.raw, b.raw))}; }
inline Mask<int8_t> greater(I8 a, I8 b) { return {_mm_cmpgt_epi8(a.raw, b.raw)}; }
inline Mask<int16_t> greater(I16 a, I16 b) { return {_mm_cmpgt_epi16(a.raw, b.raw)}; }
inline Mask<int32_t> greater(I32 a, I32 b) { return {_mm_cmpgt_epi32(a.raw, b.raw)}; }
inline Mask<int64_t> greater(I64 a, I64 b) {
  // Where the high words tie, the borrow from the low ones decides.
  const __m128i borrow = _mm_and_si128(_mm_cmpeq_epi32(a.raw, b.raw), sub(b, a).raw);
  return {_mm_shuffle_epi32(_mm_or_si128(_mm_cmpgt_epi32(a.raw, b.raw), borrow), 0xF5)};
}
inline Mask<float> equal(F32 a, F32 b) { return {_mm_castps_si128(_mm_cmpeq_ps(a.raw, b.raw))}; }
inline Mask<double> equal(F64 a, F64 b) { return {_mm_castpd_si128(_mm_cmpeq_pd(a.raw, b.raw))}; }
inline Mask<int8_t> equal(I8 a, I8 b) { return {_mm_cmpeq_epi8(a.raw, b.raw)}; }
inline Mask<int16_t> equal(I16 a, I16 b) { return {_mm_cmpeq_epi16(a.raw, b.raw)}; }
inline Mask<int32_t> equal(I32 a, I32 b) { return {_mm_cmpeq_epi32(a.raw, b.raw)}; }
inline Mask<int64_t> equal(I64 a, I64 b) {
  const __m128i words = _mm_cmpeq_epi32(a.raw, b.raw);
  return {_mm_and_si128(words, _mm_shuffle_epi32(words, 0xB1))};
}
template <class T, AsWideAs<T> M>
inline Vec<T> select(Mask<M> mask, Vec<T> a, Vec<T> b) {
  return vec<T>(
      _mm_or_si128(_mm_and_si128(mask.raw, bits(a)), _mm_andnot_si128(mask.raw, bits(b))));
}
template <class T>
inline Mask<T> both(Mask<T> a, Mask<T> b) {
  return {_mm_and_si128(a.raw, b.raw)};
}
template <class T>
inline Mask<T> either(Mask<T> a, Mask<T> b) {
  return {_mm_or_si128(a.raw, b.raw)};
}
template <class T>
inline uint64_t lane_bits(Mask<T> mask) {
  if constexpr (sizeof(T) == 8)
    return static_cast<uint32_t>(_mm_movemask_pd(_mm_castsi128_pd(mask.raw)));
  else if constexpr (sizeof(T) == 4)
    return static_cast<uint32_t>(_mm_movemask_ps(_mm_castsi128_ps(mask.raw)));
  else if constexpr (sizeof(T) == 2)
    return lane_bits(Mask<int8_t>{_mm_packs_epi16(mask.raw, _mm_setzero_si128())});
  else
    return static_cast<uint32_t>(_mm_movemask_epi8(mask.raw));
}
inline F32 max(F32 a, F32 b) { return {_mm_max_ps(b.raw, a.raw)}; }
inline F64 max(F64 a, F64 b) { return {_mm_max_pd(b.raw, a.raw)}; }
inline U8 max(U8 a, U8 b) { return {_mm_max_epu8(a.raw, b.raw)}; }
inline I16 max(I16 a, I16 b) { return {_mm_max_epi16(a.raw, b.raw)}; }
inline F32 min(F32 a, F32 b) { return {_mm_min_ps(b.raw, a.raw)}; }
inline F64 min(F64 a, F64 b) { return {_mm_min_pd(b.raw, a.raw)}; }
inline U8 min(U8 a, U8 b) { return {_mm_min_epu8(a.raw, b.raw)}; }
inline I16 min(I16 a, I16 b) { return {_mm_min_epi16(a.raw, b.raw)}; }
inline U16 max(U16 a, U16 b) { return {_mm_add_epi16(a.raw, _mm_subs_epu16(b.raw, a.raw))}; }
inline U16 min(U16 a, U16 b) { return {_mm_sub_epi16(a.raw, _mm_subs_epu16(a.raw, b.raw))}; }

template <size_t Bytes, class T>
inline Vec<T> upper(Vec<T> v) {
  return vec<T>(_mm_srli_si128(bits(v), Bytes));
}
template <class T>
inline Vec<T> evens(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8) {
    return vec<T>(_mm_unpacklo_epi64(bits(a), bits(b)));
  } else if constexpr (sizeof(T) == 4) {
    return vec<T>(_mm_shuffle_ps(floats(a), floats(b), 0x88));
  } else if constexpr (sizeof(T) == 2) {
    const __m128i keep = _mm_set1_epi32(1);
    return {_mm_packs_epi32(_mm_madd_epi16(a.raw, keep), _mm_madd_epi16(b.raw, keep))};
  } else {
    const __m128i keep = _mm_set1_epi16(0xFF);
    return {_mm_packus_epi16(_mm_and_si128(a.raw, keep), _mm_and_si128(b.raw, keep))};
  }
}
template <class T>
inline Vec<T> odds(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8)
    return vec<T>(_mm_unpackhi_epi64(bits(a), bits(b)));
  else if constexpr (sizeof(T) == 4)
    return vec<T>(_mm_shuffle_ps(floats(a), floats(b), 0xDD));
  else if constexpr (sizeof(T) == 2)
    return {_mm_packs_epi32(_mm_srai_epi32(a.raw, 16), _mm_srai_epi32(b.raw, 16))};
  else
    return {_mm_packus_epi16(_mm_srli_epi16(a.raw, 8), _mm_srli_epi16(b.raw, 8))};
}
template <size_t Bytes, class T>
inline Vec<T> slide_bytes_up(Vec<T> v) {
  return vec<T>(_mm_slli_si128(bits(v), Bytes));
}
template <size_t Lanes, class T>
  requires(Lanes < lanes<T>)
inline Vec<T> shifted(Vec<T> a, Vec<T> b) {
  constexpr int bytes = Lanes * sizeof(T);
  const __m128 middle = _mm_shuffle_ps(floats(a), floats(b), 0x4E);
  if constexpr (bytes == 8)
    return vec<T>(middle);
  else if constexpr (bytes == 4)
    return vec<T>(_mm_shuffle_ps(floats(a), middle, 0x99));
  else if constexpr (bytes == 12)
    return vec<T>(_mm_shuffle_ps(middle, floats(b), 0x99));
  else
    return bit_or(upper<bytes>(a), slide_bytes_up<16 - bytes>(b));
}
template <class T>
inline Vec<T> load_groups(const T* from, size_t /*step*/) {
  return load(from);
}
template <int Half, class T>
inline Vec<T> zip(Vec<T> a, Vec<T> b) {
  const auto x = bits(a);
  const auto y = bits(b);
  if constexpr (sizeof(T) == 8)
    return vec<T>(Half == 0 ? _mm_unpacklo_epi64(x, y) : _mm_unpackhi_epi64(x, y));
  else if constexpr (sizeof(T) == 4)
    return vec<T>(Half == 0 ? _mm_unpacklo_epi32(x, y) : _mm_unpackhi_epi32(x, y));
  else if constexpr (sizeof(T) == 2)
    return vec<T>(Half == 0 ? _mm_unpacklo_epi16(x, y) : _mm_unpackhi_epi16(x, y));
  else
    return vec<T>(Half == 0 ? _mm_unpacklo_epi8(x, y) : _mm_unpackhi_epi8(x, y));
}
inline F32 gather(const float* from, const int32_t* indices) {
  return {_mm_setr_ps(from[indices[0]], from[indices[1]], from[indices[2]], from[indices[3]])};
}

inline F32 to_float(I32 v) { return {_mm_cvtepi32_ps(v.raw)}; }
inline I32 truncate(F32 v) { return {_mm_cvttps_epi32(v.raw)}; }
template <int Half, class Wide, class T>
inline Vec<Wide> extend(Vec<T> v) {
  if constexpr (std::is_unsigned_v<T>)
    return {zip<Half>(v, splat(T{0})).raw};
  else
    return shift_right<8 * sizeof(T)>(Vec<Wide>{zip<Half>(v, v).raw});
}
template <class Wide, class T>
  requires Widens<Wide, T>
inline Vec<Wide> widen_low(Vec<T> v) {
  if constexpr (sizeof(Wide) == 2 * sizeof(T))
    return extend<0, Wide>(v);
  else if constexpr (std::is_unsigned_v<T>)
    return extend<0, Wide>(extend<0, uint16_t>(v));
  else
    return shift_right<24>(I32{zip<0>(I16{zip<0>(v, v).raw}, I16{zip<0>(v, v).raw}).raw});
}
template <class Wide, class T>
  requires Widens<Wide, T>
inline Vec<Wide> extend_high(Vec<T> v) {
  return extend<1, Wide>(v);
}
template <class Wide, AsWideAs<float> T>
  requires is<Wide, double>
inline F64 widen_low(Vec<T> v) {
  if constexpr (is<T, float>)
    return {_mm_cvtps_pd(v.raw)};
  else if constexpr (is<T, int32_t>)
    return {_mm_cvtepi32_pd(v.raw)};
  else
    return add(F64{_mm_cvtepi32_pd(bit_xor(v, splat(T{1} << 31)).raw)}, splat(0x1p31));
}
template <class Narrow, class T>
  requires Halves<Narrow, T>
inline Vec<Narrow> narrow(Vec<T> a, Vec<T> b) {
  if constexpr (is<Narrow, uint16_t>) {
    // There is only the signed pack, so the range moves down for it and back.
    const auto lowered = [](I32 v) {
      return sub(I32{_mm_andnot_si128(_mm_srai_epi32(v.raw, 31), v.raw)}, splat(0x8000)).raw;
    };
    return bit_xor(U16{_mm_packs_epi32(lowered(a), lowered(b))}, splat<uint16_t>(0x8000));
  } else if constexpr (is<Narrow, int16_t>) {
    return {_mm_packs_epi32(a.raw, b.raw)};
  } else {
    return {is<Narrow, int8_t> ? _mm_packs_epi16(a.raw, b.raw) : _mm_packus_epi16(a.raw, b.raw)};
  }
}
template <class Narrow>
  requires is<Narrow, float>
inline F32 narrow(F64 a, F64 b) {
  return {_mm_movelh_ps(_mm_cvtpd_ps(a.raw), _mm_cvtpd_ps(b.raw))};
}

}  // namespace poolpack::sse2
