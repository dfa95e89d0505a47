// WebAssembly SIMD, with or without the relaxed instructions. simd.hpp states what each primitive
// does. A relaxed instruction appears only where its operands leave the host no freedom, or where
// the result has a tolerance.
#pragma once

#include <wasm_simd128.h>

#include "simd/common.hpp"

#define POOLPACK_HAS_IEEE_MAXIMUM
#define POOLPACK_HAS_BYTE_SHUFFLE

namespace poolpack::wasm {

using Vec = v128_t;
inline constexpr size_t vector_bytes = 16;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);
inline constexpr bool exact_float_compares = true;

template <class T>
inline Vec splat(T value) {
  if constexpr (is<T, float>)
    return wasm_f32x4_splat(value);
  else if constexpr (sizeof(T) == 4)
    return wasm_i32x4_splat(static_cast<int32_t>(value));
  else if constexpr (sizeof(T) == 2)
    return wasm_i16x8_splat(static_cast<int16_t>(value));
  else
    return wasm_i8x16_splat(static_cast<int8_t>(value));
}
template <class T>
inline T first(Vec v) {
  if constexpr (is<T, float>)
    return wasm_f32x4_extract_lane(v, 0);
  else
    return static_cast<T>(wasm_i32x4_extract_lane(v, 0));
}

template <class T>
inline Vec load(const void* from) {
  return wasm_v128_load(from);
}
template <class T>
inline void store(void* to, Vec v) {
  wasm_v128_store(to, v);
}
// Narrow types take many branches, which all kernels share to keep the module small.
[[gnu::noinline]] inline Vec load_bytes(const void* from, size_t bytes) {
  const Words words = read_words<uint8_t>(from, bytes);
  return wasm_u64x2_make(words.low, words.high);
}
[[gnu::noinline]] inline void store_bytes(void* to, Vec v, size_t bytes) {
  write_words<uint8_t>(to, {wasm_u64x2_extract_lane(v, 0), wasm_u64x2_extract_lane(v, 1)}, bytes);
}
template <class T>
inline Vec load_partial(const void* from, size_t count) {
  if constexpr (sizeof(T) < 4) return load_bytes(from, count * sizeof(T));
  const auto* at = static_cast<const uint32_t*>(from);
  if (count * sizeof(T) == 4) return wasm_v128_load32_zero(at);
  const Vec two = wasm_v128_load64_zero(at);
  return count * sizeof(T) == 8 ? two : wasm_v128_load32_lane(at + 2, two, 2);
}
template <class T>
inline void store_partial(void* to, Vec v, size_t count) {
  if constexpr (sizeof(T) < 4) return store_bytes(to, v, count * sizeof(T));
  auto* at = static_cast<uint32_t*>(to);
  if (count * sizeof(T) == 4) return wasm_v128_store32_lane(at, v, 0);
  wasm_v128_store64_lane(at, v, 0);
  if (count * sizeof(T) == 12) wasm_v128_store32_lane(at + 2, v, 2);
}
template <class T>
inline Vec load_low(const void* from) {
  return sizeof(T) == 2 ? wasm_v128_load64_zero(from) : wasm_v128_load32_zero(from);
}
template <class T>
inline void store_low(void* to, Vec v) {
  if constexpr (sizeof(T) == 2)
    wasm_v128_store64_lane(to, v, 0);
  else
    wasm_v128_store32_lane(to, v, 0);
}

inline Vec bit_and(Vec a, Vec b) { return wasm_v128_and(a, b); }
inline Vec bit_or(Vec a, Vec b) { return wasm_v128_or(a, b); }
inline Vec bit_xor(Vec a, Vec b) { return wasm_v128_xor(a, b); }
template <int Bits>
inline Vec shift_left(Vec v) {
  return wasm_i32x4_shl(v, Bits);
}
template <class T, int Bits>
inline Vec shift_right(Vec v) {
  if constexpr (is<T, int16_t>)
    return wasm_i16x8_shr(v, Bits);
  else if constexpr (is<T, int32_t>)
    return wasm_i32x4_shr(v, Bits);
  else
    return wasm_u32x4_shr(v, Bits);
}

template <class T>
inline Vec add(Vec a, Vec b) {
  return is<T, float> ? wasm_f32x4_add(a, b) : wasm_i32x4_add(a, b);
}
template <class T>
inline Vec sub(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return wasm_f32x4_sub(a, b);
  else
    return sizeof(T) == 2 ? wasm_i16x8_sub(a, b) : wasm_i32x4_sub(a, b);
}
template <class T>
inline Vec mul(Vec a, Vec b) {
  return is<T, float> ? wasm_f32x4_mul(a, b) : wasm_i32x4_mul(a, b);
}
inline Vec divide(Vec a, Vec b) { return wasm_f32x4_div(a, b); }
inline Vec square_root(Vec v) { return wasm_f32x4_sqrt(v); }
inline Vec to_float(Vec v) { return wasm_f32x4_convert_i32x4(v); }
// There is no unordered compare.
inline Vec nan_witness(Vec a, Vec b) { return wasm_f32x4_add(a, b); }
inline void add_to_totals(double* totals, Vec v) {
  const Vec low = wasm_f64x2_promote_low_f32x4(v);
  const Vec high = wasm_f64x2_promote_low_f32x4(wasm_i64x2_shuffle(v, v, 1, 1));
  wasm_v128_store(totals, wasm_f64x2_add(wasm_v128_load(totals), low));
  wasm_v128_store(totals + 2, wasm_f64x2_add(wasm_v128_load(totals + 2), high));
}

