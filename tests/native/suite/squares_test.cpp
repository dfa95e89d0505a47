// Small squares have loops of their own, and code for both ends of a row. Random cases
// reach few of those combinations, so these tests go through them.
#include <gtest/gtest.h>

#include <cstdint>
#include <utility>

#include "harness/elements.hpp"
#include "harness/planting.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

struct Square {
  int64_t size;
  int64_t stride;
};
constexpr Square small_squares[] = {{2, 1}, {2, 2}, {3, 1}, {3, 2}, {3, 3}, {4, 4}, {5, 1}, {5, 2}};

PoolOptions options_of(Square square, Pad padding) {
  return {.window = {square.size, square.size},
          .strides = square.stride,
          .padding = {padding, padding},
          .layout = Layout::nhwc};
}

/// Ordinary numbers, since one NaN would send a kernel its careful way.
Array plain_array(Choices& choices, DataType type, const Shape& shape) {
  Array array(type, shape);
  for (size_t i = 0; i < array.size(); ++i)
    array.set(i, static_cast<double>(choices.between(1, 127)));
  return array;
}

/// Runs a case with any padding that leaves each window a tap, under any conditions.
testing::AssertionResult agrees_somehow(Choices& choices, Operator op, DataType type, Square square,
                                        const Shape& shape) {
  const auto some_padding = [&] {
    return choices.one_in(4) ? choices.between(0, square.size - 1)
                             : choices.pick<int64_t>({0, (square.size - 1) / 2});
  };
  Case call{.op = op,
            .input = plain_array(choices, type, shape),
            .pool = options_of(square, {some_padding(), some_padding()})};
  if (choices.one_in(6)) call.pool.ignore = plant_gaps(choices, call.input);
  if (choices.one_in(6)) call.pool.clamp = random_clamp(choices, type);
  call.pool.ceil_mode = choices.one_in(4);
  call.pool.count_padding = op == Operator::average_pool && choices.one_in(2);
  return agrees(call, choices.one_in(2) ? random_conditions(choices, call) : Conditions{});
}

TEST(Squares, PlanesOfEveryWidth) {
  Choices choices(1);
  for (const Square square : small_squares) {
    for (const DataType type : element_types) {
      // Past two of the widest vectors.
      for (int64_t width = 5; width < (size_of(type) == 1 ? 140 : 70); ++width) {
        const Operator op =
            choices.pick({Operator::max_pool, Operator::min_pool, Operator::average_pool});
        ASSERT_TRUE(
            agrees_somehow(choices, op, type, square, {2, choices.between(5, 8), width, 1}));
      }
    }
  }
}

TEST(Squares, PixelsOfEveryLength) {
  Choices choices(1);
  for (const Square square : {Square{2, 2}, {3, 1}, {3, 2}}) {
    for (const Operator op : {Operator::max_pool, Operator::min_pool, Operator::average_pool}) {
      for (int64_t channels = 2; channels < 140; ++channels) {
        const DataType type =
            choices.one_in(2) ? DataType::float32 : element_types[choices.below(9)];
        const Shape shape{2, choices.between(3, 5), choices.between(3, 7), channels};
        ASSERT_TRUE(agrees_somehow(choices, op, type, square, shape));
      }
    }
  }
}

TEST(Squares, HalvesOfEveryWidth) {
  Choices choices(1);
  for (const auto& [type, channels] : {std::pair<DataType, int64_t>{DataType::float32, 1},
                                       {DataType::float16, 1},
                                       {DataType::uint8, 1},
                                       {DataType::uint8, 4}}) {
    for (int64_t width = 2; width < 280 / channels; ++width) {
      const Case call{
          .op = Operator::average_pool,
          .input = random_array(choices, type, {choices.between(4, 5), width, channels}),
          .pool = options_of({2, 2}, 0)};
      ASSERT_TRUE(agrees(call));
    }
  }
}

// With no padding, a stride of 2 skips the last row and column of these.
TEST(Squares, SeesANaNAndANegativeZeroAtEveryPosition) {
  const auto expect_watchful = [](Operator op, Square square, const Shape& shape) {
    for (const int64_t padding : {int64_t{0}, (square.size - 1) / 2}) {
      const Case call{
          .op = op, .input = {DataType::float32, shape}, .pool = options_of(square, padding)};
      ASSERT_TRUE(passes(check_every_planting(call, {}, backends())));
      if (square.size == 2) break;
    }
  };
  for (const Square square : small_squares) {
    expect_watchful(Operator::max_pool, square, {square.size + 3, square.size + 33, 1});
    if (square.size != 3) continue;
    expect_watchful(Operator::max_pool, square, {4, 4, 17});
    expect_watchful(Operator::average_pool, square, {4, 4, 17});
  }
}

}  // namespace
}  // namespace poolpack::test
