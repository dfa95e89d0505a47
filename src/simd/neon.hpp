// NEON, on AArch64 and ARMv7. simd.hpp states what each primitive does. ARMv7's float lanes flush
// subnormals whatever the mode, so there the kernels compare floats as integers.
#pragma once

#include <arm_neon.h>

#include "simd/common.hpp"

#define POOLPACK_HAS_BYTE_SHUFFLE
#if defined(__aarch64__) || defined(_M_ARM64)
#define POOLPACK_AARCH64
#define POOLPACK_HAS_HALF_CONVERSION
#define POOLPACK_HAS_IEEE_MAXIMUM
#else
#include <cmath>
#endif

namespace poolpack::neon {

template <class T>
struct Vec {
  uint8x16_t raw;
};
template <class T>
struct Mask {
  uint8x16_t raw;
};

inline constexpr size_t vector_bytes = 16;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);

template <class T>
inline float32x4_t f32(Vec<T> v) {
  return vreinterpretq_f32_u8(v.raw);
}
template <class T>
inline int8x16_t s8(Vec<T> v) {
  return vreinterpretq_s8_u8(v.raw);
}
template <class T>
inline int16x8_t s16(Vec<T> v) {
  return vreinterpretq_s16_u8(v.raw);
}
template <class T>
inline uint16x8_t u16(Vec<T> v) {
  return vreinterpretq_u16_u8(v.raw);
}
template <class T>
inline int32x4_t s32(Vec<T> v) {
  return vreinterpretq_s32_u8(v.raw);
}
template <class T>
inline uint32x4_t u32(Vec<T> v) {
  return vreinterpretq_u32_u8(v.raw);
}
template <class T>
inline uint64x2_t u64(Vec<T> v) {
  return vreinterpretq_u64_u8(v.raw);
}
template <class T, class Register>
inline Mask<T> mask_of(Register bits) {
  return {vec<T>(bits).raw};
}

template <Number T>
inline Vec<T> splat(T value) {
  const auto bits = __builtin_bit_cast(Unsigned<T>, value);
  if constexpr (is<T, float>)
    return vec<T>(vdupq_n_f32(value));
  else if constexpr (sizeof(T) == 8)
    return vec<T>(vdupq_n_u64(bits));
  else if constexpr (sizeof(T) == 4)
    return vec<T>(vdupq_n_u32(bits));
  else if constexpr (sizeof(T) == 2)
    return vec<T>(vdupq_n_u16(bits));
  else
    return {vdupq_n_u8(bits)};
}
template <class T>
inline T first(Vec<T> v) {
  if constexpr (is<T, float>)
    return vgetq_lane_f32(f32(v), 0);
  else if constexpr (sizeof(T) == 8)
    return __builtin_bit_cast(T, vgetq_lane_u64(u64(v), 0));
  else
    return static_cast<T>(vgetq_lane_u32(u32(v), 0));
}

inline uint8x16_t from_words(Words words) {
  return vcombine_u8(vcreate_u8(words.low), vcreate_u8(words.high));
}
template <Number T>
inline Vec<T> load(const T* from) {
  return {vld1q_u8(reinterpret_cast<const uint8_t*>(from))};
}
template <class T>
inline void store(T* to, Vec<T> v) {
  vst1q_u8(reinterpret_cast<uint8_t*>(to), v.raw);
}
template <Number T>
POOLPACK_OUT_OF_LINE Vec<T> load_partial(const T* from, size_t count) {
  return {from_words(read_words<T>(from, count * sizeof(T)))};
}
template <class T>
POOLPACK_OUT_OF_LINE void store_partial(T* to, Vec<T> v, size_t count) {
  write_words<T>(to, {vgetq_lane_u64(u64(v), 0), vgetq_lane_u64(u64(v), 1)}, count * sizeof(T));
}
template <size_t Lanes, Number T>
inline Vec<T> load_low(const T* from) {
  if constexpr (Lanes * sizeof(T) == 8)
    return {from_words({read<uint64_t>(from), 0})};
  else
    return {splat(read<uint32_t>(from)).raw};
}
template <size_t Lanes, class T>
inline void store_low(T* to, Vec<T> v) {
  if constexpr (Lanes * sizeof(T) == 8)
    vst1_u8(reinterpret_cast<uint8_t*>(to), vget_low_u8(v.raw));
  else
    write(to, first(U32{v.raw}));
}

