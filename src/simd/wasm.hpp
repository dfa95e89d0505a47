// WebAssembly SIMD, with or without the relaxed instructions. simd.hpp states what each primitive
// does. A relaxed instruction appears only where its operands leave the host no freedom.
#pragma once

#include <wasm_simd128.h>

#include "simd/common.hpp"

#define POOLPACK_HAS_IEEE_MAXIMUM
#define POOLPACK_HAS_BYTE_SHUFFLE

namespace poolpack::wasm {

template <class T>
struct Vec {
  v128_t raw;
};
template <class T>
struct Mask {
  v128_t raw;
};

inline constexpr size_t vector_bytes = 16;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);
inline constexpr bool has_double_lanes = true;
inline constexpr bool exact_float_compares = true;

template <class T>
inline Vec<T> opaque(Vec<T> v) {
  __asm__("" : "+r"(v.raw));
  return v;
}

template <Number T>
inline Vec<T> splat(T value) {
  if constexpr (is<T, float>)
    return {wasm_f32x4_splat(value)};
  else if constexpr (is<T, double>)
    return {wasm_f64x2_splat(value)};
  else if constexpr (sizeof(T) == 8)
    return {wasm_i64x2_splat(static_cast<int64_t>(value))};
  else if constexpr (sizeof(T) == 4)
    return {wasm_i32x4_splat(static_cast<int32_t>(value))};
  else if constexpr (sizeof(T) == 2)
    return {wasm_i16x8_splat(static_cast<int16_t>(value))};
  else
    return {wasm_i8x16_splat(static_cast<int8_t>(value))};
}
template <class T>
inline T first(Vec<T> v) {
  if constexpr (is<T, float>)
    return wasm_f32x4_extract_lane(v.raw, 0);
  else if constexpr (is<T, double>)
    return wasm_f64x2_extract_lane(v.raw, 0);
  else if constexpr (sizeof(T) == 8)
    return static_cast<T>(wasm_i64x2_extract_lane(v.raw, 0));
  else
    return static_cast<T>(wasm_i32x4_extract_lane(v.raw, 0));
}

template <Number T>
inline Vec<T> load(const T* from) {
  return {wasm_v128_load(from)};
}
template <class T>
inline void store(T* to, Vec<T> v) {
  wasm_v128_store(to, v.raw);
}
template <Number T>
inline Vec<T> load_partial(const T* from, size_t count) {
  if constexpr (sizeof(T) < 4) {
    const Words words = read_words<T>(from, count * sizeof(T));
    return {wasm_u64x2_make(words.low, words.high)};
  }
  if (sizeof(T) == 4 && count == 1) return {wasm_v128_load32_zero(from)};
  const v128_t two = wasm_v128_load64_zero(from);
  return {sizeof(T) == 8 || count == 2 ? two : wasm_v128_load32_lane(from + 2, two, 2)};
}
template <class T>
inline void store_partial(T* to, Vec<T> v, size_t count) {
  if constexpr (sizeof(T) < 4) {
    const Words words{wasm_u64x2_extract_lane(v.raw, 0), wasm_u64x2_extract_lane(v.raw, 1)};
    return write_words<T>(to, words, count * sizeof(T));
  }
  if (sizeof(T) == 4 && count == 1) return wasm_v128_store32_lane(to, v.raw, 0);
  wasm_v128_store64_lane(to, v.raw, 0);
  if (sizeof(T) == 4 && count == 3) wasm_v128_store32_lane(to + 2, v.raw, 2);
}
template <size_t Lanes, Number T>
inline Vec<T> load_low(const T* from) {
  return {Lanes * sizeof(T) == 8 ? wasm_v128_load64_zero(from) : wasm_v128_load32_zero(from)};
}
template <size_t Lanes, class T>
inline void store_low(T* to, Vec<T> v) {
  if constexpr (Lanes * sizeof(T) == 8)
    wasm_v128_store64_lane(to, v.raw, 0);
  else
    wasm_v128_store32_lane(to, v.raw, 0);
}

