// Known answers for trailing windows, least counts and borders.
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "suite/known.hpp"

namespace poolpack::test {
namespace {

TEST(KnownRolling, ACausalWindowEndsAtItsOwnPosition) {
  for (const DataType type : every_type) {
    for (const int64_t window : {1, 2, 7, 40}) {
      const Array ramp = row_from(type, 35, [](int64_t i) { return static_cast<double>(i); });
      const Array starts = row_from(type, 35, [&](int64_t i) {
        return static_cast<double>(std::max<int64_t>(i + 1 - window, 0));
      });
      const PoolOptions trailing{.window = {window}, .padding = Padding::causal};
      ASSERT_TRUE(pools_to({.op = Operator::max_pool, .input = ramp, .pool = trailing}, {ramp}));
      ASSERT_TRUE(pools_to({.op = Operator::min_pool, .input = ramp, .pool = trailing}, {starts}));
    }
  }
  const PoolOptions sparse{.window = {2}, .strides = 2, .dilations = 3, .padding = Padding::causal};
  EXPECT_TRUE(pools_to_values(
      {.op = Operator::sum_pool, .input = floats({1, 2, 4, 8, 16}), .pool = sparse}, {1, 4, 18}));
  const PoolOptions rounded_up{
      .window = {3}, .strides = 3, .padding = Padding::causal, .ceil_mode = true};
  EXPECT_TRUE(pools_to_values(
      {.op = Operator::sum_pool, .input = floats({1, 2, 4}), .pool = rounded_up}, {1, 6}));
}

TEST(KnownRolling, AShortWindowGivesIgnoreButASumOrASpreadNan) {
  using enum Operator;
  for (const DataType type : every_type) {
    Case call{.input = row_of(type, {4, 4, 4, 99, 4, 4, 4}),
              .pool = {.window = {3}, .padding = Padding::causal, .ignore = 99, .min_count = 3}};
    for (const Operator op : {max_pool, min_pool, average_pool, median_pool, mode_pool}) {
      call.op = op;
      if (takes(op, type)) {
        ASSERT_TRUE(pools_to_values(call, {99, 99, 4, 99, 99, 99, 4}));
      }
    }
    call.op = arg_min_pool;
    ASSERT_TRUE(pools_to(
        call, {row_of(type, {99, 99, 4, 99, 99, 99, 4}), int32s({-1, -1, 0, -1, -1, -1, 4})}));
    constexpr double none = not_a_number;
    call.op = sum_pool;
    ASSERT_TRUE(pools_to_values(call, {none, none, 12, none, none, none, 12}));
    call.op = std_pool;
    call.pool.ddof = 0;
    ASSERT_TRUE(pools_to_values(call, {none, none, 0, none, none, none, 0}));
  }
}

TEST(KnownRolling, WithoutIgnoreAShortWindowNeedsAFloatResult) {
  using enum Operator;
  const PoolOptions pairs{.window = {2}, .padding = Padding::causal, .min_count = 2};
  for (const DataType type : every_type) {
    const Array x = row_of(type, {6, 1, 2});
    ASSERT_TRUE(pools_to_values(
        {.op = average_pool, .input = x, .pool = pairs, .result_type = DataType::float32},
        {not_a_number, 3.5, 1.5}));
    if (is_float(type)) {
      ASSERT_TRUE(pools_to({.op = arg_max_pool, .input = x, .pool = pairs},
                           {row_of(type, {not_a_number, 6, 2}), int32s({-1, 0, 2})}));
    } else {
      // Even where no window is short.
      ASSERT_TRUE(is_refused({.input = x, .pool = {.window = {2}, .strides = 1, .min_count = 1}}));
    }
  }
}

TEST(KnownRolling, ALeastCountAllowsWindowsWhollyInThePadding) {
  using enum Operator;
  for (const Operator op : {max_pool, average_pool, l2_pool, sum_pool, median_pool}) {
    Case call{
        .op = op, .input = floats({5}), .pool = {.window = {2}, .strides = 1, .padding = {{3, 2}}}};
    ASSERT_TRUE(is_refused(call));
    call.pool.min_count = 1;
    ASSERT_TRUE(pools_to_values(call, {not_a_number, not_a_number, 5, 5, not_a_number}));
  }
}

TEST(KnownBorder, RepeatsAsOftenAsNeeded) {
  const std::pair<Border, Array> extended[] = {
      {Border::edge, floats({1, 1, 1, 1, 1, 1, 1, 1, 2, 4, 4, 4, 4, 4})},
      {Border::symmetric, floats({1, 1, 2, 4, 4, 2, 1, 1, 2, 4, 4, 2, 1, 1})},
      {Border::mirror, floats({2, 4, 2, 1, 2, 4, 2, 1, 2, 4, 2, 1, 2, 4})},
      {Border::wrap, floats({4, 1, 2, 4, 1, 2, 4, 1, 2, 4, 1, 2, 4, 1})}};
  for (const DataType type : every_type) {
    for (const auto& entry : extended) {
      const Array x = row_of(type, {1, 2, 4});
      const Array whole =
          row_from(type, 14, [&](int64_t i) { return entry.second[static_cast<size_t>(i)]; });
      const PoolOptions border{.border = entry.first};
      ASSERT_TRUE(
          gives({.op = Operator::pad, .input = x, .pool = border, .padding = {{7, 4}}}, {whole}));
      const PoolOptions single{
          .window = {1}, .strides = 1, .padding = {{7, 4}}, .border = entry.first};
      ASSERT_TRUE(pools_to({.input = x, .pool = single}, {whole}));
      ASSERT_TRUE(
          gives({.op = Operator::pad, .input = {type, {1}, 3}, .pool = border, .padding = {2}},
                {Array(type, {5}, 3)}));
      ASSERT_TRUE(
          is_refused({.op = Operator::pad, .input = {type, {0}}, .pool = border, .padding = {1}}));
    }
  }
}

TEST(KnownBorder, AWindowAsLongAsACircleHoldsAllOfIt) {
  for (const int64_t length : {2, 3, 8, 33, 100}) {
    const Array ramp =
        row_from(DataType::int16, length, [](int64_t i) { return static_cast<double>(2 * i); });
    const PoolOptions circle{.window = {length}, .padding = Padding::same, .border = Border::wrap};
    const Array middle(DataType::int16, {length}, static_cast<double>(length - 1));
    for (const Operator op : {Operator::average_pool, Operator::median_pool}) {
      ASSERT_TRUE(pools_to({.op = op, .input = ramp, .pool = circle}, {middle}));
    }
  }
}

TEST(KnownBorder, CopiesOfIgnoredElementsAndOverhangHoldNothing) {
  Case call{
      .op = Operator::sum_pool,
      .input = floats({9, 1, 2}),
      .pool = {
          .window = {3}, .strides = 3, .padding = 1, .ceil_mode = true, .border = Border::edge}};
  EXPECT_TRUE(pools_to_values(call, {19, 4}));
  call.pool.ignore = 9;
  EXPECT_TRUE(pools_to_values(call, {1, 4}));
}

}  // namespace
}  // namespace poolpack::test
