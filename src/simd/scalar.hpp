// One lane, in portable C++. simd.hpp states what each primitive does.
#pragma once

#include <cmath>

#include "simd/common.hpp"

namespace poolpack::scalar {

/// A lane lies there as its bits, since the x87 unit would change a signalling NaN in a mere move.
template <class T>
struct Vec {
  Unsigned<T> raw;
};
template <class T>
struct Mask {
  bool raw;
};

inline constexpr size_t vector_bytes = 4;
template <class T>
inline constexpr size_t lanes = 1;
inline constexpr bool has_double_lanes = true;
// Float comparisons become branches, which data mispredicts; integer ones become conditional moves.
inline constexpr bool exact_float_compares = false;

template <class T>
concept Shiftable = Integer<T> && (sizeof(T) == 2 || sizeof(T) == 4);

/// Integers compute in an unsigned type, where they wrap.
template <class T>
using Computed =
    std::conditional_t<Real<T>, T, std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>;

template <Number T>
inline Vec<T> splat(T value) {
  return vec<T>(value);
}
template <class T>
inline T first(Vec<T> v) {
  return __builtin_bit_cast(T, v.raw);
}
template <Number U, AsWideAs<U> T>
inline Vec<U> as(Vec<T> v) {
  return vec<U>(v.raw);
}
template <class T>
inline Computed<T> operand(Vec<T> v) {
  return static_cast<Computed<T>>(first(v));
}
template <class T, class Value>
inline Vec<T> converted(Value value) {
  return splat(static_cast<T>(value));
}

template <Number T>
inline Vec<T> load(const T* from) {
  return {read<Unsigned<T>>(from)};
}
template <class T>
inline void store(T* to, Vec<T> v) {
  write(to, v.raw);
}
template <Number T>
inline Vec<T> load_partial(const T* from, size_t /*count*/) {
  return load(from);
}
template <class T>
inline void store_partial(T* to, Vec<T> v, size_t /*count*/) {
  store(to, v);
}
template <size_t Lanes, Number T>
inline Vec<T> load_low(const T* from) {
  return load(from);
}
template <size_t Lanes, class T>
inline void store_low(T* to, Vec<T> v) {
  store(to, v);
}

template <class T>
inline Vec<T> bit_and(Vec<T> a, Vec<T> b) {
  return {static_cast<Unsigned<T>>(a.raw & b.raw)};
}
template <class T>
inline Vec<T> bit_or(Vec<T> a, Vec<T> b) {
  return {static_cast<Unsigned<T>>(a.raw | b.raw)};
}
template <class T>
inline Vec<T> bit_xor(Vec<T> a, Vec<T> b) {
  return {static_cast<Unsigned<T>>(a.raw ^ b.raw)};
}
template <int Bits, Shiftable T>
inline Vec<T> shift_left(Vec<T> v) {
  return converted<T>(operand(v) << Bits);
}
template <int Bits, Shiftable T>
inline Vec<T> shift_right(Vec<T> v) {
  return converted<T>(first(v) >> Bits);
}
inline U16 shift_right(U16 v, int count) { return converted<uint16_t>(v.raw >> count); }
inline U32 shift_right(U32 v, int count) { return {v.raw >> count}; }
template <int Bits>
inline U64 shift_left(U64 v) {
  return {v.raw << Bits};
}
template <int Bits>
inline U64 shift_right(U64 v) {
  return {v.raw >> Bits};
}
inline I16 sign_fill(I16 v) { return shift_right<15>(v); }
inline I32 sign_fill(I32 v) { return shift_right<31>(v); }
inline I64 sign_fill(I64 v) { return splat(first(v) >> 63); }

template <class T>
inline Vec<T> add(Vec<T> a, Vec<T> b) {
  return converted<T>(operand(a) + operand(b));
}
template <class T>
inline Vec<T> sub(Vec<T> a, Vec<T> b) {
  return converted<T>(operand(a) - operand(b));
}
template <class T>
  requires Real<T> || Shiftable<T>
inline Vec<T> mul(Vec<T> a, Vec<T> b) {
  return converted<T>(operand(a) * operand(b));
}
inline I16 multiply_q15(I16 a, I16 b) {
  return converted<int16_t>((operand(a) * operand(b) + (1U << 14)) >> 15);
}
template <Real T>
inline Vec<T> divide(Vec<T> a, Vec<T> b) {
  return splat(first(a) / first(b));
}
inline F64 square_root(F64 v) { return splat(sqrt(first(v))); }
template <Real T>
inline Vec<T> nan_witness(Vec<T> a, Vec<T> b) {
  return add(a, b);
}

template <class T>
inline Mask<T> greater(Vec<T> a, Vec<T> b) {
  return {first(a) > first(b)};
}
template <class T>
inline Mask<T> equal(Vec<T> a, Vec<T> b) {
  return {first(a) == first(b)};
}
template <class T, AsWideAs<T> M>
inline Vec<T> select(Mask<M> mask, Vec<T> a, Vec<T> b) {
  return {mask.raw ? a.raw : b.raw};
}
template <class T>
inline Mask<T> both(Mask<T> a, Mask<T> b) {
  return {a.raw && b.raw};
}
template <class T>
inline Mask<T> either(Mask<T> a, Mask<T> b) {
  return {a.raw || b.raw};
}
template <class T>
inline uint64_t lane_bits(Mask<T> mask) {
  return mask.raw ? 1 : 0;
}
template <class T>
inline Vec<T> max(Vec<T> a, Vec<T> b) {
  return select(greater(b, a), b, a);
}
template <class T>
inline Vec<T> min(Vec<T> a, Vec<T> b) {
  return select(greater(a, b), b, a);
}

inline F32 to_float(I32 v) { return converted<float>(first(v)); }
inline F64 to_double(I64 v) { return converted<double>(first(v)); }
inline F64 to_double(U64 v) { return converted<double>(first(v)); }
inline I32 truncate(F32 v) { return converted<int32_t>(first(v)); }
template <class Wide, class T>
  requires Widens<Wide, T> || (is<Wide, double> && sizeof(T) == 4)
inline Vec<Wide> widen_low(Vec<T> v) {
  return converted<Wide>(first(v));
}
template <Integer Narrow, Shiftable T>
  requires(sizeof(Narrow) < sizeof(T))
inline Vec<Narrow> narrow_low(Vec<T> v) {
  constexpr T most = (1 << (8 * sizeof(Narrow) - std::is_signed_v<Narrow>)) - 1;
  constexpr T least = std::is_signed_v<Narrow> && std::is_signed_v<T> ? ~most : 0;
  return converted<Narrow>(min(max(v, splat(least)), splat(most)).raw);
}
template <AsWideAs<float> Narrow>
inline Vec<Narrow> narrow_low(F64 v) {
  if constexpr (is<Narrow, float>)
    return converted<float>(first(v));
  else  // The doubles near this one are whole numbers, which their low bits count.
    return converted<Narrow>(add(v, splat(0x1.8p52)).raw);
}

template <class T>
inline Vec<T> evens(Vec<T> a, Vec<T> /*b*/) {
  return a;
}
template <class T>
inline Vec<T> odds(Vec<T> /*a*/, Vec<T> b) {
  return b;
}
template <class T>
inline void load_columns(const T* from, size_t /*step*/, Vec<T> (&columns)[16 / sizeof(T)]) {
  std::memcpy(columns, from, sizeof columns);
}
inline void store_pairs(int32_t* to, I32 a, I32 b) {
  store(to, a);
  store(to + 1, b);
}
inline F32 gather(const float* from, const int32_t* indices) { return load(from + *indices); }

}  // namespace poolpack::scalar
