// Packs each element with its position into one number, whose plain maximum names the winner.
#pragma once

#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Packing;

/// `start` in the first lane, and `step` less in each next one.
template <class Lane>
POOLPACK_INLINE Vec<Lane> countdown(Lane start, Lane step) {
  Lane values[lanes<Lane>];
  for (size_t i = 0; i < lanes<Lane>; ++i) values[i] = start - static_cast<Lane>(i) * step;
  return load(values);
}

/// A key fills the top of 32 bits. `flip` applies to a float's bits, and to an integer's key.
template <class T>
POOLPACK_KERNEL void pack_words(const Packing& given, int32_t flip) {
  const Packing job = given;  // A copy, which stores cannot alias.
  const auto* input = static_cast<const Bits<T>*>(job.input);
  size_t at = 0;
  const auto next_keys = [&, flips = splat(flip)] {
    I32 x = Stretch<int32_t, 1>{at, lesser(job.count - at, lanes<int32_t>)}.get_widened(input, 0);
    if constexpr (is_float<T>) x = float_keys<T, Order::max>(bit_xor(x, flips));
    if constexpr (sizeof *input < 4) x = shift_left<32 - 8 * sizeof *input>(x);
    return is_float<T> ? x : bit_xor(x, flips);
  };

  if (sizeof *input == 1 || (sizeof *input == 2 && !job.wide)) {
    I32 tickets = countdown(static_cast<int32_t>(job.ticket), 1);
    do {
      store(static_cast<int32_t*>(job.entries) + at, bit_or(next_keys(), tickets));
      tickets = sub(tickets, splat<int32_t>(lanes<int32_t>));
    } while ((at += lanes<int32_t>) < job.count);
    return;
  }
  // From 2^32 to 2^33, a double has 32 bits before the point and 20 after it.
  constexpr double unit = 0x1p-20;
  F64 tickets = countdown(0x1.8p32 + job.ticket * unit, unit);
  auto* entries = static_cast<double*>(job.entries);
  do {
    F64 keys[parts<int32_t, double>];
    widen_all(next_keys(), keys);
    POOLPACK_UNROLL(v, (parts<int32_t, double>)) {
      store(entries + at + v * lanes<double>, add(keys[v], tickets));
      tickets = sub(tickets, splat(lanes<double> * unit));
    }
  } while ((at += lanes<int32_t>) < job.count);
}

/// A ticket takes the place of the lowest bits. Infinities have none, so they come down to a finite
/// number, and NaNs to one above that.
template <class T>
POOLPACK_KERNEL void pack_doubles(const Packing& given, int64_t flip) {
  const Packing job = given;
  const Vec<T> infinity = splat_bits<T>(FloatBits<T>::infinity);
  const Vec<T> zero = splat(T{0});
  const Vec<T> highest = job.ticket != 0 ? splat(0x1p1023) : infinity;
  const Vec<T> lowest = sub(zero, highest);
  const Vec<T> for_nan = job.ticket != 0 ? splat(0x1.8p1023) : infinity;
  const Vec<T> flips = splat_bits<T>(flip);
  const Vec<T> low_bits = splat_bits<T>(job.ticket);
  const auto step = splat<Bits<T>>(lanes<T>);
  auto positions = sub(splat<Bits<T>>(0), countdown<Bits<T>>(0, 1));
  size_t at = 0;
  do {
    const Stretch<T, 1> stretch{at, lesser(job.count - at, lanes<T>)};
    // Adding +0 makes the two zeros one.
    const Vec<T> x = add(bit_xor(stretch.get(static_cast<const T*>(job.input), 0), flips), zero);
    const Vec<T> key = select(equal(x, x), max(min(x, highest), lowest), for_nan);
    const Vec<T> turns = select(greater(zero, x), low_bits, zero);
    const Vec<T> tickets = bit_xor(bit_and(as<T>(positions), low_bits), turns);
    store(static_cast<T*>(job.entries) + at, bit_xor(bit_or(key, low_bits), tickets));
    positions = add(positions, step);
  } while ((at += lanes<T>) < job.count);
}

template <class T>
static void pack(const Packing& job) {
  const bool is_max = job.order == Order::max;
  if constexpr (is<T, double>) {
    pack_doubles<T>(job, is_max ? 0 : INT64_MIN);
  } else if constexpr (is_float<T>) {
    pack_words<T>(job, is_max ? 0 : INT32_MIN);
  } else {
    constexpr int32_t sign = std::is_signed_v<T> ? 0 : INT32_MIN;
    constexpr int32_t key_bits = INT32_MIN >> (8 * sizeof(T) - 1);
    pack_words<Signed<T>>(job, is_max ? sign : sign ^ key_bits);
  }
}

}  // namespace poolpack::POOLPACK_ISA
