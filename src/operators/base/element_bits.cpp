#include "operators/base/element_bits.hpp"

#include <bit>
#include <cmath>

namespace poolpack::detail {
namespace {

/// Straight from the double, since going through a float would round twice.
uint32_t encode_half(double value) {
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  double size = std::abs(value);
  if (size >= 65520) return sign | 0x7C00;
  // In units of the last place, halved for each step of the exponent. A carry finds its own way.
  uint32_t exponent = 0;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): halving is exact.
  for (size *= 0x1p24; size >= 2048; size /= 2) exponent += 0x400;
  return sign | (exponent + static_cast<uint32_t>(std::rint(size)));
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
      return nan ? 0x7E00 : encode_half(value);
    case DataType::float32:
      return nan ? 0x7FC0'0000 : std::bit_cast<uint32_t>(static_cast<float>(value));
    case DataType::float64:
      return nan ? 0x7FF8'0000'0000'0000 : std::bit_cast<uint64_t>(value);
    default:
      return static_cast<uint64_t>(static_cast<int64_t>(value)) &
             UINT64_MAX >> (64 - 8 * size_of(type));
  }
}

double decode(DataType type, uint64_t bits) {
  switch (type) {
    case DataType::float16:
      return static_cast<double>(std::bit_cast<float>(widen_half(bits)));
    case DataType::float32:
      return static_cast<double>(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    case DataType::float64:
      return std::bit_cast<double>(bits);
    default:
      return static_cast<double>(key_of(type, bits));
  }
}

std::optional<uint64_t> ignored_bits(DataType type, std::optional<double> ignore) {
  if (!ignore || !holds(type, *ignore)) return std::nullopt;
  return encode(type, *ignore);
}

uint32_t widen_half(uint64_t bits) {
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