template <class T>
inline Vec greater(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return wasm_f32x4_gt(a, b);
  else if constexpr (is<T, int32_t>)
    return wasm_i32x4_gt(a, b);
  else if constexpr (is<T, int16_t>)
    return wasm_i16x8_gt(a, b);
  else if constexpr (is<T, int8_t>)
    return wasm_i8x16_gt(a, b);
  else
    return wasm_u8x16_gt(a, b);
}
template <class T>
inline Vec equal(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return wasm_f32x4_eq(a, b);
  else if constexpr (sizeof(T) == 4)
    return wasm_i32x4_eq(a, b);
  else
    return sizeof(T) == 2 ? wasm_i16x8_eq(a, b) : wasm_i8x16_eq(a, b);
}
inline Vec both(Vec a, Vec b) { return wasm_v128_and(a, b); }
template <class T>
inline uint64_t lane_bits(Vec mask) {
  if constexpr (sizeof(T) == 4)
    return wasm_i32x4_bitmask(mask);
  else
    return sizeof(T) == 2 ? wasm_i16x8_bitmask(mask) : wasm_i8x16_bitmask(mask);
}
template <class T>
inline Vec max(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return wasm_f32x4_pmax(a, b);
  else if constexpr (sizeof(T) == 4)
    return is<T, int32_t> ? wasm_i32x4_max(a, b) : wasm_u32x4_max(a, b);
  else if constexpr (sizeof(T) == 2)
    return is<T, int16_t> ? wasm_i16x8_max(a, b) : wasm_u16x8_max(a, b);
  else
    return is<T, int8_t> ? wasm_i8x16_max(a, b) : wasm_u8x16_max(a, b);
}
template <class T>
inline Vec min(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return wasm_f32x4_pmin(a, b);
  else if constexpr (sizeof(T) == 4)
    return is<T, int32_t> ? wasm_i32x4_min(a, b) : wasm_u32x4_min(a, b);
  else if constexpr (sizeof(T) == 2)
    return is<T, int16_t> ? wasm_i16x8_min(a, b) : wasm_u16x8_min(a, b);
  else
    return is<T, int8_t> ? wasm_i8x16_min(a, b) : wasm_u8x16_min(a, b);
}
// One instruction on an ARM host, and about eight on x86.
inline Vec maximum(Vec a, Vec b) { return wasm_f32x4_max(a, b); }
inline Vec minimum(Vec a, Vec b) { return wasm_f32x4_min(a, b); }

template <class T>
inline Vec widen(Vec v) {
  if constexpr (is<T, int16_t>)
    return wasm_i32x4_extend_low_i16x8(v);
  else if constexpr (is<T, int8_t>)
    return wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16(v));
  else
    return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(v));
}
template <class T>
inline Vec narrow(Vec v) {
  const Vec words = wasm_i16x8_narrow_i32x4(v, v);
  if constexpr (is<T, int16_t>)
    return words;
  else if constexpr (is<T, int8_t>)
    return wasm_i8x16_narrow_i16x8(words, words);
  else
    return wasm_u8x16_narrow_i16x8(words, words);
}
template <size_t Bytes>
inline Vec upper(Vec v) {
  if constexpr (Bytes == 8)
    return wasm_i32x4_shuffle(v, v, 2, 3, 0, 1);
  else if constexpr (Bytes == 4)
    return wasm_i32x4_shuffle(v, v, 1, 0, 3, 2);
  else
    return wasm_u32x4_shr(v, 8 * Bytes);
}
template <class T>
inline Vec evens(Vec a, Vec b) {
  if constexpr (sizeof(T) == 8)
    return wasm_i64x2_shuffle(a, b, 0, 2);
  else if constexpr (sizeof(T) == 4)
    return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6);
  else if constexpr (sizeof(T) == 2)
    return wasm_i16x8_shuffle(a, b, 0, 2, 4, 6, 8, 10, 12, 14);
  else
    return wasm_i8x16_shuffle(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}
inline Vec odds(Vec a, Vec b) { return wasm_i32x4_shuffle(a, b, 1, 3, 5, 7); }
template <int Lanes>
inline Vec shifted(Vec a, Vec b) {
  return wasm_i32x4_shuffle(a, b, Lanes, Lanes + 1, Lanes + 2, Lanes + 3);
}
inline Vec load_quads(const std::byte* from, size_t /*step*/) { return wasm_v128_load(from); }
template <int Half>
inline Vec zip(Vec a, Vec b) {
  return Half == 0 ? wasm_i32x4_shuffle(a, b, 0, 4, 1, 5) : wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
}
inline Vec gather(const float* from, const int32_t* indices) {
  return wasm_f32x4_make(from[indices[0]], from[indices[1]], from[indices[2]], from[indices[3]]);
}

#ifdef __wasm_relaxed_simd__
#define POOLPACK_WASM_NAME "relaxed-simd"
inline Vec multiply_add(Vec a, Vec b, Vec c) { return wasm_f32x4_relaxed_madd(a, b, c); }
template <class T>
inline Vec select(Vec mask, Vec a, Vec b) {
  return wasm_i8x16_relaxed_laneselect(a, b, mask);
}
inline Vec swizzle(Vec v, Vec order) { return wasm_i8x16_relaxed_swizzle(v, order); }
#else
#define POOLPACK_WASM_NAME "simd"
inline Vec multiply_add(Vec a, Vec b, Vec c) { return wasm_f32x4_add(wasm_f32x4_mul(a, b), c); }
template <class T>
inline Vec select(Vec mask, Vec a, Vec b) {
  return wasm_v128_bitselect(a, b, mask);
}
inline Vec swizzle(Vec v, Vec order) { return wasm_i8x16_swizzle(v, order); }
#endif

inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  wasm_v128_store(to, swizzle(wasm_v128_load(from), wasm_v128_load(order)));
}

}  // namespace poolpack::wasm
