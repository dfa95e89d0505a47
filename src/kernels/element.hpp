// The element types as the kernels see them.
#pragma once

#include "configs/kernel_table.hpp"
#include "kernels/attributes.hpp"
#include "simd/simd.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Lines;
using detail::Rows;

struct Half;

enum class Order : uint8_t { max, min };

template <class T>
inline constexpr bool is_float = is<T, float> || is<T, Half>;

/// How a T lies in memory. A half is signed, so that widening keeps its sign in the top bit.
template <class T>
using Stored = std::conditional_t<is<T, Half>, int16_t, T>;

/// The integer with a T's bits.
template <class T>
using Bits = std::conditional_t<is<T, float>, int32_t, Stored<T>>;

template <class T>
struct FloatBits {
  static constexpr Bits<T> magnitude = is<T, float> ? 0x7FFF'FFFF : 0x7FFF;
  static constexpr Bits<T> infinity = is<T, float> ? 0x7F80'0000 : 0x7C00;
  static constexpr Bits<T> quiet_nan = is<T, float> ? 0x7FC0'0000 : 0x7E00;
};

/// `bytes` may have wrapped around to stand for a negative offset.
template <class T>
const T* advance(const void* base, size_t bytes) {
  return reinterpret_cast<const T*>(static_cast<const std::byte*>(base) +
                                    static_cast<ptrdiff_t>(bytes));
}

template <class T>
T* advance(void* base, size_t bytes) {
  return reinterpret_cast<T*>(static_cast<std::byte*>(base) + static_cast<ptrdiff_t>(bytes));
}

template <class T, Order order>
inline Vec better(Vec a, Vec b) {
  return order == Order::max ? max<T>(a, b) : min<T>(a, b);
}

template <class T, Order order>
inline auto beats(Vec a, Vec b) {
  return order == Order::max ? greater<T>(a, b) : greater<T>(b, a);
}

template <class T>
inline constexpr uint64_t all_lanes = ~uint64_t{0} >> (64 - lanes<T>);

inline bool any_nan(Vec v) { return lane_bits<float>(equal<float>(v, v)) != all_lanes<float>; }

/// Signed keys, greatest for the best element: the two zeros tie, and all NaNs tie for first.
template <class T, class Lane, Order order>
inline Vec float_keys(Vec x) {
  const Vec infinity = splat<Lane>(FloatBits<T>::infinity);
  const Vec magnitude = bit_and(x, splat<Lane>(FloatBits<T>::magnitude));
  const Vec sign = shift_right<Lane, 8 * sizeof(Lane) - 1>(x);
  const Vec flipped = bit_xor(magnitude, sign);
  const Vec key = order == Order::max ? sub<Lane>(flipped, sign) : sub<Lane>(sign, flipped);
  return select<Lane>(greater<Lane>(magnitude, infinity), splat<Lane>(FloatBits<T>::infinity + 1),
                      key);
}

#ifndef POOLPACK_HAS_HALF_CONVERSION
// Neither conversion makes a subnormal float on the way, which would be slow or flushed.

inline Vec half_to_float(Vec halves) {
  const Vec x = widen<int16_t>(halves);
  const Vec magnitude = bit_and(x, splat(0x7FFF));
  // Biasing too far first takes infinities and NaNs to the top exponent, where they stay.
  const Vec normal =
      mul<float>(add<int32_t>(shift_left<13>(magnitude), splat(224 << 23)), splat(0x1p-112F));
  const Vec subnormal = mul<float>(to_float(magnitude), splat(0x1p-24F));
  const Vec size = select<int32_t>(greater<int32_t>(magnitude, splat(0x3FF)), normal, subnormal);
  return bit_or(size, bit_and(x, splat(INT32_MIN)));
}

inline Vec float_to_half(Vec x) {
  const Vec magnitude = bit_and(x, splat(FloatBits<float>::magnitude));
  const Vec odd = bit_and(shift_right<uint32_t, 13>(magnitude), splat(1));
  const Vec rounded = add<int32_t>(add<int32_t>(magnitude, odd), splat(0xFFF - (112 << 23)));
  const Vec normal = min<int32_t>(shift_right<uint32_t, 13>(rounded), splat(0x7C00));
  // The floats next to one half are as far apart as subnormal halves, so the adder rounds.
  const Vec subnormal = sub<int32_t>(add<float>(magnitude, splat(0.5F)), splat(0.5F));
  Vec size = select<int32_t>(greater<int32_t>(splat(0x1p-14F), magnitude), subnormal, normal);
  size = select<int32_t>(greater<int32_t>(magnitude, splat(FloatBits<float>::infinity)),
                         splat(0x7E00), size);
  return narrow<int16_t>(bit_or(size, shift_left<15>(shift_right<int32_t, 31>(x))));
}
#endif

}  // namespace poolpack::POOLPACK_ISA
