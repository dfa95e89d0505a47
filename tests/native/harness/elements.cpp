#include "harness/elements.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/numbers.hpp"

namespace poolpack::test {
namespace {

enum class Texture : uint8_t {
  spread,
  whole,
  ties,
  zeros,
  ramp,
  constant,
  noise,
  huge,
  tiny,
  masked,
  close,
  spikes,
  offset,
  plateaus
};

double fraction(Choices& random) {
  return static_cast<int32_t>(random.between(-(1 << 24), 1 << 24)) * 0x1p-24;
}

double epsilon_of(DataType type) {
  if (is_half(type)) return type == DataType::float16 ? 0x1p-10 : 0x1p-7;
  return type == DataType::float64 ? 0x1p-52 : 0x1p-23;
}

double element_of(Texture texture, Choices& random, DataType type, double progress) {
  const bool half = type == DataType::float16;
  const bool wide = type == DataType::float64;
  const double scale = is_float(type) ? 8 : highest_of(type);
  switch (texture) {
    case Texture::whole:
      return static_cast<double>(random.between(0, 255));
    case Texture::ties:
      return static_cast<double>(random.between(-2, 2));
    case Texture::zeros:
      return random.one_in(6) ? 0.0 : random.pick({-0.0, -0.0, -1.0});
    case Texture::ramp:
      return progress * scale;
    case Texture::huge:
      if (wide) return fraction(random) * random.pick({1e300, 1.7e308});
      return (1 - std::fabs(fraction(random)) / 64) *
             (is_float(type) ? (half ? 65504 : (type == DataType::bfloat16 ? 3.38e38 : 3.4e38))
                             : scale);
    case Texture::tiny:
      if (wide) return fraction(random) * 0x1p-1020;
      return fraction(random) * (half ? 0x1p-14 : 0x1p-70);
    case Texture::masked:
      return random.one_in(8) ? fraction(random) * scale : lowest_of(type);
    case Texture::close: {
      // Neighbours that would tie in a narrower type, or in their upper halves.
      const auto steps = static_cast<double>(random.between(0, 3));
      if (!is_float(type)) return std::floor(scale / 2) + steps - 1;
      return 1 + steps * epsilon_of(type);
    }
    case Texture::spikes:
      if (!random.one_in(24)) return 4 + fraction(random) * 4;
      return fraction(random) * (is_float(type) ? (half ? 6e4 : 1e15) : scale);
    case Texture::offset:
      // Far from zero, where a mean of squares would cancel.
      if (!is_float(type)) return std::floor(scale * 0.75) + fraction(random) * 16;
      return 10000 * (1 + fraction(random) * 64 * epsilon_of(type));
    default:
      return fraction(random) * scale;
  }
}

/// Changes bits of 64-bit integers that a double loses, and those where their two halves meet.
void jitter(Choices& random, Array& array) {
  for (size_t i = 0; i < array.size(); ++i) {
    array.set_bits(i, array.bits(i) + random.pick<uint64_t>(
                                          {0, 0, 1, 2, UINT64_MAX, 1U << 31, uint64_t{1} << 32}));
  }
}

/// Calls `visit` for a share of the positions, which come singly or in runs.
template <class Visit>
void for_some(Choices& choices, size_t size, const Visit& visit) {
  const int64_t sixteenths = choices.pick({0, 1, 2, 8, 8, 14, 15, 16});
  const auto run = choices.pick<size_t>({1, 1, 3, 7, 100});
  Choices random(choices.below(256));
  bool chosen = false;
  for (size_t i = 0; i < size; ++i) {
    if (i % run == 0) chosen = random.between(0, 15) < sixteenths;
    if (chosen) visit(i, random);
  }
}

double random_ignore(Choices& choices, const Array& array) {
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  const DataType type = array.type();
  const double present = array.size() > 0 ? array[choices.below(array.size())] : 1;
  if (choices.one_in(2))
    return choices.pick({present, present, lowest_of(type), highest_of(type), 0.0});
  if (is_float(type))
    return choices.one_in(3) ? choices.pick({-9999.0, -0.0, 0.1, 1e39}) : not_a_number;
  return choices.one_in(3) ? choices.pick({not_a_number, 0.5, highest_of(type) + 1, -9999.0}) : 7;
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
  if (type == DataType::bfloat16) {
    return {0x7FC0, 0xFFC0, 0x7F81, 0xFFBF, 0x7FFF, 0x0000, 0x8000,
            0x0001, 0x807F, 0x7F80, 0xFF80, 0x7F7F, 0xFF7F};
  }
  if (type == DataType::float64) {
    return {0x7FF8000000000000, 0xFFF8000000000000, 0x7FF0000000000001, 0xFFF7FFFFFFFFFFFF,
            0x7FFFFFFFFFFFFFFF, 0x0000000000000000, 0x8000000000000000, 0x0000000000000001,
            0x800FFFFFFFFFFFFF, 0x7FF0000000000000, 0xFFF0000000000000, 0x7FEFFFFFFFFFFFFF,
            0xFFEFFFFFFFFFFFFF};
  }
  const uint64_t top = uint64_t{1} << (8 * size_of(type) - 1);
  if (is_wide_integer(type))
    return {0, 1, top - 2, top - 1, top, top + 1, UINT64_MAX - 1, UINT64_MAX};
  return {0, 1, top - 1, top, top + (top - 1)};
}

Array random_array(Choices& choices, DataType type, const Shape& shape) {
  Array array(type, shape);
  const size_t size = array.size();
  if (size == 0) return array;
  using enum Texture;
  const Texture texture =
      choices.pick({spread, spread, spread, whole, ties, ties, zeros, ramp, constant, noise, huge,
                    tiny, masked, close, spikes, offset, plateaus});
  const double sign = choices.one_in(3) && lowest_of(type) < 0 ? -1 : 1;
  // Tiny float32 values either lose their squares, or are subnormal themselves.
  const double gain = texture == tiny &&
                              (type == DataType::float32 || type == DataType::bfloat16) &&
                              choices.one_in(2)
                          ? 0x1p-57
                          : 1;
  // A fuzzer's bytes are better spent on shapes than on bulk data.
  Choices random(choices.below(65536));
  double level = element_of(spread, random, type, 0);
  for (size_t i = 0; i < size; ++i) {
    const double progress = static_cast<double>(i) / static_cast<double>(size);
    if (texture == plateaus && random.one_in(40)) level = element_of(spread, random, type, 0);
    const bool is_level = texture == constant || texture == plateaus;
    const double value = is_level ? level : element_of(texture, random, type, progress);
    array.set_bits(i, texture == noise ? random.bits() : encode(type, sign * gain * value));
  }
  if (is_wide_integer(type) && random.one_in(2)) jitter(random, array);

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

void draw_fractions(Choices& choices, Array& array) {
  Choices random(choices.below(65536));
  for (size_t i = 0; i < array.size(); ++i) array.set(i, fraction(random) / 0.3);
}

void plant_alphas(Choices& choices, Array& pixels) {
  const size_t count = pixels.size() / 4;
  if (choices.one_in(4)) return;
  for (size_t i = 0; i < count; ++i) pixels.set_bits(4 * i + 3, UINT8_MAX);
  if (count > 0 && choices.one_in(3)) {
    pixels.set_bits(4 * choices.pick({count - 1, choices.below(count)}) + 3, UINT8_MAX - 1);
    return;
  }
  for_some(choices, count, [&](size_t i, Choices& random) {
    pixels.set_bits(4 * i + 3, random.pick<uint64_t>({0, 0, 0, 1, random.below(256)}));
  });
}

Array random_mask(Choices& choices, const Shape& shape) {
  using enum DataType;
  const DataType type =
      choices.pick({uint8, uint8, int8, uint16, int16, int32, uint32, int64, uint64});
  Array mask(type, choices.one_in(3) ? Shape{static_cast<int64_t>(element_count(shape))} : shape);
  // Any single bit must count, however high.
  for_some(choices, mask.size(), [&](size_t i, Choices& random) {
    mask.set_bits(i, uint64_t{1} << random.below(8 * size_of(type)));
  });
  return mask;
}

double plant_gaps(Choices& choices, Array& array) {
  const DataType type = array.type();
  const double ignore = random_ignore(choices, array);
  if (!holds(type, ignore)) return ignore;
  // The ends of the range are data, though an implementation may well put them in for the gaps.
  if (choices.one_in(2)) {
    const double end = choices.pick({lowest_of(type), highest_of(type)});
    for_some(choices, array.size(), [&](size_t i, Choices&) { array.set(i, end); });
  }
  std::vector<uint64_t> forms = special_bits(type);
  std::erase_if(forms, [&](uint64_t bits) { return !matches(ignore, decode(type, bits)); });
  // Of 64-bit integers, the forms so far include neighbours that only a double takes for `ignore`.
  forms.push_back(encode(type, ignore));
  for_some(choices, array.size(), [&](size_t i, Choices& random) {
    array.set_bits(i, forms[random.below(forms.size())]);
  });
  return ignore;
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