template <class T>
inline Vec<T> bit_and(Vec<T> a, Vec<T> b) {
  return {vandq_u8(a.raw, b.raw)};
}
template <class T>
inline Vec<T> bit_or(Vec<T> a, Vec<T> b) {
  return {vorrq_u8(a.raw, b.raw)};
}
template <class T>
inline Vec<T> bit_xor(Vec<T> a, Vec<T> b) {
  return {veorq_u8(a.raw, b.raw)};
}
template <int Bits>
inline I16 shift_left(I16 v) {
  return vec<int16_t>(vshlq_n_s16(s16(v), Bits));
}
template <int Bits>
inline I32 shift_left(I32 v) {
  return vec<int32_t>(vshlq_n_s32(s32(v), Bits));
}
// The instruction cannot shift right by 0.
template <int Bits>
inline I16 shift_right(I16 v) {
  if constexpr (Bits != 0) v = vec<int16_t>(vshrq_n_s16(s16(v), Bits));
  return v;
}
template <int Bits>
inline I32 shift_right(I32 v) {
  if constexpr (Bits != 0) v = vec<int32_t>(vshrq_n_s32(s32(v), Bits));
  return v;
}
inline U16 shift_right(U16 v, int count) {
  return vec<uint16_t>(vshlq_u16(u16(v), vdupq_n_s16(static_cast<int16_t>(-count))));
}
inline U32 shift_right(U32 v, int count) {
  return vec<uint32_t>(vshlq_u32(u32(v), vdupq_n_s32(-count)));
}

// GCC writes these in plain C, where signed lanes must not wrap.
inline I8 add(I8 a, I8 b) { return {vaddq_u8(a.raw, b.raw)}; }
inline I8 sub(I8 a, I8 b) { return {vsubq_u8(a.raw, b.raw)}; }
inline I16 add(I16 a, I16 b) { return vec<int16_t>(vaddq_u16(u16(a), u16(b))); }
inline I32 add(I32 a, I32 b) { return vec<int32_t>(vaddq_u32(u32(a), u32(b))); }
inline I16 sub(I16 a, I16 b) { return vec<int16_t>(vsubq_u16(u16(a), u16(b))); }
inline I32 sub(I32 a, I32 b) { return vec<int32_t>(vsubq_u32(u32(a), u32(b))); }
inline I16 mul(I16 a, I16 b) { return vec<int16_t>(vmulq_u16(u16(a), u16(b))); }
inline I32 mul(I32 a, I32 b) { return vec<int32_t>(vmulq_u32(u32(a), u32(b))); }
inline F32 add(F32 a, F32 b) { return vec<float>(vaddq_f32(f32(a), f32(b))); }
inline F32 sub(F32 a, F32 b) { return vec<float>(vsubq_f32(f32(a), f32(b))); }
inline F32 mul(F32 a, F32 b) { return vec<float>(vmulq_f32(f32(a), f32(b))); }
inline I16 multiply_q15(I16 a, I16 b) { return vec<int16_t>(vqrdmulhq_s16(s16(a), s16(b))); }
inline I32 multiply_pairs(I16 a, I16 b) {
  const int32x4_t x = vreinterpretq_s32_s16(s16(a));
  const int32x4_t y = vreinterpretq_s32_s16(s16(b));
  return vec<int32_t>(
      vmlal_s16(vmull_s16(vmovn_s32(x), vmovn_s32(y)), vshrn_n_s32(x, 16), vshrn_n_s32(y, 16)));
}
inline F32 nan_witness(F32 a, F32 b) { return vec<float>(vmaxq_f32(f32(a), f32(b))); }

