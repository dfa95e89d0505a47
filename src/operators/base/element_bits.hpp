// Single elements, for options and for the seams between kernel calls. An element travels as its
// bits, in the low end of a uint64_t.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "configs/jobs.hpp"
#include "operators/base/element_types.hpp"

namespace poolpack::detail {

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

/// Calls `visit` with a zero of the unsigned integer type that has `item` bytes.
template <class Visit>
auto with_word_of(size_t item, Visit visit) {
  if (item == 4) return visit(uint32_t{});
  if (item == 1) return visit(uint8_t{});
  return item == 2 ? visit(uint16_t{}) : visit(uint64_t{});
}

inline uint64_t load_bits(const void* from, size_t item) {
  return with_word_of(item, [from]<class Word>(Word) -> uint64_t { return load<Word>(from); });
}

inline void store_bits(void* to, size_t item, uint64_t bits) {
  with_word_of(item, [=]<class Word>(Word) { store(to, static_cast<Word>(bits)); });
}

/// The key that every NaN of a float type has, just above infinity's.
constexpr int64_t nan_key(DataType type) {
  if (type == DataType::float64) return 0x7FF0'0000'0000'0001;
  if (type == DataType::bfloat16) return 0x7F81;
  return type == DataType::float32 ? 0x7F80'0001 : 0x7C01;
}

/// The ordering key of search_kernels.hpp. 64-bit integers leave no key spare.
inline int64_t key_of(DataType type, uint64_t bits) {
  const ElementType& traits = traits_of(type);
  const uint64_t sign = uint64_t{1} << (8 * traits.size - 1);
  if (traits.kind == NumberKind::unsigned_integer)
    return static_cast<int64_t>(bits ^ (sign & uint64_t{1} << 63));
  if (traits.kind == NumberKind::signed_integer) return static_cast<int64_t>((bits ^ sign) - sign);
  const auto magnitude = static_cast<int64_t>(bits & (sign - 1));
  if (magnitude >= nan_key(type)) return nan_key(type);
  const int64_t negative = -static_cast<int64_t>((bits & sign) != 0);
  return (magnitude ^ negative) - negative;
}

inline int64_t key_at(DataType type, const void* element) {
  return key_of(type, load_bits(element, traits_of(type).size));
}

/// Any float type holds any number, by rounding it. 2^63 and 2^64 stand for the highest 64-bit
/// integers.
bool holds(DataType type, double value);

/// Rounds to nearest for floats. An integer type must hold `value`.
uint64_t encode(DataType type, double value);
double decode(DataType type, uint64_t bits);

/// The bits of the element that loses to all others.
inline uint64_t identity_of(DataType type, Order order) {
  return encode(type, order == Order::max ? lowest(type) : highest(type));
}

/// The bits of an `ignore` option, or nothing if it can match no element.
std::optional<uint64_t> ignored_bits(DataType type, std::optional<double> ignore);

/// The float32 with a half's value, or with its NaN payload.
uint32_t widen_half(uint64_t bits, DataType type);

/// Repeats an element to fill 64 bits, for the fill kernel.
uint64_t pattern_of(size_t item, uint64_t bits);

}  // namespace poolpack::detail
