// Borders, least counts and sums, at the corners that random cases seldom reach.
#include <gtest/gtest.h>

#include <cstdint>

#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

Array sawtooth(DataType type, const Shape& shape) {
  return Array::of(type, shape, {3, 9, 0, 4, 1, 7, 2, 0, 8, 6, 5});
}

TEST(Borders, RepeatAsOftenAsTheWindowsNeed) {
  for (const Border border : {Border::edge, Border::symmetric, Border::mirror, Border::wrap}) {
    for (const int64_t length : {1, 2, 5}) {
      const Array image = sawtooth(DataType::int16, {length, 3});
      for (const int64_t cache_divisor : {1, 4096}) {
        EXPECT_TRUE(
            agrees({.op = Operator::sum_pool,
                    .input = image,
                    .pool = {.window = {13, 4}, .strides = 1, .padding = 17, .border = border}},
                   {.cache_divisor = cache_divisor}));
        EXPECT_TRUE(agrees({.op = Operator::pad,
                            .input = image,
                            .pool = {.border = border},
                            .padding = {{23, 1}, {9, 40}}},
                           {.cache_divisor = cache_divisor}));
      }
    }
  }
}

// Such a border is dropped if it only repeats what each window has, so try both sides of that line.
TEST(Borders, ChangeMaximaOnlyWhereTheyBringNewElements) {
  for (const Border border : {Border::edge, Border::symmetric, Border::mirror}) {
    for (int64_t size = 1; size <= 6; ++size) {
      for (int64_t padding = 0; padding <= size; ++padding) {
        for (const Operator op : {Operator::max_pool, Operator::min_pool}) {
          EXPECT_TRUE(agrees(
              {.op = op,
               .input = floats({1, 2, 3, 4, 5, 6, 7}),
               .pool = {.window = {size}, .strides = 1, .padding = padding, .border = border}}));
        }
      }
    }
  }
}

TEST(MinCount, AllowsWindowsWithNoTap) {
  using enum Operator;
  for (const Operator op : {max_pool, average_pool, sum_pool, arg_min_pool}) {
    for (const DataType type : {DataType::uint8, DataType::float32, DataType::int64}) {
      // A dilation of 4 steps over these inputs, the first of which is empty.
      for (const int64_t rows : {0, 1, 3}) {
        EXPECT_TRUE(agrees({.op = op,
                            .input = sawtooth(type, {rows, 70}),
                            .pool = {.window = {3, 2},
                                     .strides = 1,
                                     .dilations = {4, 1},
                                     .padding = {11, 5},
                                     .ignore = 7,
                                     .min_count = 2}}));
      }
    }
  }
}

TEST(MinCount, CountsMoreElementsThanSixteenBitsHold) {
  for (const Operator op : {Operator::max_pool, Operator::average_pool}) {
    EXPECT_TRUE(agrees({.op = op,
                        .input = sawtooth(DataType::uint8, {90'000}),
                        .pool = {.window = {85'000},
                                 .strides = 9'000,
                                 .padding = Padding::causal,
                                 .ignore = 0,
                                 .min_count = 66'000}}));
  }
}

TEST(SumPool, OverflowsOnlyIfTheWholeSumDoes) {
  for (const DataType type : {DataType::float32, DataType::bfloat16}) {
    const double huge = 0x1p127;
    EXPECT_TRUE(
        agrees({.op = Operator::sum_pool,
                .input = row_of(type, {huge, huge, -huge, -huge, huge, huge, huge, 1, 2, 3}),
                .pool = {.window = {3}, .strides = 1}}));
  }
}

TEST(SumPool, CountsEachTapOfAFootprintOnce) {
  for (const DataType type : {DataType::uint8, DataType::int16, DataType::float32}) {
    for (const int64_t side : {3, 15, 47}) {
      EXPECT_TRUE(agrees({.op = Operator::sum_pool,
                          .input = sawtooth(type, {9, 61}),
                          .pool = {.window = {side, side},
                                   .padding = Padding::same,
                                   .footprint = Footprint::ellipse}}));
    }
  }
}

}  // namespace
}  // namespace poolpack::test
