// Sums and the statistics of buckets, at lengths and magnitudes that random cases do not reach.
#include <gtest/gtest.h>

#include <cfloat>
#include <vector>

#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

Case statistics_of(const Array& input, const std::vector<int64_t>& edges) {
  return {.op = Operator::envelope,
          .input = input,
          .axis = 0,
          .edges = edges,
          .with_mean = true,
          .with_rms = true,
          .with_count = true};
}

TEST(Totals, SquaresNeitherOverflowNorUnderflow) {
  for (const DataType type : {DataType::float32, DataType::bfloat16, DataType::float64}) {
    const bool is_double = type == DataType::float64;
    const double most = is_double ? DBL_MAX : decode(type, encode(type, inf) - 1);
    for (const double size : {most, -most, is_double ? 1e-200 : 1e-30}) {
      for (const int64_t columns : {1, 2, 16}) {
        ASSERT_TRUE(agrees(statistics_of(Array(type, {200, columns}, size), {0, 3, 3, 30, 200})));
      }
    }
  }
}

TEST(Totals, ChunksOfALongBucketMayDifferInMagnitude) {
  for (const double first : {1e-200, 1e200, not_a_number}) {
    Array input(DataType::float64, {40000}, 3);
    for (size_t i = 0; i < 20000; ++i) input.set(i, first);
    Case call = statistics_of(input, {1, 39999});
    call.pool.ignore = not_a_number;
    ASSERT_TRUE(agrees(call));
  }
}

TEST(Totals, LongBucketsOfExtremeIntegersAreExact) {
  using enum DataType;
  for (const DataType type : {uint8, int8, uint16, int16, uint32, int64}) {
    const double end = lowest_of(type) != 0 ? lowest_of(type) : highest_of(type);
    ASSERT_TRUE(agrees(statistics_of(Array(type, {66000}, end), {0, 66000})));
  }
}

TEST(Totals, ASumMayOverflowOnTheWay) {
  for (const DataType type : {DataType::float32, DataType::bfloat16, DataType::float64}) {
    const double large = type == DataType::float64 ? 0x1p1023 : 0x1p127;
    const Array input = Array::of(type, {64}, {large, large, -large, -large});
    for (const Operator op : {Operator::reduce_sum, Operator::reduce_mean}) {
      ASSERT_TRUE(agrees({.op = op, .input = input}));
      ASSERT_TRUE(agrees({.op = op, .input = input, .result_type = DataType::float64}));
    }
  }
}

TEST(Totals, InterleavedChannelsKeepTheirOwnExtremes) {
  for (const DataType type : {DataType::uint8, DataType::int16, DataType::float32}) {
    for (const int64_t columns : {2, 4, 8}) {
      Array input(type, {300, columns});
      for (size_t i = 0; i < input.size(); ++i) input.set(i, static_cast<double>(i * 37 % 251));
      if (is_float(type)) input.set(401, not_a_number);
      ASSERT_TRUE(agrees(
          {.op = Operator::envelope, .input = input, .axis = 0, .edges = {0, 1, 1, 4, 99, 300}}));
    }
  }
}

}  // namespace
}  // namespace poolpack::test
