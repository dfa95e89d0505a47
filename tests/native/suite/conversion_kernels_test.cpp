// The kernels that convert between element types, against the reference's single elements.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "operators/base/element_bits.hpp"
#include "suite/kernel_lines.hpp"

namespace poolpack::test::rows {
namespace {

using ConversionKernel = void (*detail::ConversionKernels::*)(const detail::Lines&);

/// Whether `kernel` of the table for `type` turns `input` into `expected`, on every backend. Any
/// NaN stands for another unless `is_canonical`.
testing::AssertionResult converts(DataType type, ConversionKernel kernel, const Array& input,
                                  const Array& expected, bool is_canonical) {
  for (const Backend* backend : backends()) {
    Choices choices(input.size());
    const Placed from(choices, input);
    const Placed to(choices, Array(expected.type(), input.shape()));
    (detail::table_of<detail::ConversionKernels>(*backend->target, type).*kernel)(from.to(to));
    testing::AssertionResult result = to.all([&](const Array& actual, size_t i) {
      return actual.bits(i) == expected.bits(i) ||
             (!is_canonical && std::isnan(actual[i]) && std::isnan(expected[i]));
    });
    if (!result) return result << " on " << backend->name << " for " << name_of(type);
  }
  return testing::AssertionSuccess();
}

Array line_of(DataType type, const std::vector<double>& values) {
  Array line(type, {1, std::ssize(values)});
  for (size_t i = 0; i < values.size(); ++i) line.set(i, values[i]);
  return line;
}

TEST(Conversions, EveryTypeBecomesTheNearestFloatAndDouble) {
  for (size_t number = 0; number < type_count; ++number) {
    const auto type = static_cast<DataType>(number);
    if (type == DataType::float32 || type == DataType::float64) continue;
    const size_t width = 8 * size_of(type);
    for (const int64_t length : {1, 3, 17, 1001}) {
      // Bits of every magnitude, and their complements.
      Array input(type, {1, length});
      for (size_t i = 0; i < input.size(); ++i) {
        const uint64_t bits = (i + 1) * 0x9E37'79B9'7F4A'7C15 >> (64 - width + i / 2 % width);
        input.set_bits(i, (i % 2 == 0 ? bits : ~bits) & UINT64_MAX >> (64 - width));
      }
      ASSERT_TRUE(converts(type, &detail::ConversionKernels::to_floats, input,
                           line_of(DataType::float32, input.numbers()), false));
      ASSERT_TRUE(converts(type, &detail::ConversionKernels::to_doubles, input,
                           line_of(DataType::float64, input.numbers()), false));
    }
  }
}

TEST(Conversions, HalvesAreRoundedOnce) {
  for (const DataType type : {DataType::float16, DataType::bfloat16}) {
    std::vector<double> values{not_a_number, inf, -inf, 1e300, -1e-300, -0.0, 65520, 0x1.FFp127};
    // Ties, and their neighbours that a float would take for ties.
    for (uint64_t bits = 0; bits + 1 < encode(type, inf); bits += bits < 300 ? 1 : 37) {
      const double tie = (decode(type, bits) + decode(type, bits + 1)) / 2;
      values.insert(values.end(), {tie, -std::nextafter(tie, 0.0), std::nextafter(tie, inf)});
    }
    ASSERT_TRUE(converts(type, &detail::ConversionKernels::from_doubles,
                         line_of(DataType::float64, values), line_of(type, values), true));
    Array floats = line_of(DataType::float32, values);
    floats.set_bits(0, UINT32_MAX);
    ASSERT_TRUE(converts(type, &detail::ConversionKernels::from_floats, floats,
                         line_of(type, floats.numbers()), true));
    for (const double value : values) ASSERT_EQ(detail::encode(type, value), encode(type, value));
  }
}

TEST(Conversions, IntegersAreRoundedHalfAwayFromZero) {
  using enum DataType;
  for (const DataType type : {uint8, int8, uint16, int16, uint32, int32}) {
    std::vector<double> values;
    std::vector<double> rounded;
    for (const double whole :
         {lowest_of(type), lowest_of(type) + 1, 0.0, 1.0, highest_of(type) - 1}) {
      const double tie = whole + 0.5;
      values.insert(values.end(),
                    {whole, tie, std::nextafter(tie, -inf), std::nextafter(tie, inf)});
      rounded.insert(rounded.end(), {whole, tie < 0 ? whole : whole + 1, whole, whole + 1});
    }
    ASSERT_TRUE(converts(type, &detail::ConversionKernels::from_doubles, line_of(float64, values),
                         line_of(type, rounded), true));
  }
}

}  // namespace
}  // namespace poolpack::test::rows
