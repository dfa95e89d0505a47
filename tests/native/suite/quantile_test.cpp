// The methods of quantiles start at sizes that few random cases have, so these tests go to them.
#include <gtest/gtest.h>

#include <cmath>

#include "harness/elements.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

DataType any_type(Choices& choices) { return static_cast<DataType>(choices.below(type_count)); }

/// Mostly numbers without a NaN or a -0, since one of those changes the way of a whole tile.
Array array_to_rank(Choices& choices, DataType type, const Shape& shape) {
  if (choices.one_in(4)) return random_array(choices, type, shape);
  Array array(type, shape);
  const int64_t least = lowest_of(type) < 0 ? -100 : 0;
  const int64_t most = choices.pick<int64_t>({least + 1, 127, size_of(type) == 1 ? 127 : 30000});
  for (size_t i = 0; i < array.size(); ++i)
    array.set(i, static_cast<double>(choices.between(least, most)));
  if (is_float(type) && choices.one_in(2)) draw_fractions(choices, array);
  if (is_float(type) && choices.one_in(4))
    array.set(choices.below(array.size()), choices.pick({not_a_number, -0.0}));
  return array;
}

/// Adds any options of a quantile, and runs the case under any conditions.
testing::AssertionResult ranks_agree(Choices& choices, Case call, bool keeps_median = false) {
  const bool pools = call.op == Operator::median_pool;
  if (!keeps_median && choices.one_in(2)) {
    call.op = pools ? Operator::quantile_pool : Operator::reduce_quantile;
    call.pool.q = choices.pick({0.0, 0.02, 0.25, 1.0 / 3, 0.75, 0.98, 1.0});
  }
  if (choices.one_in(4))
    call.pool.method = choices.pick({QuantileMethod::lower, QuantileMethod::higher});
  if (choices.one_in(8)) call.result_type = choices.pick({DataType::float32, DataType::float64});
  if (choices.one_in(4)) call.pool.ignore = plant_gaps(choices, call.input);
  if (pools && choices.one_in(3))
    call.pool.border =
        choices.pick({Border::edge, Border::symmetric, Border::mirror, Border::wrap});
  if (pools && is_float(call.value_type()) && choices.one_in(4))
    call.pool.min_count = choices.between(1, static_cast<int64_t>(element_count(call.pool.window)));
  return agrees(call, choices.one_in(2) ? random_conditions(choices, call) : Conditions{});
}

Case sliding_median(Choices& choices, DataType type, const Shape& shape, const Shape& window) {
  return {.op = Operator::median_pool,
          .input = array_to_rank(choices, type, shape),
          .pool = {.window = window,
                   .padding = choices.pick({Padding::same, Padding::same, Padding::causal}),
                   .layout = Layout::nhwc}};
}

TEST(Quantiles, CompiledSquares) {
  Choices choices(1);
  for (const DataType type : {DataType::uint8, DataType::int8, DataType::uint16, DataType::float16,
                              DataType::int32, DataType::float32}) {
    for (const int64_t side : {3, 3, 3, 3, 3, 3, 5, 5, 7}) {
      // Up to many of the widest vectors.
      const int64_t bytes = side == 3 ? choices.pick({70, 300, 1100}) : 200;
      const auto channels = choices.pick<int64_t>({1, 1, 3, 4});
      const int64_t width =
          bytes / static_cast<int64_t>(size_of(type)) / channels + choices.between(1, 9);
      Case call = sliding_median(choices, type, {choices.between(side + 3, 14), width, channels},
                                 {side, side});
      if (choices.one_in(6)) call.pool.dilations = 2;
      ASSERT_TRUE(ranks_agree(choices, call, true));
    }
  }
}

// The network on floats must notice them in every row and column, the last ones too.
TEST(Quantiles, ALoneNanOrNegativeZeroAnywhere) {
  for (const int64_t row : {0, 3, 6}) {
    for (const int64_t column : {0, 1, 15, 17, 18, 19, 20}) {
      const auto at = static_cast<size_t>(21 * row + column);
      Case call{.op = Operator::median_pool,
                .input = Array(DataType::float32, {7, 21}, 0),
                .pool = {.window = {3, 3}, .strides = 1}};
      for (const double odd : {not_a_number, -0.0}) {
        call.input.set(at, odd);
        ASSERT_TRUE(agrees(call)) << row << " " << column;
      }
    }
  }
}

