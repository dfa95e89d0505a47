#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "poolpack/tensor.hpp"

namespace poolpack::test {

inline constexpr size_t type_count = static_cast<size_t>(DataType::uint64) + 1;

const char* name_of(DataType type);
bool is_float(DataType type);
inline bool is_half(DataType type) {
  return type == DataType::float16 || type == DataType::bfloat16;
}
/// The types that a `double` does not hold.
inline bool is_wide_integer(DataType type) {
  return type == DataType::int64 || type == DataType::uint64;
}
/// The ends of a type's range, which for floats are the infinities. As in options, 2^63 and 2^64
/// stand for the highest 64-bit integers.
double lowest_of(DataType type);
double highest_of(DataType type);

/// The bits of the nearest element to `value`. Every NaN becomes the canonical one.
uint64_t encode(DataType type, double value);
double decode(DataType type, uint64_t bits);
/// A word that is ordered as the 64-bit integer with these bits is.
inline uint64_t key_of(DataType type, uint64_t bits) {
  return type == DataType::int64 ? bits ^ uint64_t{1} << 63 : bits;
}

/// A dense tensor that owns its elements. Its type is a run-time value, so that one body of test
/// code serves all types.
class Array {
 public:
  Array() = default;
  /// Filled with zeros.
  Array(DataType type, const Shape& shape);
  Array(DataType type, const Shape& shape, double value);
  // Not inline: the suite is unoptimised, and would copy and destroy the bytes one by one.
  Array(const Array&);
  Array(Array&&) noexcept;
  Array& operator=(const Array&);
  Array& operator=(Array&&) noexcept;
  ~Array();

  /// Repeats `values` as often as the shape needs.
  static Array of(DataType type, const Shape& shape, std::initializer_list<double> values);

  [[nodiscard]] DataType type() const { return type_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] size_t size() const { return bytes_.size() / size_of(type_); }
  [[nodiscard]] const std::vector<uint8_t>& bytes() const { return bytes_; }
  [[nodiscard]] uint8_t* data() { return bytes_.data(); }

  [[nodiscard]] uint64_t bits(size_t i) const;
  void set_bits(size_t i, uint64_t bits);
  [[nodiscard]] double operator[](size_t i) const { return decode(type_, bits(i)); }
  void set(size_t i, double value) { set_bits(i, encode(type_, value)); }
  [[nodiscard]] std::vector<double> numbers() const;
  /// Numbers that compare as the elements do: for 64-bit integers, their places once sorted.
  [[nodiscard]] std::vector<double> ordinals() const;

  /// An element's value, and its bits where the value does not tell them.
  [[nodiscard]] std::string show(size_t i) const;

  friend bool operator==(const Array&, const Array&) = default;

 private:
  DataType type_ = DataType::float32;
  Shape shape_{0};
  std::vector<uint8_t> bytes_;
};

}  // namespace poolpack::test