template <class T>
inline Vec<T> bit_and(Vec<T> a, Vec<T> b) {
  return {wasm_v128_and(a.raw, b.raw)};
}
template <class T>
inline Vec<T> bit_or(Vec<T> a, Vec<T> b) {
  return {wasm_v128_or(a.raw, b.raw)};
}
template <class T>
inline Vec<T> bit_xor(Vec<T> a, Vec<T> b) {
  return {wasm_v128_xor(a.raw, b.raw)};
}
template <int Bits>
inline I16 shift_left(I16 v) {
  return {wasm_i16x8_shl(v.raw, Bits)};
}
template <int Bits>
inline I32 shift_left(I32 v) {
  return {wasm_i32x4_shl(v.raw, Bits)};
}
template <int Bits>
inline I16 shift_right(I16 v) {
  return {wasm_i16x8_shr(v.raw, Bits)};
}
template <int Bits>
inline I32 shift_right(I32 v) {
  return {wasm_i32x4_shr(v.raw, Bits)};
}
inline U16 shift_right(U16 v, int count) { return {wasm_u16x8_shr(v.raw, count)}; }
inline U32 shift_right(U32 v, int count) { return {wasm_u32x4_shr(v.raw, count)}; }
template <int Bits>
inline U64 shift_left(U64 v) {
  return {wasm_i64x2_shl(v.raw, Bits)};
}
template <int Bits>
inline U64 shift_right(U64 v) {
  return {wasm_u64x2_shr(v.raw, Bits)};
}
inline I64 sign_fill(I64 v) { return {wasm_i64x2_shr(v.raw, 63)}; }

inline F32 add(F32 a, F32 b) { return {wasm_f32x4_add(a.raw, b.raw)}; }
inline F64 add(F64 a, F64 b) { return {wasm_f64x2_add(a.raw, b.raw)}; }
inline I8 add(I8 a, I8 b) { return {wasm_i8x16_add(a.raw, b.raw)}; }
inline I16 add(I16 a, I16 b) { return {wasm_i16x8_add(a.raw, b.raw)}; }
inline I32 add(I32 a, I32 b) { return {wasm_i32x4_add(a.raw, b.raw)}; }
inline I64 add(I64 a, I64 b) { return {wasm_i64x2_add(a.raw, b.raw)}; }
inline F32 sub(F32 a, F32 b) { return {wasm_f32x4_sub(a.raw, b.raw)}; }
inline F64 sub(F64 a, F64 b) { return {wasm_f64x2_sub(a.raw, b.raw)}; }
inline I8 sub(I8 a, I8 b) { return {wasm_i8x16_sub(a.raw, b.raw)}; }
inline I16 sub(I16 a, I16 b) { return {wasm_i16x8_sub(a.raw, b.raw)}; }
inline I32 sub(I32 a, I32 b) { return {wasm_i32x4_sub(a.raw, b.raw)}; }
inline I64 sub(I64 a, I64 b) { return {wasm_i64x2_sub(a.raw, b.raw)}; }
inline F32 mul(F32 a, F32 b) { return {wasm_f32x4_mul(a.raw, b.raw)}; }
inline F64 mul(F64 a, F64 b) { return {wasm_f64x2_mul(a.raw, b.raw)}; }
inline I16 mul(I16 a, I16 b) { return {wasm_i16x8_mul(a.raw, b.raw)}; }
inline I32 mul(I32 a, I32 b) { return {wasm_i32x4_mul(a.raw, b.raw)}; }
inline I32 multiply_pairs(I16 a, I16 b) { return {wasm_i32x4_dot_i16x8(a.raw, b.raw)}; }
inline F32 divide(F32 a, F32 b) { return {wasm_f32x4_div(a.raw, b.raw)}; }
inline F64 divide(F64 a, F64 b) { return {wasm_f64x2_div(a.raw, b.raw)}; }
inline F64 square_root(F64 v) { return {wasm_f64x2_sqrt(v.raw)}; }
// There is no unordered compare.
template <Real T>
inline Vec<T> nan_witness(Vec<T> a, Vec<T> b) {
  return add(a, b);
}

