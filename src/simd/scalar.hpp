// One lane, in portable C++. simd.hpp states what each primitive does.
#pragma once

#include <cmath>

#include "simd/common.hpp"

namespace poolpack::scalar {

using Vec = uint32_t;
inline constexpr size_t vector_bytes = 4;
template <class T>
inline constexpr size_t lanes = 1;
// Float comparisons become branches, which data mispredicts; integer ones become conditional moves.
inline constexpr bool exact_float_compares = false;

template <class T>
inline Vec splat(T value) {
  if constexpr (is<T, float>)
    return read<Vec>(&value);
  else
    return static_cast<Vec>(value);
}
template <class T>
inline T first(Vec v) {
  if constexpr (is<T, float>)
    return read<float>(&v);
  else
    return static_cast<T>(v);
}

template <class T>
inline Vec load(const void* from) {
  return splat(read<T>(from));
}
template <class T>
inline void store(void* to, Vec v) {
  write(to, first<T>(v));
}
template <class T>
inline Vec load_partial(const void* from, size_t /*count*/) {
  return load<T>(from);
}
template <class T>
inline void store_partial(void* to, Vec v, size_t count) {
  std::memcpy(to, &v, count * sizeof(T));
}
template <class T>
inline Vec load_low(const void* from) {
  return load<T>(from);
}
template <class T>
inline void store_low(void* to, Vec v) {
  store<T>(to, v);
}

inline Vec bit_and(Vec a, Vec b) { return a & b; }
inline Vec bit_or(Vec a, Vec b) { return a | b; }
inline Vec bit_xor(Vec a, Vec b) { return a ^ b; }
template <int Bits>
inline Vec shift_left(Vec v) {
  return v << Bits;
}
template <class T, int Bits>
inline Vec shift_right(Vec v) {
  return static_cast<Vec>(first<T>(v) >> Bits);
}

template <class T>
inline Vec add(Vec a, Vec b) {
  return is<T, float> ? splat(first<float>(a) + first<float>(b)) : a + b;
}
template <class T>
inline Vec sub(Vec a, Vec b) {
  return is<T, float> ? splat(first<float>(a) - first<float>(b)) : a - b;
}
template <class T>
inline Vec mul(Vec a, Vec b) {
  return is<T, float> ? splat(first<float>(a) * first<float>(b)) : a * b;
}
inline Vec multiply_add(Vec a, Vec b, Vec c) { return add<float>(mul<float>(a, b), c); }
inline Vec divide(Vec a, Vec b) { return splat(first<float>(a) / first<float>(b)); }
inline Vec square_root(Vec v) { return splat(sqrtf(first<float>(v))); }
inline Vec to_float(Vec v) { return splat(static_cast<float>(first<int32_t>(v))); }
inline Vec nan_witness(Vec a, Vec b) { return add<float>(a, b); }
inline void add_to_totals(double* totals, Vec v) {
  *totals += static_cast<double>(first<float>(v));
}

template <class T>
inline bool greater(Vec a, Vec b) {
  return first<T>(a) > first<T>(b);
}
template <class T>
inline bool equal(Vec a, Vec b) {
  return first<T>(a) == first<T>(b);
}
template <class T>
inline Vec select(bool mask, Vec a, Vec b) {
  return mask ? a : b;
}
inline bool both(bool a, bool b) { return a && b; }
template <class T>
inline uint64_t lane_bits(bool mask) {
  return mask ? 1 : 0;
}
template <class T>
inline Vec max(Vec a, Vec b) {
  return greater<T>(b, a) ? b : a;
}
template <class T>
inline Vec min(Vec a, Vec b) {
  return greater<T>(a, b) ? b : a;
}

template <class T>
inline Vec widen(Vec v) {
  return splat(first<T>(v));
}
template <class T>
inline Vec narrow(Vec v) {
  return v;
}
template <size_t Bytes>
Vec upper(Vec v) = delete;  // One lane has no upper half.
template <class T>
inline Vec evens(Vec a, Vec /*b*/) {
  return a;
}
inline void load_columns(const float* from, size_t /*step*/, Vec (&columns)[4]) {
  std::memcpy(columns, from, sizeof columns);
}
inline Vec gather(const float* from, const int32_t* indices) {
  return load<float>(from + *indices);
}

}  // namespace poolpack::scalar
