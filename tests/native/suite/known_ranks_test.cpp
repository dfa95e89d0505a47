// Known answers for quantiles, modes, opening and closing, and top_p.
#include <gtest/gtest.h>

#include <cmath>
#include <optional>

#include "suite/known.hpp"

namespace poolpack::test {
namespace {

testing::AssertionResult has_median(const Array& row, double median,
                                    const PoolOptions& options = {}) {
  return comes_to({.op = Operator::reduce_median, .input = row, .pool = options},
                  Operator::median_pool, median);
}

TEST(KnownQuantile, AMedianPassesOverSpikes) {
  for (const DataType type : every_type) {
    for (const int64_t window : {3, 9, 41}) {
      const Array x =
          row_from(type, 60, [&](int64_t i) { return i % 3 == 1 ? highest_of(type) : 6; });
      const Case call{.op = Operator::median_pool, .input = x, .pool = {{window}, 1}};
      ASSERT_TRUE(pools_to(call, {Array(call.value_type(), {61 - window}, 6)}));
    }
  }
}

TEST(KnownQuantile, BetweenTwoElements) {
  for (const DataType type : every_type) {
    const Array x = row_of(type, {30, 2, 7, 4});
    const bool rounds = !is_float(type) && !is_wide_integer(type);
    ASSERT_TRUE(has_median(x, rounds ? 6 : 5.5));
    ASSERT_TRUE(has_median(x, 4, {.method = QuantileMethod::lower}));
    ASSERT_TRUE(has_median(x, 7, {.method = QuantileMethod::higher}));
    ASSERT_TRUE(
        comes_to({.op = Operator::reduce_median, .input = x, .result_type = DataType::float32},
                 Operator::median_pool, 5.5));
    // The padding cuts the first and the last window short.
    ASSERT_TRUE(pools_to_values({.op = Operator::median_pool,
                                 .input = row_of(type, {8, 2, 4, 20}),
                                 .pool = {.window = {3}, .padding = Padding::same}},
                                {5, 4, 4, 12}));
  }
}

TEST(KnownQuantile, OfAShuffledRampIsItsShareOfTheLength) {
  for (const DataType type : {DataType::float32, DataType::uint16, DataType::int64}) {
    for (const int64_t length : {5, 33, 257}) {
      const Array x = row_from(type, length,
                               [&](int64_t i) { return static_cast<double>(i * 7 % length * 8); });
      for (const double q : {0.0, 0.125, 0.75, 1.0}) {
        ASSERT_TRUE(comes_to({.op = Operator::reduce_quantile, .input = x, .pool = {.q = q}},
                             Operator::quantile_pool, q * 8 * static_cast<double>(length - 1)));
      }
    }
  }
  for (const std::optional<double> q : {std::optional<double>(), {-0.01}, {98.0}, {not_a_number}}) {
    EXPECT_TRUE(
        is_refused({.op = Operator::reduce_quantile, .input = floats({1}), .pool = {.q = q}}));
  }
}

TEST(KnownQuantile, IntegersRoundAwayFromZeroAndNeverToIgnore) {
  for (const DataType type : integer_types) {
    const double top = highest_of(type);
    ASSERT_TRUE(has_median(row_of(type, {top, top - 3}), top - 1));
    ASSERT_TRUE(has_median(row_of(type, {3, 7}), 6, {.ignore = 5}));
    ASSERT_TRUE(has_median(row_of(type, {3, 6}), 4, {.ignore = 5}));
    ASSERT_TRUE(is_refused({.op = Operator::reduce_median, .input = {type, {0}}}));
    if (lowest_of(type) == 0) continue;
    ASSERT_TRUE(has_median(row_of(type, {-4, -7}), -6));
    ASSERT_TRUE(has_median(row_of(type, {-4, -7}), -5, {.ignore = -6}));
    ASSERT_TRUE(has_median(row_of(type, {top, lowest_of(type)}), -1));
  }
}

TEST(KnownQuantile, NansInfinitiesAndZeros) {
  for (const DataType type : every_float) {
    Case call{.op = Operator::median_pool,
              .input = row_of(type, {4, 6, 5, not_a_number, 9, 1, 2}),
              .pool = {{3}, 1}};
    ASSERT_TRUE(pools_to_values(call, {5, not_a_number, not_a_number, not_a_number, 2}));
    call.pool.ignore = not_a_number;
    ASSERT_TRUE(pools_to_values(call, {5, 5.5, 7, 5, 2}));
    ASSERT_TRUE(has_median(Array(type, {4}, not_a_number), not_a_number, {.ignore = not_a_number}));
    ASSERT_TRUE(has_median(row_of(type, {-inf, -inf}), -inf));
    ASSERT_TRUE(has_median(row_of(type, {1, inf}), inf));
    ASSERT_TRUE(has_median(row_of(type, {1, inf, 0}), 1));
    ASSERT_TRUE(has_median(row_of(type, {inf, -inf}), not_a_number));
    ASSERT_TRUE(has_median(row_of(type, {0.0, -0.0, 0.0}), 0.0));
    ASSERT_TRUE(has_median(row_of(type, {-0.0, 0.0, -0.0}), -0.0));
  }
}

TEST(KnownMode, IsTheLeastOfTheMostCommonThatAreNotIgnored) {
  for (const DataType type : every_integer) {
    const double low = lowest_of(type);
    for (const int64_t window : {4, 8, 300}) {
      const Array ties = Array::of(type, {2 * window}, {highest_of(type), low});
      Case call{.op = Operator::mode_pool, .input = ties, .pool = {{window}, window}};
      ASSERT_TRUE(pools_to_values(call, {low, low}));
      call.input = Array(type, {2 * window}, 1);
      call.input.set(2, 20);
      ASSERT_TRUE(pools_to_values(call, {1, 1}));
      call.pool.ignore = 1;
      ASSERT_TRUE(pools_to_values(call, {20, 1}));
    }
  }
  for (const DataType type : every_float) {
    EXPECT_TRUE(is_refused({.op = Operator::mode_pool, .input = {type, {2}}, .pool = {{2}, 1}}));
  }
}

TEST(KnownMorphology, RemovesWhatIsNarrowerThanTheWindowAndShiftsNothing) {
  for (const DataType type : every_type) {
    for (const int64_t window : {2, 3, 8}) {
      for (const Operator op : {Operator::opening, Operator::closing}) {
        const double mark = op == Operator::opening ? 9 : 1;
        const auto with_run = [&](int64_t length) {
          return row_from(type, 30,
                          [&](int64_t i) { return i >= 11 && i < 11 + length ? mark : 5; });
        };
        const PoolOptions options{.window = {window}};
        ASSERT_TRUE(
            pools_to({.op = op, .input = with_run(window), .pool = options}, {with_run(window)}));
        ASSERT_TRUE(
            pools_to({.op = op, .input = with_run(window - 1), .pool = options}, {with_run(0)}));
      }
    }
  }
}

TEST(KnownMorphology, AHoleStaysAndSpreadsNoFurther) {
  for (const DataType type : every_type) {
    const double hole = is_float(type) ? not_a_number : 0;
    Case call{.op = Operator::closing,
              .input = row_of(type, {6, 2, 6, hole, 3, 3}),
              .pool = {.window = {3}, .ignore = hole}};
    ASSERT_TRUE(pools_to_values(call, {6, 6, 6, hole, 3, 3}));
    call.op = Operator::opening;
    ASSERT_TRUE(pools_to_values(call, {2, 2, 2, hole, 3, 3}));
  }
}

TEST(KnownNucleus, IsTheShortestRunThatReachesP) {
  for (const DataType type : {DataType::float32, DataType::float16, DataType::bfloat16}) {
    for (const int64_t length : {8, 200}) {
      // The logits of 1/4, 1/8, 1/2 and 1/8, in powers of two.
      Case call{
          .op = Operator::top_p, .input = {type, {length}, -inf}, .temperature = 1 / std::log(2)};
      const auto last = static_cast<size_t>(length - 1);
      call.input.set(1, 1);
      call.input.set(2, 0);
      call.input.set(5, 2);
      call.input.set(last, 0);
      ASSERT_TRUE(gives(
          call, {floats({0.5, 0.25, 0.125, 0.125}), int32s({5, 1, 2, static_cast<double>(last)})}));
      call.p = 0.7;
      ASSERT_TRUE(gives(call, {floats({0.5, 0.25}), int32s({5, 1})}));
      call.p = 0.6;
      call.limit = 2;
      ASSERT_TRUE(gives(call, {floats({2.0 / 3}), int32s({5})}));
    }
  }
}

TEST(KnownNucleus, IsEmptyWhereTheSoftmaxIsNan) {
  const std::vector<Array> none{Array(DataType::float32, {0}), Array(DataType::int32, {0})};
  for (const int64_t length : {2, 70}) {
    Case call{.op = Operator::top_p, .input = {DataType::float32, {length}, -inf}, .p = 0.5};
    ASSERT_TRUE(gives(call, none));
    call.input.set(0, 3);
    for (const double bad : {inf, not_a_number}) {
      call.input.set(1, bad);
      call.pool.ignore = {};
      ASSERT_TRUE(gives(call, none));
      call.pool.ignore = bad;
      ASSERT_TRUE(gives(call, {floats({1}), int32s({0})}));
    }
  }
}

}  // namespace
}  // namespace poolpack::test
