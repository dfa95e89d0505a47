// From one element type to another, in the low lanes. Each conversion rounds at most once.
#pragma once

#include "kernels/common/lanes.hpp"

namespace poolpack::POOLPACK_ISA {

#ifndef POOLPACK_HAS_HALF_CONVERSION
// Neither conversion makes a subnormal float on the way, which would be slow or flushed.

inline F32 half_to_float(I16 halves) {
  const I32 x = widen_low<int32_t>(halves);
  const I32 magnitude = bit_and(x, splat(0x7FFF));
  // Biasing too far first takes infinities and NaNs to the top exponent, where they stay.
  const F32 normal =
      mul(as<float>(add(shift_left<13>(magnitude), splat(224 << 23))), splat(0x1p-112F));
  const F32 subnormal = mul(to_float(magnitude), splat(0x1p-24F));
  const F32 size = select(greater(magnitude, splat(0x3FF)), normal, subnormal);
  return bit_or(size, as<float>(bit_and(x, splat(INT32_MIN))));
}

inline I16 float_to_half(F32 floats) {
  const auto bits = [](F32 v) { return as<int32_t>(v); };
  const I32 magnitude = bit_and(bits(floats), splat(FloatBits<float>::magnitude));
  const I32 odd = bit_and(shift_right<13>(magnitude), splat(1));
  const I32 rounded = add(add(magnitude, odd), splat(0xFFF - (112 << 23)));
  const I32 normal = min(shift_right<13>(rounded), splat(0x7C00));
  // The floats next to one half are as far apart as subnormal halves, so the adder rounds.
  const I32 subnormal = sub(bits(add(as<float>(magnitude), splat(0.5F))), bits(splat(0.5F)));
  I32 size = select(greater(bits(splat(0x1p-14F)), magnitude), subnormal, normal);
  size = select(greater(magnitude, splat(FloatBits<float>::infinity)), splat(0x7E00), size);
  return narrow_low<int16_t>(bit_or(size, shift_left<15>(sign_fill(bits(floats)))));
}
#endif

inline F32 bfloat_to_float(I16 halves) {
  return as<float>(shift_left<16>(widen_low<int32_t>(halves)));
}

/// Not for NaNs whose payload could carry.
inline I16 float_to_bfloat(F32 floats) {
  const I32 x = as<int32_t>(floats);
  const I32 odd = bit_and(shift_right<16>(x), splat(1));
  return narrow_low<int16_t>(shift_right<16>(add(add(x, odd), splat(0x7FFF))));
}

/// With the one NaN that results have in place of any other.
template <Real T>
inline Vec<T> with_canonical_nans(Vec<T> x) {
  return select(equal(x, x), x, splat_bits<T>(FloatBits<T>::quiet_nan));
}

/// Cuts doubles to 12 bits of fraction, the last of them set if anything was lost. A float holds
/// that, and it rounds to either kind of half as the double itself would.
template <Real T>
inline Vec<T> rounded_to_odd(Vec<T> x) {
  constexpr Signed<T> lost = (Signed<T>{1} << (FloatBits<T>::fraction_bits - 12)) - 1;
  const auto bits = as<Signed<T>>(x);
  const auto sticky = add(bit_and(bits, splat(lost)), splat(lost));
  return as<T>(bit_and(bit_or(bits, sticky), splat(~lost)));
}

/// Elements of T as numbers of type S: floats, doubles, or integers that hold them. 64-bit integers
/// become doubles first. So do uint32_t, which like them give only `lanes<double>` floats.
template <class S, class T>
inline Vec<S> to_numbers(Vec<Stored<T>> x) {
  if constexpr (is<S, T>)
    return x;
  else if constexpr (is<T, Half>)
    return to_numbers<S, float>(half_to_float(x));
  else if constexpr (is<T, BFloat>)
    return to_numbers<S, float>(bfloat_to_float(x));
  else if constexpr (Integer<S> && sizeof(S) == sizeof(T))
    return as<S>(x);
  else if constexpr (Integer<S> || (is<S, double> && sizeof(T) == 4))
    return widen_low<S>(x);
  else if constexpr (is<T, double>)
    return narrow_low<S>(x);
  else if constexpr (sizeof(T) == 8)
    return to_numbers<S, double>(to_double(x));
  else if constexpr (sizeof(T) < 4)
    return to_numbers<S, int32_t>(widen_low<int32_t>(x));
  else if constexpr (is<T, uint32_t>)
    return narrow_low<S>(widen_low<double>(x));
  else
    return to_float(x);
}

/// Floats or doubles as results of type T. A float is the nearest, or the canonical NaN. An integer
/// comes from a double that fits it, has up to 32 bits, and is rounded half away from zero.
template <class T, Real S>
inline Vec<Stored<T>> from_numbers(Vec<S> x) {
  if constexpr (Real<T>) {
    return with_canonical_nans(to_numbers<T, S>(x));
  } else if constexpr (is_half<T> && is<S, double>) {
    return from_numbers<T>(narrow_low<float>(rounded_to_odd(x)));
  } else if constexpr (is<T, Half>) {
    return float_to_half(with_canonical_nans(x));
  } else if constexpr (is<T, BFloat>) {
    return float_to_bfloat(with_canonical_nans(x));
  } else {
    // The last bit of a tie is clear. Setting it moves a tie outward, and nothing across one.
    const Vec<S> untied = bit_or(x, splat_bits<S>(1));
    if constexpr (sizeof(T) == 4)
      return narrow_low<T>(untied);
    else
      return narrow_low<T>(narrow_low<int32_t>(untied));
  }
}

}  // namespace poolpack::POOLPACK_ISA