inline Mask<float> greater(F32 a, F32 b) { return mask_of<float>(vcgtq_f32(f32(a), f32(b))); }
inline Mask<int8_t> greater(I8 a, I8 b) { return mask_of<int8_t>(vcgtq_s8(s8(a), s8(b))); }
inline Mask<uint8_t> greater(U8 a, U8 b) { return mask_of<uint8_t>(vcgtq_u8(a.raw, b.raw)); }
inline Mask<int16_t> greater(I16 a, I16 b) { return mask_of<int16_t>(vcgtq_s16(s16(a), s16(b))); }
inline Mask<uint16_t> greater(U16 a, U16 b) { return mask_of<uint16_t>(vcgtq_u16(u16(a), u16(b))); }
inline Mask<int32_t> greater(I32 a, I32 b) { return mask_of<int32_t>(vcgtq_s32(s32(a), s32(b))); }
inline Mask<uint32_t> greater(U32 a, U32 b) { return mask_of<uint32_t>(vcgtq_u32(u32(a), u32(b))); }
inline Mask<float> equal(F32 a, F32 b) { return mask_of<float>(vceqq_f32(f32(a), f32(b))); }
inline Mask<int8_t> equal(I8 a, I8 b) { return mask_of<int8_t>(vceqq_s8(s8(a), s8(b))); }
inline Mask<int16_t> equal(I16 a, I16 b) { return mask_of<int16_t>(vceqq_s16(s16(a), s16(b))); }
inline Mask<int32_t> equal(I32 a, I32 b) { return mask_of<int32_t>(vceqq_s32(s32(a), s32(b))); }
template <class T, AsWideAs<T> M>
inline Vec<T> select(Mask<M> mask, Vec<T> a, Vec<T> b) {
  return {vbslq_u8(mask.raw, a.raw, b.raw)};
}
template <class T>
inline Mask<T> both(Mask<T> a, Mask<T> b) {
  return {vandq_u8(a.raw, b.raw)};
}
template <class T>
inline Mask<T> either(Mask<T> a, Mask<T> b) {
  return {vorrq_u8(a.raw, b.raw)};
}
template <class T>
inline uint64_t lane_bits(Mask<T> mask) {
  const U8 v{mask.raw};
  // Each lane keeps its own bit, and a multiplication adds them all up in the top lane.
  if constexpr (sizeof(T) >= 4) {
    constexpr uint64_t own = sizeof(T) == 8 ? 0x0000'0002'0000'0001 : 0x0008'0004'0002'0001;
    const uint64_t words = vget_lane_u64(vreinterpret_u64_u16(vmovn_u32(u32(v))), 0);
    return (words & own) * 0x0001'0001'0001'0001 >> 48;
  } else {
    const auto bits = [](uint8x8_t half) -> uint64_t {
      const uint64_t own = vget_lane_u64(vreinterpret_u64_u8(half), 0) & 0x8040'2010'0804'0201;
      return own * 0x0101'0101'0101'0101 >> 56;
    };
    if constexpr (sizeof(T) == 2)
      return bits(vmovn_u16(u16(v)));
    else
      return bits(vget_low_u8(v.raw)) | bits(vget_high_u8(v.raw)) << 8;
  }
}
inline I8 max(I8 a, I8 b) { return vec<int8_t>(vmaxq_s8(s8(a), s8(b))); }
inline U8 max(U8 a, U8 b) { return vec<uint8_t>(vmaxq_u8(a.raw, b.raw)); }
inline I16 max(I16 a, I16 b) { return vec<int16_t>(vmaxq_s16(s16(a), s16(b))); }
inline U16 max(U16 a, U16 b) { return vec<uint16_t>(vmaxq_u16(u16(a), u16(b))); }
inline I32 max(I32 a, I32 b) { return vec<int32_t>(vmaxq_s32(s32(a), s32(b))); }
inline U32 max(U32 a, U32 b) { return vec<uint32_t>(vmaxq_u32(u32(a), u32(b))); }
inline I8 min(I8 a, I8 b) { return vec<int8_t>(vminq_s8(s8(a), s8(b))); }
inline U8 min(U8 a, U8 b) { return vec<uint8_t>(vminq_u8(a.raw, b.raw)); }
inline I16 min(I16 a, I16 b) { return vec<int16_t>(vminq_s16(s16(a), s16(b))); }
inline U16 min(U16 a, U16 b) { return vec<uint16_t>(vminq_u16(u16(a), u16(b))); }
inline I32 min(I32 a, I32 b) { return vec<int32_t>(vminq_s32(s32(a), s32(b))); }
inline U32 min(U32 a, U32 b) { return vec<uint32_t>(vminq_u32(u32(a), u32(b))); }

template <size_t Bytes, class T>
inline Vec<T> upper(Vec<T> v) {
  return {vextq_u8(v.raw, v.raw, Bytes)};
}
template <class T>
inline Vec<T> evens(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8)
    return {vcombine_u8(vget_low_u8(a.raw), vget_low_u8(b.raw))};
  else if constexpr (sizeof(T) == 4)
    return vec<T>(vuzpq_u32(u32(a), u32(b)).val[0]);
  else if constexpr (sizeof(T) == 2)
    return vec<T>(vuzpq_u16(u16(a), u16(b)).val[0]);
  else
    return {vuzpq_u8(a.raw, b.raw).val[0]};
}
template <class T>
inline Vec<T> odds(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8)
    return {vcombine_u8(vget_high_u8(a.raw), vget_high_u8(b.raw))};
  else if constexpr (sizeof(T) == 4)
    return vec<T>(vuzpq_u32(u32(a), u32(b)).val[1]);
  else if constexpr (sizeof(T) == 2)
    return vec<T>(vuzpq_u16(u16(a), u16(b)).val[1]);
  else
    return {vuzpq_u8(a.raw, b.raw).val[1]};
}
template <size_t Lanes, class T>
  requires(Lanes < lanes<T>)
