// The primitives that follow from a set's others. Where a set has an instruction for one of them,
// its plain function wins over the template here.
#pragma once

#include <utility>

namespace poolpack::POOLPACK_ISA {

template <Number U, AsWideAs<U> T>
inline Mask<U> as(Mask<T> mask) {
  return {mask.raw};
}

/// Keeps a constant in a register. V8 would build a literal anew on each turn of a loop.
template <class T>
inline Vec<T> held(Vec<T> literal) {
#ifdef POOLPACK_SIMD_WASM
  const volatile v128_t kept = literal.raw;
  return {kept};
#else
  return literal;
#endif
}

/// Has a vector worked out by here. V8 puts that off until it is stored or its loop turns, and
/// spills what it is made of.
template <class T>
inline void pin([[maybe_unused]] Vec<T> v) {
#ifdef POOLPACK_SIMD_WASM
  [[maybe_unused]] const volatile v128_t stored = v.raw;
#endif
}

#ifndef POOLPACK_SIMD_WASM
template <class T>
inline Vec<T> opaque(Vec<T> v) {
  return v;
}
#endif

/// How many vectors of `Wide` it takes to hold one of `Narrow`.
template <class Narrow, class Wide>
inline constexpr size_t parts = lanes<Narrow> / lanes<Wide>;  // NOLINT(misc-redundant-expression)

#ifndef POOLPACK_SIMD_SCALAR
template <Number U, class T>
inline Vec<U> as(Vec<T> v) {
  return vec<U>(v.raw);
}

/// An unsigned integer whose signed twin the set can work on.
template <class T>
concept Twinned = is<T, Unsigned<T>> && (sizeof(T) < 8 || has_double_lanes);

template <Twinned T>
inline Vec<T> add(Vec<T> a, Vec<T> b) {
  return as<T>(add(as<Signed<T>>(a), as<Signed<T>>(b)));
}
template <Twinned T>
inline Vec<T> sub(Vec<T> a, Vec<T> b) {
  return as<T>(sub(as<Signed<T>>(a), as<Signed<T>>(b)));
}
inline U16 mul(U16 a, U16 b) { return as<uint16_t>(mul(as<int16_t>(a), as<int16_t>(b))); }
inline U32 mul(U32 a, U32 b) { return as<uint32_t>(mul(as<int32_t>(a), as<int32_t>(b))); }
template <int Bits>
inline U16 shift_left(U16 v) {
  return as<uint16_t>(shift_left<Bits>(as<int16_t>(v)));
}
template <int Bits>
inline U32 shift_left(U32 v) {
  return as<uint32_t>(shift_left<Bits>(as<int32_t>(v)));
}
template <int Bits>
inline U16 shift_right(U16 v) {
  return shift_right(v, Bits);
}
template <int Bits>
inline U32 shift_right(U32 v) {
  return shift_right(v, Bits);
}
inline I16 sign_fill(I16 v) { return shift_right<15>(v); }
inline I32 sign_fill(I32 v) { return shift_right<31>(v); }

template <Twinned T>
inline Mask<T> equal(Vec<T> a, Vec<T> b) {
  return as<T>(equal(as<Signed<T>>(a), as<Signed<T>>(b)));
}
template <Twinned T>
inline Mask<T> greater(Vec<T> a, Vec<T> b) {
  // In plain sight, LLVM would make an unsigned compare of this, which Wasm does lane by lane.
  const Vec<T> top = opaque(splat(static_cast<T>(T{1} << (8 * sizeof(T) - 1))));
  return as<T>(greater(as<Signed<T>>(bit_xor(a, top)), as<Signed<T>>(bit_xor(b, top))));
}
template <class T>
  requires requires(Vec<T> v) { greater(v, v); }
inline Vec<T> max(Vec<T> a, Vec<T> b) {
  return select(greater(b, a), b, a);
}
template <class T>
  requires requires(Vec<T> v) { greater(v, v); }
inline Vec<T> min(Vec<T> a, Vec<T> b) {
  return select(greater(a, b), b, a);
}

/// Each half of a lane becomes the fraction of a double. Taking away what that added is exact, so
/// only their sum rounds.
template <Integer T, class Double = std::conditional_t<sizeof(T) == 8, double, T>>
  requires(sizeof(T) == 8 && has_double_lanes)
inline Vec<Double> to_double(Vec<T> v) {
  constexpr Double bias = std::is_signed_v<T> ? 0x1p63 : 0;
  const auto bits = as<Unsigned<T>>(v);
  const auto high = bit_xor(as<Double>(shift_right<32>(bits)), splat(0x1p84 + bias));
  const auto low = bit_or(as<Double>(bit_and(v, splat(T{UINT32_MAX}))), splat(0x1p52));
  return add(sub(high, splat(0x1p84 + bias + 0x1p52)), low);
}

template <Halves<int16_t> Narrow>
  requires std::is_unsigned_v<Narrow>
inline U8 narrow(U16 a, U16 b) {
  const U16 most = splat<uint16_t>(UINT8_MAX);
  return narrow<Narrow>(as<int16_t>(min(a, most)), as<int16_t>(min(b, most)));
}
template <Halves<int32_t> Narrow>
  requires std::is_unsigned_v<Narrow>
inline U16 narrow(U32 a, U32 b) {
  const U32 most = splat<uint32_t>(UINT16_MAX);
  return narrow<Narrow>(as<int32_t>(min(a, most)), as<int32_t>(min(b, most)));
}
template <Integer Narrow, class T>
  requires(sizeof(Narrow) == 4 && is<T, double> && has_double_lanes)
inline Vec<Narrow> narrow(Vec<T> a, Vec<T> b) {
  // The doubles near this one are whole numbers, which their low bits count.
  const Vec<T> rounder = splat(0x1.8p52);
  return evens(as<Narrow>(add(a, rounder)), as<Narrow>(add(b, rounder)));
}
template <class Narrow, class T>
  requires requires(Vec<T> v) { narrow<Narrow>(v, v); }
inline Vec<Narrow> narrow_low(Vec<T> v) {
  return narrow<Narrow>(v, v);
}
template <Halves<int16_t> Narrow>
inline Vec<Narrow> narrow_low(I32 v) {
  return narrow_low<Narrow>(narrow_low<int16_t>(v));
}

template <class Wide, class T>
  requires(sizeof(Wide) == 2 * sizeof(T) && requires(Vec<T> v) { widen_low<Wide>(v); })
inline Vec<Wide> widen_high(Vec<T> v) {
  if constexpr (requires { extend_high<Wide>(v); })
    return extend_high<Wide>(v);
  else
    return widen_low<Wide>(upper<vector_bytes / 2>(v));
}

template <class T>
  requires(is<T, int32_t> && vector_bytes == 16)
inline void store_pairs(T* to, Vec<T> a, Vec<T> b) {
  store(to, zip<0>(a, b));
  store(to + lanes<T>, zip<1>(a, b));
}

/// Interleaving the first half of N vectors with the second, log2(N) times, transposes them.
template <size_t N, class T, size_t... Index>
inline void interleave(Vec<T> (&x)[sizeof...(Index)], std::index_sequence<Index...> all) {
  const Vec<T> mixed[] = {zip<Index % 2>(x[Index / 2], x[(Index + sizeof...(Index)) / 2])...};
  ((x[Index] = mixed[Index]), ...);
  if constexpr (N > 2) interleave<N / 2>(x, all);
}

template <class T>
inline void load_columns(const T* from, size_t step, Vec<T> (&columns)[16 / sizeof(T)]) {
  constexpr size_t count = 16 / sizeof(T);
  [&]<size_t... Row>(std::index_sequence<Row...> all) {
    const auto* bytes = reinterpret_cast<const std::byte*>(from);
    ((columns[Row] = load_groups(
          reinterpret_cast<const T*>(bytes + static_cast<ptrdiff_t>(Row * step)), count * step)),
     ...);
    interleave<count>(columns, all);
  }(std::make_index_sequence<count>());
}
#endif

template <class Wide, class T>
inline Vec<Wide> load_widened(const T* from) {
  return widen_low<Wide>(load_low<lanes<Wide>>(from));
}
template <class Narrow, class T>
inline void store_narrowed(Narrow* to, Vec<T> v) {
  store_low<lanes<T>>(to, narrow_low<Narrow>(v));
}

/// Writes parts<T, Wide> vectors.
template <class Wide, class T>
inline void widen_all(Vec<T> v, Vec<Wide>* wide) {
  if constexpr (is<T, Wide>) {
    wide[0] = v;
  } else if constexpr (parts<T, Wide> == 1) {
    wide[0] = widen_low<Wide>(v);
  } else {
    using Twice = std::conditional_t<std::is_signed_v<T>, int16_t, uint16_t>;
    using Next = std::conditional_t<parts<T, Wide> == 2, Wide, Twice>;
    widen_all(widen_low<Next>(v), wide);
    widen_all(widen_high<Next>(v), wide + parts<Next, Wide>);
  }
}

/// Reads parts<Narrow, T> vectors.
template <class Narrow, class T>
inline Vec<Narrow> narrow_all(const Vec<T>* wide) {
  if constexpr (is<T, Narrow>)
    return wide[0];
  else if constexpr (parts<Narrow, T> == 1)
    return narrow_low<Narrow>(wide[0]);
  else if constexpr (parts<Narrow, T> == 2)
    return narrow<Narrow>(wide[0], wide[1]);
  else
    return narrow<Narrow>(narrow_all<int16_t>(wide), narrow_all<int16_t>(wide + 2));
}

}  // namespace poolpack::POOLPACK_ISA