inline Mask<float> greater(F32 a, F32 b) { return {wasm_f32x4_gt(a.raw, b.raw)}; }
inline Mask<double> greater(F64 a, F64 b) { return {wasm_f64x2_gt(a.raw, b.raw)}; }
inline Mask<int8_t> greater(I8 a, I8 b) { return {wasm_i8x16_gt(a.raw, b.raw)}; }
inline Mask<uint8_t> greater(U8 a, U8 b) { return {wasm_u8x16_gt(a.raw, b.raw)}; }
inline Mask<int16_t> greater(I16 a, I16 b) { return {wasm_i16x8_gt(a.raw, b.raw)}; }
inline Mask<uint16_t> greater(U16 a, U16 b) { return {wasm_u16x8_gt(a.raw, b.raw)}; }
inline Mask<int32_t> greater(I32 a, I32 b) { return {wasm_i32x4_gt(a.raw, b.raw)}; }
inline Mask<uint32_t> greater(U32 a, U32 b) { return {wasm_u32x4_gt(a.raw, b.raw)}; }
inline Mask<int64_t> greater(I64 a, I64 b) { return {wasm_i64x2_gt(a.raw, b.raw)}; }
inline Mask<float> equal(F32 a, F32 b) { return {wasm_f32x4_eq(a.raw, b.raw)}; }
inline Mask<double> equal(F64 a, F64 b) { return {wasm_f64x2_eq(a.raw, b.raw)}; }
inline Mask<int8_t> equal(I8 a, I8 b) { return {wasm_i8x16_eq(a.raw, b.raw)}; }
inline Mask<int16_t> equal(I16 a, I16 b) { return {wasm_i16x8_eq(a.raw, b.raw)}; }
inline Mask<int32_t> equal(I32 a, I32 b) { return {wasm_i32x4_eq(a.raw, b.raw)}; }
inline Mask<int64_t> equal(I64 a, I64 b) { return {wasm_i64x2_eq(a.raw, b.raw)}; }
template <class T>
inline Mask<T> both(Mask<T> a, Mask<T> b) {
  return {wasm_v128_and(a.raw, b.raw)};
}
template <class T>
inline Mask<T> either(Mask<T> a, Mask<T> b) {
  return {wasm_v128_or(a.raw, b.raw)};
}
template <class T>
inline uint64_t lane_bits(Mask<T> mask) {
  if constexpr (sizeof(T) >= 4)
    return sizeof(T) == 8 ? wasm_i64x2_bitmask(mask.raw) : wasm_i32x4_bitmask(mask.raw);
  else
    return sizeof(T) == 2 ? wasm_i16x8_bitmask(mask.raw) : wasm_i8x16_bitmask(mask.raw);
}
inline F32 max(F32 a, F32 b) { return {wasm_f32x4_pmax(a.raw, b.raw)}; }
inline F64 max(F64 a, F64 b) { return {wasm_f64x2_pmax(a.raw, b.raw)}; }
inline I8 max(I8 a, I8 b) { return {wasm_i8x16_max(a.raw, b.raw)}; }
inline U8 max(U8 a, U8 b) { return {wasm_u8x16_max(a.raw, b.raw)}; }
inline I16 max(I16 a, I16 b) { return {wasm_i16x8_max(a.raw, b.raw)}; }
inline U16 max(U16 a, U16 b) { return {wasm_u16x8_max(a.raw, b.raw)}; }
inline I32 max(I32 a, I32 b) { return {wasm_i32x4_max(a.raw, b.raw)}; }
inline U32 max(U32 a, U32 b) { return {wasm_u32x4_max(a.raw, b.raw)}; }
inline F32 min(F32 a, F32 b) { return {wasm_f32x4_pmin(a.raw, b.raw)}; }
inline F64 min(F64 a, F64 b) { return {wasm_f64x2_pmin(a.raw, b.raw)}; }
inline I8 min(I8 a, I8 b) { return {wasm_i8x16_min(a.raw, b.raw)}; }
inline U8 min(U8 a, U8 b) { return {wasm_u8x16_min(a.raw, b.raw)}; }
inline I16 min(I16 a, I16 b) { return {wasm_i16x8_min(a.raw, b.raw)}; }
inline U16 min(U16 a, U16 b) { return {wasm_u16x8_min(a.raw, b.raw)}; }
inline I32 min(I32 a, I32 b) { return {wasm_i32x4_min(a.raw, b.raw)}; }
inline U32 min(U32 a, U32 b) { return {wasm_u32x4_min(a.raw, b.raw)}; }
// One instruction on an ARM host, and about eight on x86.
inline F32 maximum(F32 a, F32 b) { return {wasm_f32x4_max(a.raw, b.raw)}; }
inline F64 maximum(F64 a, F64 b) { return {wasm_f64x2_max(a.raw, b.raw)}; }
inline F32 minimum(F32 a, F32 b) { return {wasm_f32x4_min(a.raw, b.raw)}; }
inline F64 minimum(F64 a, F64 b) { return {wasm_f64x2_min(a.raw, b.raw)}; }