inline Vec<T> shifted(Vec<T> a, Vec<T> b) {
  constexpr int bytes = Lanes * sizeof(T);
  return {vextq_u8(a.raw, b.raw, bytes)};
}
template <class T>
inline Vec<T> load_groups(const T* from, size_t /*step*/) {
  return load(from);
}
template <int Half, class T>
inline Vec<T> zip(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8)
    return Half == 0 ? evens(a, b) : odds(a, b);
  else if constexpr (sizeof(T) == 4)
    return vec<T>(vzipq_u32(u32(a), u32(b)).val[Half]);
  else if constexpr (sizeof(T) == 2)
    return vec<T>(vzipq_u16(u16(a), u16(b)).val[Half]);
  else
    return {vzipq_u8(a.raw, b.raw).val[Half]};
}
inline F32 gather(const float* from, const int32_t* indices) {
  float32x4_t v = vld1q_dup_f32(from + indices[0]);
  v = vld1q_lane_f32(from + indices[1], v, 1);
  v = vld1q_lane_f32(from + indices[2], v, 2);
  return vec<float>(vld1q_lane_f32(from + indices[3], v, 3));
}

inline F32 to_float(I32 v) { return vec<float>(vcvtq_f32_s32(s32(v))); }
inline I32 truncate(F32 v) { return vec<int32_t>(vcvtq_s32_f32(f32(v))); }
template <int Half, class Wide, class T>
inline Vec<Wide> extend(Vec<T> v) {
  const uint8x8_t half = Half == 0 ? vget_low_u8(v.raw) : vget_high_u8(v.raw);
  if constexpr (is<T, int16_t>)
    return vec<Wide>(vmovl_s16(vreinterpret_s16_u8(half)));
  else if constexpr (is<T, uint16_t>)
    return vec<Wide>(vmovl_u16(vreinterpret_u16_u8(half)));
  else if constexpr (is<T, int8_t>)
    return vec<Wide>(vmovl_s8(vreinterpret_s8_u8(half)));
  else
    return vec<Wide>(vmovl_u8(half));
}
template <class Wide, class T>
  requires Widens<Wide, T>
inline Vec<Wide> widen_low(Vec<T> v) {
  if constexpr (sizeof(Wide) == 2 * sizeof(T))
    return extend<0, Wide>(v);
  else
    return extend<0, Wide>(extend<0, int16_t>(v));
}
template <class Wide, class T>
  requires Widens<Wide, T>
inline Vec<Wide> extend_high(Vec<T> v) {
  return extend<1, Wide>(v);
}
template <class Narrow, class T>
  requires Halves<Narrow, T>
inline Vec<Narrow> narrow(Vec<T> a, Vec<T> b) {
  if constexpr (is<Narrow, int16_t>)
    return vec<Narrow>(vcombine_s16(vqmovn_s32(s32(a)), vqmovn_s32(s32(b))));
  else if constexpr (is<Narrow, uint16_t>)
    return vec<Narrow>(vcombine_u16(vqmovun_s32(s32(a)), vqmovun_s32(s32(b))));
  else if constexpr (is<Narrow, int8_t>)
    return vec<Narrow>(vcombine_s8(vqmovn_s16(s16(a)), vqmovn_s16(s16(b))));
  else
    return {vcombine_u8(vqmovun_s16(s16(a)), vqmovun_s16(s16(b)))};
}

#ifdef POOLPACK_AARCH64
inline constexpr bool has_double_lanes = true;
inline constexpr bool exact_float_compares = true;

