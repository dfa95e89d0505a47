// Known answers for sums, spreads and the statistics of buckets, and for the types that a double
// or a half would misread.
#include <gtest/gtest.h>

#include <cmath>

#include "suite/known.hpp"

namespace poolpack::test {
namespace {

TEST(KnownSum, LeavesTheRangeOfItsElements) {
  for (const DataType type : every_type) {
    const double large = is_float(type) ? 0x1p15 : highest_of(type);
    for (const int64_t length : {2, 17, 300}) {
      ASSERT_TRUE(comes_to({.op = Operator::reduce_sum, .input = {type, {length}, large}},
                           Operator::sum_pool, large * static_cast<double>(length)));
    }
  }
}

TEST(KnownSum, OfNothingIsZeroUnlessThereIsAnIgnore) {
  using enum Operator;
  for (const DataType type : every_type) {
    const Array zero(statistic_type(type), {}, 0);
    const Array x(type, {3}, 5);
    ASSERT_TRUE(gives({.op = reduce_sum, .input = {type, {0}}}, {zero}));
    ASSERT_TRUE(
        gives({.op = reduce_sum, .input = x, .second = Array(DataType::uint8, {3}), .axes = {0}},
              {zero}));
    ASSERT_TRUE(
        comes_to({.op = reduce_sum, .input = x, .pool = {.ignore = 5}}, sum_pool, not_a_number));
    // A sum may equal `ignore`.
    ASSERT_TRUE(comes_to({.op = reduce_sum, .input = x, .pool = {.ignore = 15}}, sum_pool, 15));
  }
}

TEST(KnownSum, AResultTypeKeepsTheFraction) {
  for (const DataType type : every_type) {
    for (const DataType result : {DataType::float32, DataType::float64}) {
      ASSERT_TRUE(comes_to({.op = Operator::reduce_mean,
                            .input = row_of(type, {100, 100, 101}),
                            .result_type = result},
                           Operator::average_pool, 301.0 / 3));
    }
  }
  // A float32 would lose each 1.
  EXPECT_TRUE(comes_to({.op = Operator::reduce_mean,
                        .input = floats({0x1p30, 1, 1, 1}),
                        .result_type = DataType::float64},
                       Operator::average_pool, 0x1p28 + 0.75));
}

TEST(KnownSum, OverADiscCountsItsTapsAlone) {
  for (const DataType type : every_type) {
    // The corners lie outside the disc's 17 taps.
    const Array x =
        Array::of(type, {5, 5}, {90, 90, 3, 90, 90, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3});
    Case call{.op = Operator::sum_pool,
              .input = x,
              .pool = {.window = {5, 5}, .strides = 1, .footprint = Footprint::ellipse}};
    ASSERT_TRUE(gives(call, {Array(call.value_type(), {1, 1}, 51)}));
    call.op = Operator::average_pool;
    ASSERT_TRUE(gives(call, {Array(call.value_type(), {1, 1}, 3)}));
  }
}

Case sliding_std(const Array& series, int64_t window) {
  return {.op = Operator::std_pool,
          .input = series,
          .pool = {.window = {window}, .strides = 1, .ddof = 0}};
}

TEST(KnownSpread, OfEqualElementsIsExactlyZero) {
  for (const DataType type : every_type) {
    for (const int64_t window : {2, 7, 70}) {
      const Array flat(type, {window + 20}, is_float(type) ? 4321.1 : highest_of(type));
      ASSERT_TRUE(pools_to(sliding_std(flat, window), {Array(statistic_type(type), {21}, 0)}));
    }
  }
}

TEST(KnownSpread, ASpikeOrAnInfinityStaysInItsOwnWindows) {
  for (const DataType type : {DataType::float32, DataType::float64}) {
    for (const double spike : {0x1p100, inf}) {
      for (const int64_t window : {2, 10, 64}) {
        const Array series = row_from(type, 2 * window + 9, [&](int64_t i) {
          return i == 0 ? spike : static_cast<double>(i % 2 * 4);
        });
        const auto n = static_cast<double>(window);
        Array deviations(type, {window + 10}, 2);
        deviations.set(0, std::isinf(spike) ? not_a_number : spike * std::sqrt(n - 1) / n);
        ASSERT_TRUE(pools_to(sliding_std(series, window), {deviations}));
      }
    }
  }
}

TEST(KnownSpread, FarFromZeroKeepsItsPrecision) {
  using enum DataType;
  for (const DataType type : {float32, float64, int32, uint32, int64}) {
    for (const int64_t length : {3, 47, 1001}) {
      const Array ramp =
          row_from(type, length, [](int64_t i) { return 16e6 + static_cast<double>(i); });
      ASSERT_TRUE(comes_to({.op = Operator::reduce_variance, .input = ramp, .pool = {.ddof = 1}},
                           Operator::variance_pool,
                           static_cast<double>(length * (length + 1)) / 12));
    }
  }
}

TEST(KnownSpread, NeedsADdofBelowTheCount) {
  using enum Operator;
  for (const DataType type : every_type) {
    Case call{.op = reduce_variance, .input = row_of(type, {8})};
    ASSERT_TRUE(is_refused(call));
    call.pool.ddof = 0;
    ASSERT_TRUE(comes_to(call, variance_pool, 0));
    call.pool.ddof = 1;
    ASSERT_TRUE(comes_to(call, variance_pool, not_a_number));
  }
}

TEST(KnownBuckets, StatisticsOfFullEmptyAndShortOnes) {
  for (const DataType type : every_type) {
    const DataType real = statistic_type(type);
    Case call{.op = Operator::envelope,
              .input = row_of(type, {1, 50, 7, 50, 3}),
              .pool = {.ignore = 50},
              .edges = {0, 3, 3, 4, 5},
              .with_mean = true,
              .with_rms = true,
              .with_count = true};
    ASSERT_TRUE(
        gives(call, {row_of(type, {1, 50, 50, 3}), row_of(type, {7, 50, 50, 3}),
                     row_of(real, {4, not_a_number, not_a_number, 3}),
                     row_of(real, {5, not_a_number, not_a_number, 3}), int32s({2, 0, 0, 1})}));
    call.edges = {};
    call.bucket_size = 4;
    call.with_mean = false;
    ASSERT_TRUE(gives(
        call, {row_of(type, {1, 3}), row_of(type, {7, 3}), row_of(real, {5, 3}), int32s({2, 1})}));
  }
}

TEST(KnownType, ABfloatIsTheUpperHalfOfAFloatRoundedToEven) {
  const auto bfloat = [](double value) { return encode(DataType::bfloat16, value); };
  EXPECT_EQ(bfloat(1 + 0x1p-8), 0x3F80U);
  EXPECT_EQ(bfloat(1 + 0x1p-8 + 0x1p-40), 0x3F81U);
  EXPECT_EQ(bfloat(1 + 0x3p-8), 0x3F82U);
  EXPECT_EQ(bfloat(-0x1p-133), 0x8001U);
  EXPECT_EQ(bfloat(0x1.FFp127), 0x7F80U);
  EXPECT_EQ(bfloat(not_a_number), 0x7FC0U);

  // As a float16, the third and the last would be NaN.
  const Array x = row_of_bits(DataType::bfloat16, {0x0000, 0x8000, 0x7E80, 0x3F80, 0xFF81, 0x7D00});
  EXPECT_TRUE(pools_to({.op = Operator::min_pool, .input = x, .pool = {{2}, 2}},
                       {row_of_bits(DataType::bfloat16, {0x8000, 0x3F80, 0x7FC0})}));
  EXPECT_TRUE(gives({.op = Operator::top_k, .input = x, .k = 3, .result_type = DataType::float32},
                    {floats({not_a_number, 0x1p126, 0x1p123}), int32s({4, 2, 5})}));
}

TEST(KnownType, WideIntegersDifferInTheirLastBit) {
  using enum Operator;
  constexpr uint64_t top = uint64_t{1} << 63;
  for (const DataType type : {DataType::int64, DataType::uint64}) {
    // Each has three more above it in its type; the last two pass from one half of it to the other.
    const uint64_t lowest = type == DataType::int64 ? top : 0;
    for (const uint64_t low :
         {lowest, lowest - 4, uint64_t{1} << 53, uint64_t{UINT32_MAX} - 1, lowest + top - 2}) {
      const Array x = row_of_bits(type, {low + 1, low + 3, low, low + 2, low + 1});
      const auto one = [&](uint64_t step) { return row_of_bits(type, {low + step}); };
      const PoolOptions all{.window = {5}, .strides = 1};
      ASSERT_TRUE(pools_to({.op = arg_max_pool, .input = x, .pool = all}, {one(3), int32s({1})}));
      ASSERT_TRUE(pools_to({.op = min_pool, .input = x, .pool = all}, {one(0)}));
      ASSERT_TRUE(pools_to({.op = mode_pool, .input = x, .pool = all}, {one(1)}));
      ASSERT_TRUE(gives({.op = reduce_max, .input = x, .keep_dims = true}, {one(3)}));
      ASSERT_TRUE(gives({.op = arg_min, .input = x, .keep_dims = true}, {int32s({2})}));
      ASSERT_TRUE(gives({.op = reduce_quantile,
                         .input = x,
                         .pool = {.q = 0.8, .method = QuantileMethod::lower},
                         .keep_dims = true},
                        {one(2)}));
    }
  }
}

TEST(KnownType, APowerOfTwoStandsForTheHighestWideInteger) {
  for (const DataType type : {DataType::int64, DataType::uint64}) {
    const uint64_t highest = type == DataType::int64 ? INT64_MAX : UINT64_MAX;
    const PoolOptions pairs{.window = {2}, .strides = 2, .ignore = highest_of(type)};
    EXPECT_TRUE(pools_to(
        {.input = row_of_bits(type, {highest, highest - 1, highest, highest}), .pool = pairs},
        {row_of_bits(type, {highest - 1, highest})}));
  }
}

TEST(KnownType, WideIntegersAreAddedAndInterpolatedAsDoubles) {
  for (const DataType type : {DataType::int64, DataType::uint64}) {
    for (const Operator op : {Operator::average_pool, Operator::median_pool}) {
      EXPECT_TRUE(
          pools_to({.op = op, .input = row_of(type, {4, 7, 0x1p62, 0x1p62}), .pool = {{2}, 2}},
                   {row_of(DataType::float64, {5.5, 0x1p62})}));
    }
  }
}

}  // namespace
}  // namespace poolpack::test