template <size_t Bytes, class T>
inline Vec<T> upper(Vec<T> v) {
  if constexpr (Bytes == 8)
    return {wasm_i32x4_shuffle(v.raw, v.raw, 2, 3, 0, 1)};
  else if constexpr (Bytes == 4)
    return {wasm_i32x4_shuffle(v.raw, v.raw, 1, 0, 3, 2)};
  else
    return {wasm_u32x4_shr(v.raw, 8 * Bytes)};
}
template <class T>
inline Vec<T> evens(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8)
    return {wasm_i64x2_shuffle(a.raw, b.raw, 0, 2)};
  else if constexpr (sizeof(T) == 4)
    return {wasm_i32x4_shuffle(a.raw, b.raw, 0, 2, 4, 6)};
  else if constexpr (sizeof(T) == 2)
    return {wasm_i16x8_shuffle(a.raw, b.raw, 0, 2, 4, 6, 8, 10, 12, 14)};
  else
    return {wasm_i8x16_shuffle(a.raw, b.raw, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28,
                               30)};
}
template <class T>
inline Vec<T> odds(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8)
    return {wasm_i64x2_shuffle(a.raw, b.raw, 1, 3)};
  else if constexpr (sizeof(T) == 4)
    return {wasm_i32x4_shuffle(a.raw, b.raw, 1, 3, 5, 7)};
  else if constexpr (sizeof(T) == 2)
    return {wasm_i16x8_shuffle(a.raw, b.raw, 1, 3, 5, 7, 9, 11, 13, 15)};
  else
    return {wasm_i8x16_shuffle(a.raw, b.raw, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29,
                               31)};
}
template <size_t Lanes, class T>
  requires(Lanes < lanes<T>)
inline Vec<T> shifted(Vec<T> a, Vec<T> b) {
  constexpr int n = Lanes * sizeof(T);
  return {wasm_i8x16_shuffle(a.raw, b.raw, n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7,
                             n + 8, n + 9, n + 10, n + 11, n + 12, n + 13, n + 14, n + 15)};
}
template <class T>
inline Vec<T> load_groups(const T* from, size_t /*step*/) {
  return load(from);
}
template <int Half, class T>
inline Vec<T> zip(Vec<T> a, Vec<T> b) {
  constexpr int n = Half * lanes<T> / 2;
  if constexpr (sizeof(T) == 8)
    return {wasm_i64x2_shuffle(a.raw, b.raw, n, n + 2)};
  else if constexpr (sizeof(T) == 4)
    return {wasm_i32x4_shuffle(a.raw, b.raw, n, n + 4, n + 1, n + 5)};
  else if constexpr (sizeof(T) == 2)
    return {wasm_i16x8_shuffle(a.raw, b.raw, n, n + 8, n + 1, n + 9, n + 2, n + 10, n + 3, n + 11)};
  else
    return {wasm_i8x16_shuffle(a.raw, b.raw, n, n + 16, n + 1, n + 17, n + 2, n + 18, n + 3, n + 19,
                               n + 4, n + 20, n + 5, n + 21, n + 6, n + 22, n + 7, n + 23)};
}
inline F32 gather(const float* from, const int32_t* indices) {
  return {wasm_f32x4_make(from[indices[0]], from[indices[1]], from[indices[2]], from[indices[3]])};
}

