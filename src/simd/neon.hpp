// NEON, on AArch64 and ARMv7. simd.hpp states what each primitive does. ARMv7's float lanes flush
// subnormals whatever the mode, so there the kernels compare floats as integers.
#pragma once

#include <arm_neon.h>

#include "simd/common.hpp"

#define POOLPACK_HAS_BYTE_SHUFFLE
#if defined(__aarch64__) || defined(_M_ARM64)
#define POOLPACK_AARCH64
#define POOLPACK_HAS_IEEE_MAXIMUM
#else
#include <cmath>
#endif

namespace poolpack::neon {

using Vec = uint8x16_t;
inline constexpr size_t vector_bytes = 16;
template <class T>
inline constexpr size_t lanes = vector_bytes / sizeof(T);

inline float32x4_t f32(Vec v) { return vreinterpretq_f32_u8(v); }
inline uint64x2_t u64(Vec v) { return vreinterpretq_u64_u8(v); }
inline int32x4_t s32(Vec v) { return vreinterpretq_s32_u8(v); }
inline uint32x4_t u32(Vec v) { return vreinterpretq_u32_u8(v); }
inline int16x8_t s16(Vec v) { return vreinterpretq_s16_u8(v); }
inline uint16x8_t u16(Vec v) { return vreinterpretq_u16_u8(v); }
inline int8x16_t s8(Vec v) { return vreinterpretq_s8_u8(v); }
// One template, since MSVC gives all vector types the same identity and could not overload on them.
template <class V>
inline Vec untyped(V v) {
  return read<Vec>(&v);
}

template <class T>
inline Vec splat(T value) {
  if constexpr (is<T, float>)
    return untyped(vdupq_n_f32(value));
  else if constexpr (sizeof(T) == 4)
    return untyped(vdupq_n_u32(static_cast<uint32_t>(value)));
  else if constexpr (sizeof(T) == 2)
    return untyped(vdupq_n_u16(static_cast<uint16_t>(value)));
  else
    return vdupq_n_u8(static_cast<uint8_t>(value));
}
template <class T>
inline T first(Vec v) {
  if constexpr (is<T, float>)
    return vgetq_lane_f32(f32(v), 0);
  else
    return static_cast<T>(vgetq_lane_u32(u32(v), 0));
}

inline Vec from_words(Words words) {
  return vcombine_u8(vcreate_u8(words.low), vcreate_u8(words.high));
}
template <class T>
inline Vec load(const void* from) {
  return vld1q_u8(static_cast<const uint8_t*>(from));
}
template <class T>
inline void store(void* to, Vec v) {
  vst1q_u8(static_cast<uint8_t*>(to), v);
}
template <class T>
inline Vec load_partial(const void* from, size_t count) {
  return from_words(read_words<T>(from, count * sizeof(T)));
}
template <class T>
inline void store_partial(void* to, Vec v, size_t count) {
  write_words<T>(to, {vgetq_lane_u64(u64(v), 0), vgetq_lane_u64(u64(v), 1)}, count * sizeof(T));
}
template <class T>
inline Vec load_low(const void* from) {
  if constexpr (sizeof(T) == 2)
    return from_words({read<uint64_t>(from), 0});
  else
    return splat(read<uint32_t>(from));
}
template <class T>
inline void store_low(void* to, Vec v) {
  if constexpr (sizeof(T) == 2)
    vst1_u8(static_cast<uint8_t*>(to), vget_low_u8(v));
  else
    write(to, first<uint32_t>(v));
}

inline Vec bit_and(Vec a, Vec b) { return vandq_u8(a, b); }
inline Vec bit_or(Vec a, Vec b) { return vorrq_u8(a, b); }
inline Vec bit_xor(Vec a, Vec b) { return veorq_u8(a, b); }
template <int Bits>
inline Vec shift_left(Vec v) {
  return untyped(vshlq_n_u32(u32(v), Bits));
}
template <class T, int Bits>
inline Vec shift_right(Vec v) {
  if constexpr (is<T, int16_t>)
    return untyped(vshrq_n_s16(s16(v), Bits));
  else if constexpr (is<T, int32_t>)
    return untyped(vshrq_n_s32(s32(v), Bits));
  else
    return untyped(vshrq_n_u32(u32(v), Bits));
}

template <class T>
inline Vec add(Vec a, Vec b) {
  return is<T, float> ? untyped(vaddq_f32(f32(a), f32(b))) : untyped(vaddq_u32(u32(a), u32(b)));
}
template <class T>
inline Vec sub(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(vsubq_f32(f32(a), f32(b)));
  else
    return sizeof(T) == 2 ? untyped(vsubq_u16(u16(a), u16(b))) : untyped(vsubq_u32(u32(a), u32(b)));
}
template <class T>
inline Vec mul(Vec a, Vec b) {
  return is<T, float> ? untyped(vmulq_f32(f32(a), f32(b))) : untyped(vmulq_u32(u32(a), u32(b)));
}
inline Vec to_float(Vec v) { return untyped(vcvtq_f32_s32(s32(v))); }
inline Vec nan_witness(Vec a, Vec b) { return untyped(vmaxq_f32(f32(a), f32(b))); }

template <class T>
inline Vec greater(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(vcgtq_f32(f32(a), f32(b)));
  else if constexpr (is<T, int32_t>)
    return untyped(vcgtq_s32(s32(a), s32(b)));
  else if constexpr (is<T, int16_t>)
    return untyped(vcgtq_s16(s16(a), s16(b)));
  else
    return is<T, int8_t> ? vcgtq_s8(s8(a), s8(b)) : vcgtq_u8(a, b);
}
template <class T>
inline Vec equal(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return untyped(vceqq_f32(f32(a), f32(b)));
  else if constexpr (sizeof(T) == 4)
    return untyped(vceqq_u32(u32(a), u32(b)));
  else
    return sizeof(T) == 2 ? untyped(vceqq_u16(u16(a), u16(b))) : vceqq_u8(a, b);
}
template <class T>
inline Vec select(Vec mask, Vec a, Vec b) {
  return vbslq_u8(mask, a, b);
}
inline Vec both(Vec a, Vec b) { return vandq_u8(a, b); }
template <class T>
inline uint64_t lane_bits(Vec mask) {
  // Each lane keeps its own bit, and a multiplication adds them all up in the top lane.
  if constexpr (sizeof(T) == 4) {
    const uint64_t lanes16 = vget_lane_u64(vreinterpret_u64_u16(vmovn_u32(u32(mask))), 0);
    return (lanes16 & 0x0008'0004'0002'0001) * 0x0001'0001'0001'0001 >> 48;
  } else {
    const auto bits = [](uint8x8_t half) -> uint64_t {
      return (vget_lane_u64(vreinterpret_u64_u8(half), 0) & 0x8040'2010'0804'0201) *
                 0x0101'0101'0101'0101 >>
             56;
    };
    if constexpr (sizeof(T) == 2)
      return bits(vmovn_u16(u16(mask)));
    else
      return bits(vget_low_u8(mask)) | bits(vget_high_u8(mask)) << 8;
  }
}
template <class T>
inline Vec max(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return select<T>(greater<T>(b, a), b, a);
  else if constexpr (is<T, int32_t>)
    return untyped(vmaxq_s32(s32(a), s32(b)));
  else if constexpr (is<T, uint32_t>)
    return untyped(vmaxq_u32(u32(a), u32(b)));
  else if constexpr (is<T, int16_t>)
    return untyped(vmaxq_s16(s16(a), s16(b)));
  else if constexpr (is<T, uint16_t>)
    return untyped(vmaxq_u16(u16(a), u16(b)));
  else
    return is<T, int8_t> ? untyped(vmaxq_s8(s8(a), s8(b))) : vmaxq_u8(a, b);
}
template <class T>
inline Vec min(Vec a, Vec b) {
  if constexpr (is<T, float>)
    return select<T>(greater<T>(a, b), b, a);
  else if constexpr (is<T, int32_t>)
    return untyped(vminq_s32(s32(a), s32(b)));
  else if constexpr (is<T, uint32_t>)
    return untyped(vminq_u32(u32(a), u32(b)));
  else if constexpr (is<T, int16_t>)
    return untyped(vminq_s16(s16(a), s16(b)));
  else if constexpr (is<T, uint16_t>)
    return untyped(vminq_u16(u16(a), u16(b)));
  else
    return is<T, int8_t> ? untyped(vminq_s8(s8(a), s8(b))) : vminq_u8(a, b);
}

template <class T>
inline Vec widen(Vec v) {
  if constexpr (is<T, int16_t>)
    return untyped(vmovl_s16(vget_low_s16(s16(v))));
  else if constexpr (is<T, int8_t>)
    return widen<int16_t>(untyped(vmovl_s8(vget_low_s8(s8(v)))));
  else
    return widen<int16_t>(untyped(vmovl_u8(vget_low_u8(v))));
}
template <class T>
inline Vec evens(Vec a, Vec b) {
  if constexpr (sizeof(T) == 8)
    return vcombine_u8(vget_low_u8(a), vget_low_u8(b));
  else if constexpr (sizeof(T) == 4)
    return untyped(vuzpq_u32(u32(a), u32(b)).val[0]);
  else if constexpr (sizeof(T) == 2)
    return untyped(vuzpq_u16(u16(a), u16(b)).val[0]);
  else
    return vuzpq_u8(a, b).val[0];
}
template <class T>
inline Vec narrow(Vec v) {
  const Vec words = evens<int16_t>(v, v);
  return sizeof(T) == 2 ? words : evens<int8_t>(words, words);
}
template <size_t Bytes>
inline Vec upper(Vec v) {
  return vextq_u8(v, v, Bytes);
}
inline Vec odds(Vec a, Vec b) { return untyped(vuzpq_u32(u32(a), u32(b)).val[1]); }
template <int Lanes>
inline Vec shifted(Vec a, Vec b) {
  return vextq_u8(a, b, 4 * Lanes);
}
inline Vec load_quads(const std::byte* from, size_t /*step*/) { return load<float>(from); }
template <int Half>
inline Vec zip(Vec a, Vec b) {
  return untyped(vzipq_u32(u32(a), u32(b)).val[Half]);
}
inline Vec gather(const float* from, const int32_t* indices) {
  float32x4_t v = vld1q_dup_f32(from + indices[0]);
  v = vld1q_lane_f32(from + indices[1], v, 1);
  v = vld1q_lane_f32(from + indices[2], v, 2);
  return untyped(vld1q_lane_f32(from + indices[3], v, 3));
}

#ifdef POOLPACK_AARCH64
inline constexpr bool exact_float_compares = true;

inline Vec maximum(Vec a, Vec b) { return untyped(vmaxq_f32(f32(a), f32(b))); }
inline Vec minimum(Vec a, Vec b) { return untyped(vminq_f32(f32(a), f32(b))); }
inline Vec multiply_add(Vec a, Vec b, Vec c) { return untyped(vfmaq_f32(f32(c), f32(a), f32(b))); }
inline Vec divide(Vec a, Vec b) { return untyped(vdivq_f32(f32(a), f32(b))); }
inline Vec square_root(Vec v) { return untyped(vsqrtq_f32(f32(v))); }
inline void add_to_totals(double* totals, Vec v) {
  vst1q_f64(totals, vaddq_f64(vld1q_f64(totals), vcvt_f64_f32(vget_low_f32(f32(v)))));
  vst1q_f64(totals + 2, vaddq_f64(vld1q_f64(totals + 2), vcvt_high_f64_f32(f32(v))));
}
inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  store<uint8_t>(to, vqtbl1q_u8(load<uint8_t>(from), vld1q_u8(order)));
}
#else
inline constexpr bool exact_float_compares = false;

inline Vec multiply_add(Vec a, Vec b, Vec c) { return add<float>(mul<float>(a, b), c); }

// ARMv7 has no vector division, square root or float64, so these three go lane by lane.
struct Floats {
  float lane[4];
};
inline Vec divide(Vec a, Vec b) {
  auto result = read<Floats>(&a);
  for (size_t i = 0; i < 4; ++i) result.lane[i] /= read<Floats>(&b).lane[i];
  return untyped(result);
}
inline Vec square_root(Vec v) {
  auto result = read<Floats>(&v);
  for (float& lane : result.lane) lane = sqrtf(lane);
  return untyped(result);
}
inline void add_to_totals(double* totals, Vec v) {
  for (size_t i = 0; i < 4; ++i) totals[i] += static_cast<double>(read<Floats>(&v).lane[i]);
}
inline void shuffle_16_bytes(void* to, const void* from, const uint8_t* order) {
  const Vec bytes = load<uint8_t>(from);
  const uint8x8x2_t table{{vget_low_u8(bytes), vget_high_u8(bytes)}};
  store<uint8_t>(to,
                 vcombine_u8(vtbl2_u8(table, vld1_u8(order)), vtbl2_u8(table, vld1_u8(order + 8))));
}
#endif

}  // namespace poolpack::neon
