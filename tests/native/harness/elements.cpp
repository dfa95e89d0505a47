#include "harness/elements.hpp"

#include <algorithm>
#include <cmath>

#include "reference/numbers.hpp"

namespace poolpack::test {
namespace {

enum class Texture : uint8_t { spread, ties, zeros, ramp, constant, noise, huge, tiny, masked };

double fraction(Choices& random) {
  return static_cast<double>(random.between(-(1 << 24), 1 << 24)) * 0x1p-24;
}

double element_of(Texture texture, Choices& random, DataType type, double progress) {
  const bool half = type == DataType::float16;
  const double scale = is_float(type) ? 8 : highest_of(type);
  switch (texture) {
    case Texture::ties:
      return static_cast<double>(random.between(-2, 2));
    case Texture::zeros:
      return random.one_in(6) ? 0.0 : random.pick({-0.0, -0.0, -1.0});
    case Texture::ramp:
      return progress * scale;
    case Texture::huge:
      return (1 - std::fabs(fraction(random)) / 64) *
             (is_float(type) ? (half ? 65504 : 3.4e38) : scale);
    case Texture::tiny:
      return fraction(random) * (half ? 0x1p-14 : 0x1p-70);
    case Texture::masked:
      return random.one_in(8) ? fraction(random) * scale : lowest_of(type);
    default:
      return fraction(random) * scale;
  }
}

}  // namespace

std::vector<uint64_t> special_bits(DataType type) {
  if (type == DataType::float32) {
    return {0x7FC00000, 0xFFC00000, 0x7F800001, 0xFFBFFFFF, 0x7FFFFFFF, 0x00000000, 0x80000000,
            0x00000001, 0x807FFFFF, 0x7F800000, 0xFF800000, 0x7F7FFFFF, 0xFF7FFFFF};
  }
  if (type == DataType::float16) {
    return {0x7E00, 0xFE00, 0x7C01, 0xFDFF, 0x7FFF, 0x0000, 0x8000,
            0x0001, 0x83FF, 0x7C00, 0xFC00, 0x7BFF, 0xFBFF};
  }
  const uint64_t top = uint64_t{1} << (8 * size_of(type) - 1);
  return {0, 1, top - 1, top, top + (top - 1)};
}

Array random_array(Choices& choices, DataType type, const Shape& shape) {
  Array array(type, shape);
  const size_t size = array.size();
  if (size == 0) return array;
  using enum Texture;
  const Texture texture =
      choices.pick({spread, spread, ties, ties, zeros, ramp, constant, noise, huge, tiny, masked});
  const double sign = choices.one_in(3) && lowest_of(type) < 0 ? -1 : 1;
  // Tiny float32 values either lose their squares, or are subnormal themselves.
  const double gain =
      texture == tiny && type == DataType::float32 && choices.one_in(2) ? 0x1p-57 : 1;
  // A fuzzer's bytes are better spent on shapes than on bulk data.
  Choices random(choices.below(65536));
  const double level = element_of(spread, random, type, 0);
  for (size_t i = 0; i < size; ++i) {
    const double progress = static_cast<double>(i) / static_cast<double>(size);
    const double value = texture == constant ? level : element_of(texture, random, type, progress);
    array.set_bits(i, texture == noise ? random.bits() : encode(type, sign * gain * value));
  }

  const std::vector<uint64_t> specials = special_bits(type);
  for (size_t left = choices.one_in(8) ? size / 8 : 0; left > 0; --left) {
    const size_t at = random.below(size);
    array.set_bits(at, specials[random.below(specials.size())]);
  }
  for (int left = choices.pick({0, 0, 1, 2, 5}); left > 0; --left) {
    const size_t at = choices.one_in(4) ? size - 1 : choices.below(size);
    array.set_bits(at, specials[choices.below(specials.size())]);
  }
  return array;
}

double random_number(Choices& choices, DataType type) {
  if (is_float(type) && choices.one_in(4)) return choices.pick({0.1, -1e-40, 1e-7, 7e4, -1e39});
  return random_array(choices, type, {1})[0];
}

Clamp random_clamp(Choices& choices, DataType type) {
  const double a = random_number(choices, type);
  const double b = random_number(choices, type);
  if (std::isnan(a) || std::isnan(b)) return {0, 6};
  return {minimum(a, b), maximum(a, b)};
}

}  // namespace poolpack::test