template <class T>
inline float64x2_t f64(Vec<T> v) {
  return vreinterpretq_f64_u8(v.raw);
}
template <class T>
inline int64x2_t s64(Vec<T> v) {
  return vreinterpretq_s64_u8(v.raw);
}
template <int Bits>
inline U64 shift_left(U64 v) {
  return vec<uint64_t>(vshlq_n_u64(u64(v), Bits));
}
template <int Bits>
inline U64 shift_right(U64 v) {
  if constexpr (Bits != 0) v = vec<uint64_t>(vshrq_n_u64(u64(v), Bits));
  return v;
}
inline F64 to_double(I64 v) { return vec<double>(vcvtq_f64_s64(s64(v))); }
inline F64 to_double(U64 v) { return vec<double>(vcvtq_f64_u64(u64(v))); }
inline I64 sign_fill(I64 v) { return vec<int64_t>(vshrq_n_s64(s64(v), 63)); }
inline I64 add(I64 a, I64 b) { return vec<int64_t>(vaddq_u64(u64(a), u64(b))); }
inline I64 sub(I64 a, I64 b) { return vec<int64_t>(vsubq_u64(u64(a), u64(b))); }
inline F64 add(F64 a, F64 b) { return vec<double>(vaddq_f64(f64(a), f64(b))); }
inline F64 sub(F64 a, F64 b) { return vec<double>(vsubq_f64(f64(a), f64(b))); }
inline F64 mul(F64 a, F64 b) { return vec<double>(vmulq_f64(f64(a), f64(b))); }
inline F32 divide(F32 a, F32 b) { return vec<float>(vdivq_f32(f32(a), f32(b))); }
inline F64 divide(F64 a, F64 b) { return vec<double>(vdivq_f64(f64(a), f64(b))); }
inline F64 square_root(F64 v) { return vec<double>(vsqrtq_f64(f64(v))); }
inline F64 nan_witness(F64 a, F64 b) { return vec<double>(vmaxq_f64(f64(a), f64(b))); }
inline Mask<double> greater(F64 a, F64 b) { return mask_of<double>(vcgtq_f64(f64(a), f64(b))); }
inline Mask<int64_t> greater(I64 a, I64 b) { return mask_of<int64_t>(vcgtq_s64(s64(a), s64(b))); }
inline Mask<uint64_t> greater(U64 a, U64 b) { return mask_of<uint64_t>(vcgtq_u64(u64(a), u64(b))); }
inline Mask<double> equal(F64 a, F64 b) { return mask_of<double>(vceqq_f64(f64(a), f64(b))); }
inline Mask<int64_t> equal(I64 a, I64 b) { return mask_of<int64_t>(vceqq_s64(s64(a), s64(b))); }
inline F32 maximum(F32 a, F32 b) { return vec<float>(vmaxq_f32(f32(a), f32(b))); }
inline F64 maximum(F64 a, F64 b) { return vec<double>(vmaxq_f64(f64(a), f64(b))); }
inline F32 minimum(F32 a, F32 b) { return vec<float>(vminq_f32(f32(a), f32(b))); }
inline F64 minimum(F64 a, F64 b) { return vec<double>(vminq_f64(f64(a), f64(b))); }
template <class Wide, AsWideAs<float> T>
  requires is<Wide, double>
inline F64 widen_low(Vec<T> v) {
  if constexpr (is<T, float>)
    return vec<double>(vcvt_f64_f32(vget_low_f32(f32(v))));
  else if constexpr (is<T, int32_t>)
    return vec<double>(vcvtq_f64_s64(vmovl_s32(vget_low_s32(s32(v)))));
  else
    return vec<double>(vcvtq_f64_u64(vmovl_u32(vget_low_u32(u32(v)))));
}
template <class Narrow>
  requires is<Narrow, float>
inline F32 narrow(F64 a, F64 b) {
  return vec<float>(vcvt_high_f32_f64(vcvt_f32_f64(f64(a)), f64(b)));
}
inline F32 half_to_float(I16 v) {
  return vec<float>(vcvt_f32_f16(vreinterpret_f16_s16(vget_low_s16(s16(v)))));
}
inline I16 float_to_half(F32 v) {
  const int16x4_t halves = vreinterpret_s16_f16(vcvt_f16_f32(f32(v)));
  return vec<int16_t>(vcombine_s16(halves, halves));
}
inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  vst1q_u8(static_cast<uint8_t*>(to),
           vqtbl1q_u8(vld1q_u8(static_cast<const uint8_t*>(from)), vld1q_u8(order)));
}
#else
inline constexpr bool has_double_lanes = false;
inline constexpr bool exact_float_compares = false;

// ARMv7 has no vector division or square root, so these two go lane by lane.
struct Floats {
  float lane[4];
};
inline F32 divide(F32 a, F32 b) {
  auto result = read<Floats>(&a);
  for (size_t i = 0; i < 4; ++i) result.lane[i] /= read<Floats>(&b).lane[i];
  return vec<float>(result);
}
inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  const uint8x16_t bytes = vld1q_u8(static_cast<const uint8_t*>(from));
  const uint8x8x2_t table{{vget_low_u8(bytes), vget_high_u8(bytes)}};
  vst1q_u8(static_cast<uint8_t*>(to),
           vcombine_u8(vtbl2_u8(table, vld1_u8(order)), vtbl2_u8(table, vld1_u8(order + 8))));
}
#endif

}  // namespace poolpack::neon
