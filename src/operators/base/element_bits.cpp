#include "operators/base/element_bits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace poolpack::detail {
namespace {

/// Straight from the double, since going through a float would round twice.
uint64_t encode_half(double value, int fraction_bits) {
  const uint64_t top_exponent = 0x7FFF >> fraction_bits;
  const uint64_t infinite = top_exponent << fraction_bits;
  if (std::isnan(value)) return infinite | 1U << (fraction_bits - 1);
  const auto bits = std::bit_cast<uint64_t>(value);
  // Both are a double's exponent field. Subnormals share the last place of the least normals.
  const uint64_t least = 1024 - top_exponent / 2;
  const uint64_t exponent = std::max(bits >> 52 & 0x7FF, least);
  const auto per_last_place =
      std::bit_cast<double>((2046 + static_cast<uint64_t>(fraction_bits) - exponent) << 52);
  const double places = std::min(std::rint(std::abs(value) * per_last_place), 0x1p16);
  // A carry finds its own way.
  const uint64_t size = ((exponent - least) << fraction_bits) + static_cast<uint64_t>(places);
  return (bits >> 48 & 0x8000) | std::min(size, infinite);
}

}  // namespace

bool holds(DataType type, double value) {
  return is_float(type) ||
         (value >= lowest(type) && value <= highest(type) && value == std::floor(value));
}

uint64_t encode(DataType type, double value) {
  const bool nan = std::isnan(value);
  switch (type) {
    case DataType::float16:
      return encode_half(value, 10);
    case DataType::bfloat16:
      return encode_half(value, 7);
    case DataType::float32:
      return nan ? 0x7FC0'0000 : std::bit_cast<uint32_t>(static_cast<float>(value));
    case DataType::float64:
      return nan ? 0x7FF8'0000'0000'0000 : std::bit_cast<uint64_t>(value);
    case DataType::uint64:
      return value == highest(type) ? UINT64_MAX : static_cast<uint64_t>(value);
    default:
      if (value == highest(DataType::int64)) return INT64_MAX;
      return static_cast<uint64_t>(static_cast<int64_t>(value)) &
             UINT64_MAX >> (64 - 8 * size_of(type));
  }
}

double decode(DataType type, uint64_t bits) {
  switch (type) {
    case DataType::float16:
    case DataType::bfloat16:
      return static_cast<double>(std::bit_cast<float>(widen_half(bits, type)));
    case DataType::float32:
      return static_cast<double>(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    case DataType::float64:
      return std::bit_cast<double>(bits);
    case DataType::uint64:
      return static_cast<double>(bits);
    default:
      return static_cast<double>(key_of(type, bits));
  }
}

std::optional<uint64_t> ignored_bits(DataType type, std::optional<double> ignore) {
  if (!ignore || !holds(type, *ignore)) return std::nullopt;
  return encode(type, *ignore);
}

uint32_t widen_half(uint64_t bits, DataType type) {
  if (type == DataType::bfloat16) return static_cast<uint32_t>(bits) << 16;
  const auto sign = static_cast<uint32_t>(bits & 0x8000) << 16;
  const auto magnitude = static_cast<uint32_t>(bits & 0x7FFF);
  if (magnitude < 0x400)
    return sign | std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  return sign | ((magnitude << 13) + ((magnitude < 0x7C00 ? 112U : 224U) << 23));
}

uint64_t pattern_of(size_t item, uint64_t bits) {
  for (size_t filled = item; filled < 8; filled *= 2) bits |= bits << (8 * filled);
  return bits;
}

}  // namespace poolpack::detail