TEST(Quantiles, BoxesAndFootprintsOfEverySize) {
  Choices choices(2);
  for (int64_t side = 2; side <= 19; ++side) {
    for (const DataType type : {DataType::uint8, any_type(choices), any_type(choices)}) {
      const Shape window{side, side + choices.pick({0, 0, 2})};
      Case call =
          sliding_median(choices, type, {choices.between(12, 24), choices.between(20, 36)}, window);
      if (choices.one_in(4)) call.pool.strides = {choices.between(1, 3), choices.between(1, 3)};
      if (side % 2 == 1 && choices.one_in(3)) {
        call.pool.padding = Padding::same;
        call.pool.footprint = Footprint::ellipse;
      }
      ASSERT_TRUE(ranks_agree(choices, call));
      // So few outputs repay a network only under small budgets.
      ASSERT_TRUE(agrees(call, {.cache_divisor = 64}));
    }
  }
}

TEST(Quantiles, Volumes) {
  Choices choices(3);
  for (const int64_t side : {2, 3, 3, 5, 6}) {
    for (const DataType type : {DataType::int8, any_type(choices)})
      ASSERT_TRUE(
          ranks_agree(choices, sliding_median(choices, type, {7, 8, 13}, {side, side, side})));
  }
}

TEST(Quantiles, Series) {
  Choices choices(4);
  for (const int64_t taps : {2, 5, 9, 10, 15, 16, 21, 32, 33, 64, 100}) {
    for (const DataType type : {DataType::float64, DataType::float32, any_type(choices)}) {
      const Shape shape{choices.between(600, 1200), choices.pick({1, 1, 1, 2})};
      const Case call = sliding_median(choices, type, shape, {taps});
      ASSERT_TRUE(ranks_agree(choices, call));
      ASSERT_TRUE(agrees(call, {.cache_divisor = taps <= 33 ? 16 : 64}));
    }
  }
}

// The median leaps over all the ranks of a tile that its window does not hold.
TEST(Quantiles, ALongWindowOverTwoAlternatingValues) {
  const Case call{.op = Operator::median_pool,
                  .input = Array::of(DataType::int32, {2600}, {-5, 7}),
                  .pool = {.window = {451}, .strides = 1}};
  EXPECT_TRUE(agrees(call));
  EXPECT_TRUE(agrees(call, {.cache_divisor = 32}));
}

TEST(Quantiles, LinesOfEveryLength) {
  Choices choices(5);
  for (const int64_t length : {2, 9, 13, 40, 64, 65, 200, 256, 3000}) {
    for (const int64_t inner : {1, 3, 40}) {
      const Shape shape{std::max<int64_t>(6000 / length / inner, 1), length,
                        length > 256 ? inner % 7 : inner};
      ASSERT_TRUE(ranks_agree(choices, {.op = Operator::reduce_median,
                                        .input = array_to_rank(choices, any_type(choices), shape),
                                        .axes = {1}}));
    }
  }
}

// Each round of a selection then leaves nearly all elements, or parts the two that it looks for.
TEST(Quantiles, ElementsOfEveryMagnitude) {
  Choices choices(6);
  for (const DataType type : {DataType::int64, DataType::uint32, DataType::float64}) {
    for (const double q : {0.0, 0.1, 0.5, 0.75, 1.0}) {
      Case call{.op = Operator::reduce_quantile, .input = Array(type, {2000}), .pool = {.q = q}};
      for (size_t i = 0; i < call.input.size(); ++i) {
        const auto power = static_cast<int>(choices.below(8 * size_of(type) - 2));
        call.input.set(i, i % 2 == 0 ? static_cast<double>(i % 8) : std::ldexp(1, power) + 8);
      }
      ASSERT_TRUE(agrees(call));
      ASSERT_TRUE(agrees(call, {.cache_divisor = 256, .memory_divisor = 1 << 14}));
      call.op = Operator::quantile_pool;
      call.pool = {.window = {600}, .strides = 50, .q = q};
      ASSERT_TRUE(agrees(call));
    }
  }
}

TEST(Quantiles, AWindowThatIsNearlyAllPadding) {
  EXPECT_TRUE(
      agrees({.op = Operator::median_pool,
              .input = floats({3, 1, 2}),
              .pool = {.window = {1 << 30}, .strides = 1 << 26, .padding = (1 << 30) - 1}}));
}

}  // namespace
}  // namespace poolpack::test
