// The element types as lanes of the kernels' vectors.
#pragma once

#include "configs/jobs.hpp"
#include "kernels/common/attributes.hpp"
#include "simd/simd.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Care;
using detail::Lines;
using detail::Order;
using detail::Rows;

/// float16 and bfloat16, which no set has lanes for.
struct Half;
struct BFloat;

template <class T>
inline constexpr bool is_half = is<T, Half> || is<T, BFloat>;
template <class T>
inline constexpr bool is_float = Real<T> || is_half<T>;

/// How a T lies in memory. A half is signed, so that widening keeps its sign in the top bit.
template <class T>
using Stored = std::conditional_t<is_half<T>, int16_t, T>;

/// The integer with a T's bits.
template <class T>
using Bits = std::conditional_t<is_float<T>, Signed<Stored<T>>, T>;

template <class T>
struct FloatBits {
  static constexpr int fraction_bits = is<T, double>  ? 52
                                       : is<T, float> ? 23
                                       : is<T, Half>  ? 10
                                                      : 7;
  static constexpr auto magnitude = static_cast<Bits<T>>(UINT64_MAX >> (65 - 8 * sizeof(Bits<T>)));
  static constexpr Bits<T> sign = ~magnitude;
  static constexpr Bits<T> infinity = magnitude >> fraction_bits << fraction_bits;
  static constexpr Bits<T> one = magnitude >> (fraction_bits + 1) << fraction_bits;
  static constexpr Bits<T> quiet_nan = infinity | Bits<T>{1} << (fraction_bits - 1);
};

template <class T>
inline constexpr auto top_bit = static_cast<T>(Unsigned<T>{1} << (8 * sizeof(T) - 1));

/// The bits to flip so that the best T is the greatest `Lane`, or for floats the greatest float. So
/// one kernel can serve both orders, and signed and unsigned integers alike.
template <class T, Order order, class Lane>
inline constexpr Lane flip_for = [] {
  if (is_float<T>) return order == Order::max ? Lane{0} : top_bit<Lane>;
  constexpr bool is_signed = std::is_signed_v<T>;
  const Lane sign = is_signed == std::is_signed_v<Lane> ? 0 : top_bit<Lane>;
  return order == Order::max ? sign : static_cast<Lane>(~sign);
}();

inline size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

/// The low halves of the 64-bit lanes, in the first 32-bit lanes.
template <AsWideAs<double> T>
inline U32 low_words(Vec<T> v) {
  if constexpr (lanes<T> == 1)
    return splat(static_cast<uint32_t>(first(v)));
  else
    return evens(as<uint32_t>(v), as<uint32_t>(v));
}

/// All lanes with these bits.
template <class T>
inline Vec<T> splat_bits(Bits<T> bits) {
  return as<T>(splat(bits));
}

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

template <Order order, class T>
inline Vec<T> better(Vec<T> a, Vec<T> b) {
  if constexpr (order == Order::max)
    return max(a, b);
  else
    return min(a, b);
}

/// What every other T beats.
template <class T, Order order>
inline Vec<T> worst() {
  if constexpr (Real<T>)
    return splat_bits<T>(FloatBits<T>::infinity | (order == Order::max ? FloatBits<T>::sign : 0));
  else
    return splat(static_cast<T>(flip_for<T, order, Unsigned<T>>));
}

template <Order order, class T>
inline Mask<T> beats(Vec<T> a, Vec<T> b) {
  return order == Order::max ? greater(a, b) : greater(b, a);
}

template <class T>
inline constexpr uint64_t all_lanes = ~uint64_t{0} >> (64 - lanes<T>);

template <Real T>
inline bool any_nan(Vec<T> v) {
  return lane_bits(equal(v, v)) != all_lanes<T>;
}

/// Signed keys from the bits of a T, greatest for the best element: the two zeros tie, and all NaNs
/// tie for first.
template <class T, Order order, class Lane>
inline Vec<Lane> float_keys(Vec<Lane> x) {
  const auto infinity = splat<Lane>(FloatBits<T>::infinity);
  const auto magnitude = bit_and(x, splat<Lane>(FloatBits<T>::magnitude));
  const auto sign = sign_fill(x);
  const auto flipped = bit_xor(magnitude, sign);
  const auto key = order == Order::max ? sub(flipped, sign) : sub(sign, flipped);
  return select(greater(magnitude, infinity), splat<Lane>(FloatBits<T>::infinity + 1), key);
}

}  // namespace poolpack::POOLPACK_ISA
