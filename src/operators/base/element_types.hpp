// The one table of element types. The Wasm module hands it on to the TypeScript.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

#include "poolpack/tensor.hpp"

namespace poolpack::detail {

enum class NumberKind : uint8_t { floating, signed_integer, unsigned_integer };

struct ElementType {
  DataType type;
  const char* name;
  NumberKind kind;
  /// The identities of the maximum and of the minimum. 2^63 and 2^64 stand for one less.
  double lowest;
  double highest;
  /// The type that its sums are made in.
  DataType sum;
  size_t size = size_of(type);
};

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline constexpr auto element_types = [] {
  using enum DataType;
  using enum NumberKind;
  const ElementType rows[type_count] = {
      {float32, "float32", floating, -infinity, infinity, float32},
      {float16, "float16", floating, -infinity, infinity, float32},
      {bfloat16, "bfloat16", floating, -infinity, infinity, float32},
      {float64, "float64", floating, -infinity, infinity, float64},
      {uint8, "uint8", unsigned_integer, 0, UINT8_MAX, int32},
      {int8, "int8", signed_integer, INT8_MIN, INT8_MAX, int32},
      {uint16, "uint16", unsigned_integer, 0, UINT16_MAX, int32},
      {int16, "int16", signed_integer, INT16_MIN, INT16_MAX, int32},
      {uint32, "uint32", unsigned_integer, 0, UINT32_MAX, float64},
      {int32, "int32", signed_integer, INT32_MIN, INT32_MAX, float64},
      {uint64, "uint64", unsigned_integer, 0, 0x1p64, float64},
      {int64, "int64", signed_integer, -0x1p63, 0x1p63, float64},
  };
  std::array<ElementType, type_count> by_type{};
  for (const ElementType& row : rows) by_type[static_cast<size_t>(row.type)] = row;
  return by_type;
}();

constexpr bool is_known(DataType type) { return static_cast<size_t>(type) < type_count; }

constexpr const ElementType& traits_of(DataType type) {
  return element_types[static_cast<size_t>(type)];
}

constexpr const char* name_of(DataType type) {
  return is_known(type) ? traits_of(type).name : "an unknown type";
}
constexpr bool is_float(DataType type) { return traits_of(type).kind == NumberKind::floating; }
constexpr double lowest(DataType type) { return traits_of(type).lowest; }
constexpr double highest(DataType type) { return traits_of(type).highest; }
/// `float16` or `bfloat16`.
constexpr bool is_half(DataType type) { return is_float(type) && traits_of(type).size == 2; }
/// Whether sums of a type are exact. 64-bit integers are added as doubles.
constexpr bool has_exact_sums(DataType type) { return !is_float(type) && traits_of(type).size < 8; }
/// The type of sums, deviations and the like, unless the caller asks for the other float.
constexpr DataType statistic_type(DataType type) {
  return traits_of(type).sum == DataType::float32 ? DataType::float32 : DataType::float64;
}

class TypeSet {
 public:
  constexpr TypeSet(std::initializer_list<DataType> types) {
    for (const DataType type : types) add(type);
  }

  /// The types whose row of the table passes a test.
  static consteval TypeSet where(bool (*test)(const ElementType&)) {
    TypeSet set{};
    for (const ElementType& row : element_types) {
      if (test(row)) set.add(row.type);
    }
    return set;
  }

  [[nodiscard]] constexpr bool has(DataType type) const {
    return is_known(type) && (bits_ >> static_cast<unsigned>(type) & 1) != 0;
  }
  [[nodiscard]] constexpr TypeSet with(DataType type) const {
    TypeSet more = *this;
    more.add(type);
    return more;
  }

 private:
  constexpr void add(DataType type) { bits_ |= 1U << static_cast<unsigned>(type); }

  uint32_t bits_ = 0;
};

inline constexpr TypeSet value_types = TypeSet::where([](const ElementType&) { return true; });
inline constexpr TypeSet integer_types =
    TypeSet::where([](const ElementType& row) { return row.kind != NumberKind::floating; });
/// The floats that are computed on in float32.
inline constexpr TypeSet narrow_float_types =
    TypeSet::where([](const ElementType& row) { return row.sum == DataType::float32; });
inline constexpr TypeSet wide_float_types{DataType::float32, DataType::float64};
inline constexpr TypeSet index_types{DataType::int32, DataType::uint32, DataType::int64};

}  // namespace poolpack::detail