// Of lanes that it knows not to be negative, LLVM makes the unsigned conversion, which x86 lacks.
inline F32 to_float(I32 v) { return {wasm_f32x4_convert_i32x4(opaque(v).raw)}; }
template <class Wide, class T>
  requires Widens<Wide, T>
inline Vec<Wide> widen_low(Vec<T> v) {
  constexpr bool sign = std::is_signed_v<T>;
  v128_t x = v.raw;
  if (sizeof(T) == 1) x = sign ? wasm_i16x8_extend_low_i8x16(x) : wasm_u16x8_extend_low_u8x16(x);
  if (sizeof(Wide) == 4) x = sign ? wasm_i32x4_extend_low_i16x8(x) : wasm_u32x4_extend_low_u16x8(x);
  return {x};
}
template <class Wide, class T>
  requires Widens<Wide, T>
inline Vec<Wide> extend_high(Vec<T> v) {
  constexpr bool sign = std::is_signed_v<T>;
  if constexpr (sizeof(T) == 1)
    return {sign ? wasm_i16x8_extend_high_i8x16(v.raw) : wasm_u16x8_extend_high_u8x16(v.raw)};
  else
    return {sign ? wasm_i32x4_extend_high_i16x8(v.raw) : wasm_u32x4_extend_high_u16x8(v.raw)};
}
template <class Wide, AsWideAs<float> T>
  requires is<Wide, double>
inline F64 widen_low(Vec<T> v) {
  if constexpr (is<T, float>)
    return {wasm_f64x2_promote_low_f32x4(v.raw)};
  else
    return {is<T, int32_t> ? wasm_f64x2_convert_low_i32x4(v.raw)
                           : wasm_f64x2_convert_low_u32x4(v.raw)};
}
template <class Narrow, class T>
  requires Halves<Narrow, T>
inline Vec<Narrow> narrow(Vec<T> a, Vec<T> b) {
  if constexpr (is<Narrow, int16_t>)
    return {wasm_i16x8_narrow_i32x4(a.raw, b.raw)};
  else if constexpr (is<Narrow, uint16_t>)
    return {wasm_u16x8_narrow_i32x4(a.raw, b.raw)};
  else if constexpr (is<Narrow, int8_t>)
    return {wasm_i8x16_narrow_i16x8(a.raw, b.raw)};
  else
    return {wasm_u8x16_narrow_i16x8(a.raw, b.raw)};
}
template <class Narrow>
  requires is<Narrow, float>
inline F32 narrow(F64 a, F64 b) {
  return {wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(a.raw),
                             wasm_f32x4_demote_f64x2_zero(b.raw), 0, 2)};
}

#ifdef __wasm_relaxed_simd__
#define POOLPACK_WASM_NAME "relaxed-simd"
inline I16 multiply_q15(I16 a, I16 b) { return {wasm_i16x8_relaxed_q15mulr(a.raw, b.raw)}; }
inline I32 truncate(F32 v) { return {wasm_i32x4_relaxed_trunc_f32x4(v.raw)}; }
template <class T, AsWideAs<T> M>
inline Vec<T> select(Mask<M> mask, Vec<T> a, Vec<T> b) {
  return {wasm_i8x16_relaxed_laneselect(a.raw, b.raw, mask.raw)};
}
inline v128_t swizzle(v128_t v, v128_t order) { return wasm_i8x16_relaxed_swizzle(v, order); }
#else
#define POOLPACK_WASM_NAME "simd"
inline I16 multiply_q15(I16 a, I16 b) { return {wasm_i16x8_q15mulr_sat(a.raw, b.raw)}; }
inline I32 truncate(F32 v) { return {wasm_i32x4_trunc_sat_f32x4(v.raw)}; }
template <class T, AsWideAs<T> M>
inline Vec<T> select(Mask<M> mask, Vec<T> a, Vec<T> b) {
  return {wasm_v128_bitselect(a.raw, b.raw, mask.raw)};
}
inline v128_t swizzle(v128_t v, v128_t order) { return wasm_i8x16_swizzle(v, order); }
#endif

inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  wasm_v128_store(to, swizzle(wasm_v128_load(from), wasm_v128_load(order)));
}

}  // namespace poolpack::wasm
