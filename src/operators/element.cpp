#include "operators/element.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace poolpack::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Straight from the double, since going through a float would round twice.
uint32_t encode_half(double value) {
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  double size = std::abs(value);
  if (size >= 65520) return sign | 0x7C00;
  // In units of the last place, halved for each step of the exponent. A carry finds its own way.
  uint32_t exponent = 0;
  for (size *= 0x1p24; size >= 2048; size /= 2) exponent += 0x400;
  return sign | (exponent + static_cast<uint32_t>(std::rint(size)));
}

}  // namespace

double highest(DataType type) {
  if (is_float(type)) return infinity;
  if (type == DataType::uint8) return UINT8_MAX;
  return static_cast<double>(INT32_MAX >> (32 - 8 * size_of(type)));
}

double lowest(DataType type) { return type == DataType::uint8 ? 0 : -highest(type) - 1; }

uint32_t encode(DataType type, double value) {
  if (type == DataType::float32)
    return std::isnan(value) ? 0x7FC0'0000 : std::bit_cast<uint32_t>(static_cast<float>(value));
  if (type == DataType::float16) return std::isnan(value) ? 0x7E00 : encode_half(value);
  return static_cast<uint32_t>(static_cast<int32_t>(value)) &
         UINT32_MAX >> (32 - 8 * size_of(type));
}

double decode(DataType type, uint32_t bits) {
  if (!is_float(type)) return key_of(type, bits);
  return static_cast<double>(
      std::bit_cast<float>(type == DataType::float16 ? widen_half(bits) : bits));
}

uint32_t widen_half(uint32_t bits) {
  const uint32_t sign = (bits & 0x8000) << 16;
  const uint32_t magnitude = bits & 0x7FFF;
  if (magnitude < 0x400)
    return sign | std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  return sign | ((magnitude << 13) + ((magnitude < 0x7C00 ? 112U : 224U) << 23));
}

uint32_t pattern_of(size_t item, uint32_t bits) {
  if (item == 4) return bits;
  return bits * (item == 2 ? 0x0001'0001U : 0x0101'0101U);
}

}  // namespace poolpack::detail
