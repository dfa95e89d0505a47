// Single elements, for options and for the seams between kernel calls. An element travels as its
// bits, in the low end of a uint32_t.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "poolpack/tensor.hpp"

namespace poolpack::detail {

enum class Order : uint8_t { max, min };

constexpr bool is_float(DataType type) {
  return type == DataType::float32 || type == DataType::float16;
}

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

inline uint32_t load_bits(const void* from, size_t item) {
  if (item == 4) return load<uint32_t>(from);
  return item == 2 ? load<uint16_t>(from) : load<uint8_t>(from);
}

inline void store_bits(void* to, size_t item, uint32_t bits) {
  if (item == 4)
    store(to, bits);
  else if (item == 2)
    store(to, static_cast<uint16_t>(bits));
  else
    store(to, static_cast<uint8_t>(bits));
}

/// The key that every NaN of a float type has, just above infinity's.
constexpr int32_t nan_key(DataType type) {
  return type == DataType::float32 ? 0x7F80'0001 : 0x7C01;
}

/// The ordering key of kernel_table.hpp.
inline int32_t key_of(DataType type, uint32_t bits) {
  if (is_float(type)) {
    const uint32_t sign = type == DataType::float32 ? 0x8000'0000 : 0x8000;
    const auto magnitude = static_cast<int32_t>(bits & (sign - 1));
    if (magnitude >= nan_key(type)) return nan_key(type);
    const int32_t negative = -static_cast<int32_t>((bits & sign) != 0);
    return (magnitude ^ negative) - negative;
  }
  if (type == DataType::int8) return static_cast<int8_t>(bits);
  return type == DataType::int16 ? static_cast<int16_t>(bits) : static_cast<int32_t>(bits);
}

inline int32_t key_at(DataType type, const void* element) {
  return key_of(type, load_bits(element, size_of(type)));
}

double lowest(DataType type);
double highest(DataType type);

/// Rounds to nearest for floats. An integer type must hold `value`.
uint32_t encode(DataType type, double value);
double decode(DataType type, uint32_t bits);

/// The float32 with a half's value, or with its NaN payload.
uint32_t widen_half(uint32_t bits);

/// Repeats an element to fill 32 bits, for the fill kernel.
uint32_t pattern_of(size_t item, uint32_t bits);

}  // namespace poolpack::detail
