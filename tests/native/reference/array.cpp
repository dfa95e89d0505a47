#include "reference/array.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>

namespace poolpack::test {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr double infinity = std::numeric_limits<double>::infinity();

/// For a float of 16 bits, so many of which are its fraction.
uint64_t encode_half(double value, int fraction_bits) {
  const uint64_t infinite = 0x7FFFU >> fraction_bits << fraction_bits;
  if (std::isnan(value)) return infinite | 1U << (fraction_bits - 1);
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | infinite;
  const int least = 2 - (1 << (14 - fraction_bits));
  const int exponent = value == 0 ? least : std::max(std::ilogb(value), least);
  // The implicit bit, and any carry from the rounding, add into the exponent field.
  const auto significand =
      static_cast<uint64_t>(std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent)));
  return sign | std::min((static_cast<uint64_t>(exponent - least) << fraction_bits) + significand,
                         infinite);
}

/// A number below an unsigned type's range wraps, so that -1 has every bit set.
uint64_t encode_integer(DataType type, double value) {
  if (value < 0x1p63) return static_cast<uint64_t>(static_cast<int64_t>(std::max(value, -0x1p63)));
  if (type != DataType::uint64) return INT64_MAX;
  return value < 0x1p64 ? static_cast<uint64_t>(value) : UINT64_MAX;
}

double decode_half(uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10) & 31);
  const auto fraction = static_cast<int>(bits & 1023);
  if (exponent == 31 && fraction != 0) return std::numeric_limits<double>::quiet_NaN();
  double size = infinity;
  if (exponent == 0) size = fraction * 0x1p-24;
  if (exponent > 0 && exponent < 31) size = (1024 + fraction) * 0x1p-25 * (1 << exponent);
  return (bits & 0x8000) != 0 ? -size : size;
}

template <class Word>
uint64_t word_at(const std::vector<uint8_t>& bytes, size_t i) {
  Word word;
  std::memcpy(&word, &bytes[i * sizeof word], sizeof word);
  return word;
}

template <class Word>
void set_word(std::vector<uint8_t>& bytes, size_t i, uint64_t bits) {
  std::memcpy(&bytes[i * sizeof(Word)], &bits, sizeof(Word));
}

}  // namespace

const char* name_of(DataType type) {
  constexpr std::array<const char*, type_count> names{"float32", "float16", "uint8",    "int8",
                                                      "int16",   "int32",   "uint32",   "int64",
                                                      "float64", "uint16",  "bfloat16", "uint64"};
  return names[static_cast<size_t>(type)];
}

bool is_float(DataType type) {
  return type == DataType::float32 || type == DataType::float64 || is_half(type);
}

double highest_of(DataType type) {
  constexpr std::array<double, type_count> highest{infinity,  infinity,   UINT8_MAX,  INT8_MAX,
                                                   INT16_MAX, INT32_MAX,  UINT32_MAX, 0x1p63,
                                                   infinity,  UINT16_MAX, infinity,   0x1p64};
  return highest[static_cast<size_t>(type)];
}

double lowest_of(DataType type) {
  using enum DataType;
  return type == uint8 || type == uint16 || type == uint32 || type == uint64
             ? 0
             : -highest_of(type) - 1;
}

uint64_t encode(DataType type, double value) {
  if (is_half(type)) return encode_half(value, type == DataType::float16 ? 10 : 7);
  if (type == DataType::float64) {
    return std::isnan(value) ? 0x7FF8000000000000 : std::bit_cast<uint64_t>(value);
  }
  if (type != DataType::float32) return encode_integer(type, value);
  return std::isnan(value) ? 0x7FC00000 : std::bit_cast<uint32_t>(static_cast<float>(value));
}

double decode(DataType type, uint64_t bits) {
  switch (type) {
    case DataType::float32:
      return static_cast<double>(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    case DataType::float16:
      return decode_half(bits);
    case DataType::bfloat16:
      return decode(DataType::float32, bits << 16);
    case DataType::float64:
      return std::bit_cast<double>(bits);
    case DataType::uint8:
      return static_cast<uint8_t>(bits);
    case DataType::int8:
      return static_cast<int8_t>(bits);
    case DataType::uint16:
      return static_cast<uint16_t>(bits);
    case DataType::int16:
      return static_cast<int16_t>(bits);
    case DataType::int32:
      return static_cast<int32_t>(bits);
    case DataType::uint32:
      return static_cast<uint32_t>(bits);
    case DataType::uint64:
      return static_cast<double>(bits);
    default:
      return static_cast<double>(static_cast<int64_t>(bits));
  }
}

Array::Array(DataType type, const Shape& shape)
    : type_(type), shape_(shape), bytes_(element_count(shape) * size_of(type)) {}

Array::Array(DataType type, const Shape& shape, double value) : Array(type, shape) {
  if (bytes_.empty()) return;
  set(0, value);
  for (size_t done = size_of(type); done < bytes_.size(); done *= 2)
    std::memcpy(&bytes_[done], bytes_.data(), std::min(done, bytes_.size() - done));
}

Array::Array(const Array&) = default;
Array::Array(Array&&) noexcept = default;
Array& Array::operator=(const Array&) = default;
Array& Array::operator=(Array&&) noexcept = default;
Array::~Array() = default;

Array Array::of(DataType type, const Shape& shape, std::initializer_list<double> values) {
  Array array(type, shape);
  for (size_t i = 0; i < array.size(); ++i) array.set(i, values.begin()[i % values.size()]);
  return array;
}

uint64_t Array::bits(size_t i) const {
  const size_t size = size_of(type_);
  if (size == 4) return word_at<uint32_t>(bytes_, i);
  if (size == 2) return word_at<uint16_t>(bytes_, i);
  return size == 1 ? bytes_[i] : word_at<uint64_t>(bytes_, i);
}

void Array::set_bits(size_t i, uint64_t bits) {
  const size_t size = size_of(type_);
  if (size == 1) set_word<uint8_t>(bytes_, i, bits);
  if (size == 2) set_word<uint16_t>(bytes_, i, bits);
  if (size == 4) set_word<uint32_t>(bytes_, i, bits);
  if (size == 8) set_word<uint64_t>(bytes_, i, bits);
}

std::vector<double> Array::numbers() const {
  std::vector<double> all(size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = decode(type_, bits(i));
  return all;
}

std::vector<double> Array::ordinals() const {
  if (!is_wide_integer(type_)) return numbers();
  std::vector<uint64_t> sorted(size());
  for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = key_of(type_, bits(i));
  std::ranges::sort(sorted);
  std::vector<double> places(size());
  for (size_t i = 0; i < places.size(); ++i) {
    places[i] = static_cast<double>(std::ranges::lower_bound(sorted, key_of(type_, bits(i))) -
                                    sorted.begin());
  }
  return places;
}

std::string Array::show(size_t i) const {
  if (type_ == DataType::int64) return std::to_string(static_cast<int64_t>(bits(i)));
  if (type_ == DataType::uint64) return std::to_string(bits(i));
  std::array<char, 32> text{};
  if (std::isnan((*this)[i])) {
    std::snprintf(text.data(), text.size(), "NaN:%" PRIX64, bits(i));
  } else {
    std::snprintf(text.data(), text.size(), "%.*g", size_of(type_) == 8 ? 17 : 10, (*this)[i]);
  }
  return text.data();
}

}  // namespace poolpack::test
