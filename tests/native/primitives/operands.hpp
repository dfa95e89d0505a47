// Vectors beside the same lanes as plain arrays, and the comparison of the two.
#pragma once

#include <cmath>

#include "kernels/common/lanes.hpp"
#include "primitives/probe.hpp"

namespace poolpack::POOLPACK_ISA::checks {

using test::Probe;

template <class T>
constexpr test::Kind kind_of{sizeof(T), std::is_floating_point_v<T>, std::is_signed_v<T>};

/// ARMv7's lanes take subnormals for zeros.
template <class T>
constexpr bool flushes = is<T, float> && lanes<T> > 1 && !exact_float_compares;

template <class T>
bool is_nan(T x) {
  return !(fabs(double{x}) >= 0);
}

template <class T>
bool is_flushed([[maybe_unused]] T x) {
  if constexpr (flushes<T>) return x < 0x1p-126 && x > -0x1p-126;
  return false;
}

/// Three drawn operands: a, b and c as vectors, x, y and z as numbers, and all their `bits` in a
/// row.
template <class T>
struct Operands {
  static constexpr size_t n = lanes<T>;

  explicit Operands(Probe& probe) {
    for (size_t i = 0; i < 3 * n; ++i) {
      const bool ties = i >= n && probe.below(4) == 0;
      bits[i] = ties ? bits[i - n] : static_cast<Unsigned<T>>(probe.draw(kind_of<T>));
      if (is_flushed(__builtin_bit_cast(T, bits[i]))) bits[i] &= top_bit<Unsigned<T>>;
    }
    std::memcpy(numbers, bits, sizeof bits);
  }

  /// Makes 0 of each number outside the bounds.
  void keep_within(double low, double high) {
    for (T& number : numbers) number = number >= low && number <= high ? number : 0;
    std::memcpy(bits, numbers, sizeof bits);
  }

  [[nodiscard]] Vec<T> a() const { return load(x); }
  [[nodiscard]] Vec<T> b() const { return load(y); }
  [[nodiscard]] Vec<T> c() const { return load(z); }

  Unsigned<T> bits[3 * n];
  T numbers[3 * n];
  const T* x = numbers;
  const T* y = numbers + n;
  const T* z = numbers + 2 * n;
};

/// Wanted lanes that are integers are bits. If they are floats, any NaN may stand for another.
template <class T, class Wanted>
void compare(Probe& probe, const char* name, const void* actual, const Wanted* wanted,
             size_t count) {
  for (size_t i = 0; i < count; ++i) {
    Unsigned<T> got;
    std::memcpy(&got, static_cast<const T*>(actual) + i, sizeof got);
    Unsigned<T> due;
    if constexpr (std::is_floating_point_v<Wanted>) {
      static_assert(is<Wanted, T>);
      const auto number = __builtin_bit_cast(T, got);
      if (is_nan(wanted[i]) ? is_nan(number) : number == 0 && is_flushed(wanted[i])) continue;
      due = __builtin_bit_cast(Unsigned<T>, wanted[i]);
    } else {
      due = static_cast<Unsigned<T>>(wanted[i]);
    }
    if (got != due) return probe.fail(name, kind_of<T>, i, got, due);
  }
}

template <class T, class Wanted>
void compare(Probe& probe, const char* name, Vec<T> actual, const Wanted* wanted, size_t count) {
  compare<T>(probe, name, static_cast<const void*>(&actual), wanted, count);
}

template <class T>
void compare(Probe& probe, const char* name, Mask<T> actual, const bool* wanted, size_t count) {
  uint64_t due = 0;
  for (size_t i = 0; i < count; ++i) due |= uint64_t{wanted[i]} << i;
  if (lane_bits(actual) != due) probe.fail(name, kind_of<T>, 0, lane_bits(actual), due);
}

/// Lane i of `result`, for each i below `count`, must be `scalar`. A lambda for each of the
/// hundreds of checks would take several times as long to compile.
#define EXPECT_LANES(count, result, scalar)           \
  do {                                                \
    const size_t counted = (count);                   \
    size_t i = 0;                                     \
    std::remove_cvref_t<decltype(scalar)> wanted[64]; \
    for (; i < counted; ++i) wanted[i] = (scalar);    \
    compare(probe, #result, result, wanted, counted); \
  } while (false)

}  // namespace poolpack::POOLPACK_ISA::checks
