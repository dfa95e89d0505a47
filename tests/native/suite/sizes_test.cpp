// The longest, the widest and the emptiest: where counters, sums and offsets could overflow.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "harness/elements.hpp"
#include "reference/numbers.hpp"
#include "suite/assertions.hpp"
#include "suite/calls.hpp"

namespace poolpack::test {
namespace {

TEST(Sizes, PositionsOutgrowEightAndSixteenBits) {
  for (const DataType type : element_types) {
    for (const int64_t length : {256, 257, 65539}) {
      for (const int64_t axis : {0, 1}) {
        // The extremes are near the end of each of two rows.
        Array rows(type, axis == 0 ? Shape{length, 2} : Shape{2, length}, 1);
        rows.set(rows.size() - 1, 2);
        rows.set(rows.size() - 3, 0);
        rows.set(axis == 0 ? rows.size() - 2 : rows.size() / 2 - 1, 2);
        for (Case& call : calls_along(rows, axis)) {
          const bool finds = call.op == Operator::arg_max || call.op == Operator::arg_min;
          if (!finds && call.op != Operator::top_k && !is_arg_pool(call.op) && !call.with_indices)
            continue;
          call.byte_indices = finds && length == 256;
          ASSERT_TRUE(agrees(call));
        }
      }
    }
  }
}

TEST(Sizes, PositionsOutgrowWhatAFloatCounts) {
  Array row(DataType::uint8, {(1 << 24) + 4});
  row.set(row.size() - 3, 1);
  const Answer last_but_two{{Array(DataType::int32, {}, (1 << 24) + 1)}};
  EXPECT_TRUE(
      passes(check_every_backend({.op = Operator::arg_max, .input = row}, last_but_two, {})));
}

TEST(Sizes, LabelsOutgrowEightAndSixteenBits) {
  for (const int64_t classes : {256, 257, 65539}) {
    Array scores(DataType::float16, {classes, 1, 2});
    scores.set(scores.size() - 1, 1);
    ASSERT_TRUE(agrees({.op = Operator::label_map,
                        .input = scores,
                        .pool = {.layout = Layout::nchw},
                        .size = {1, 3},
                        .byte_indices = classes == 256}));
  }
}

// Equal terms are the worst case for a float32 accumulator, since they all round the same way.
TEST(Sizes, SumsHoldTheirBoundsOnARowOfTenMillion) {
  constexpr int64_t length = 10'000'000;
  constexpr size_t peak = 4'321'000;
  Case call{.input = Array(DataType::float32, {length}, 0.1)};
  call.input.set(peak, 0.7);
  const double low = call.input[0];
  const double high = call.input[peak];
  const auto expect = [&](Operator op, const Expected& expected) {
    call.op = op;
    EXPECT_TRUE(passes(check_every_backend(call, {expected}, {})));
  };
  const auto near = [](const Shape& shape, double exact, double error) {
    return Expected{Array(DataType::float32, shape, exact - error),
                    Array(DataType::float32, shape, exact + error)};
  };
  const auto near_row = [&](double rest, double at_peak, double absolute) {
    Expected row = near({length}, rest, 1e-5 * std::fabs(rest) + absolute);
    allow(row, peak, around(at_peak, 1e-5 * std::fabs(at_peak) + absolute));
    return row;
  };

  const double mean = (low * (length - 1) + high) / length;
  expect(Operator::reduce_mean, near({}, mean, 1e-5 * mean));
  const double sum = std::exp(low - high) * (length - 1) + 1;
  expect(Operator::softmax, near_row(std::exp(low - high) / sum, 1 / sum, 0));
  expect(Operator::log_softmax, near_row(low - high - std::log(sum), -std::log(sum), 1e-5));
  const double norm = std::sqrt(low * low * (length - 1) + high * high);
  call.pool = {call.input.shape(), 1};
  expect(Operator::l2_pool, near({1}, norm, 1e-5 * norm));
}

TEST(Sizes, SumsHoldTheirBoundsOnLongColumnsAndWideWindows) {
  for (const Case& call : calls_along(Array(DataType::float32, {100'000, 3}, 0.1), 0)) {
    if (call.op != Operator::top_k) {
      ASSERT_TRUE(agrees(call));
    }
  }
  for (const Shape& shape : {Shape{300'000}, Shape{100'000, 3}}) {
    ASSERT_TRUE(agrees(
        {.op = Operator::reduce_mean, .input = {DataType::float64, shape, 0.1}, .axes = {0}}));
  }
  // One large term, beside which float32 would drop each of the others.
  Array skewed(DataType::float32, {3000, 17}, 0x1p-25);
  for (size_t i = 0; i < 17; ++i) skewed.set(i, 1);
  for (const Case& call : calls_along(skewed, 0)) ASSERT_TRUE(agrees(call));
  ASSERT_TRUE(agrees({.op = Operator::average_pool,
                      .input = Array(DataType::float32, {602, 601}, 0.1),
                      .pool = {{600, 600}, 1}}));
}

TEST(Sizes, IntegerSumsOutgrowThirtyTwoBits) {
  for (const auto& [type, level] : {std::pair<DataType, double>{DataType::int16, INT16_MIN},
                                    {DataType::int16, INT16_MAX},
                                    {DataType::uint16, UINT16_MAX},
                                    {DataType::int32, INT32_MIN},
                                    {DataType::uint32, UINT32_MAX}}) {
    ASSERT_TRUE(agrees({.op = Operator::reduce_mean, .input = Array(type, {140'000}, level)}));
    for (const Shape& shape : {Shape{140'000, 1}, Shape{140'000, 3}, Shape{400, 400, 2}}) {
      Shape window{shape[0]};
      if (shape.size() == 3) window.push_back(shape[1]);
      ASSERT_TRUE(agrees({.op = Operator::average_pool,
                          .input = Array(type, shape, level),
                          .pool = {.window = window, .strides = 1, .layout = Layout::nhwc}}));
    }
  }
  const Case bytes{.op = Operator::adaptive_average_pool,
                   .input = Array(DataType::uint8, {17'000'000}, 255),
                   .size = {1}};
  EXPECT_TRUE(passes(check_every_backend(bytes, {{row_of(DataType::uint8, {255})}}, {})));
}

// The sum is odd and past 2^53, so that it must be held as an integer.
TEST(Sizes, IntegerSumsOutgrowWhatADoubleCounts) {
  constexpr int64_t count = 1 << 22;
  Case call{.op = Operator::adaptive_average_pool,
            .input = Array::of(DataType::uint32, {count}, {UINT32_MAX, UINT32_MAX - 1}),
            .size = {1}};
  call.input.set(0, UINT32_MAX - 1);
  EXPECT_TRUE(
      passes(check_every_backend(call, {{row_of(DataType::uint32, {UINT32_MAX - 1})}}, {})));
}

TEST(Sizes, LongWindowsSlideAlongOneAxis) {
  Choices choices(1);
  for (const DataType type : element_types) {
    for (const int64_t channels : {int64_t{1}, choices.between(2, 4), int64_t{17}}) {
      const int64_t window = choices.between(40, 700);
      Case call{.input = random_array(choices, type, {window + 2000 / channels, channels}),
                .pool = {.window = {window}, .strides = 1, .layout = Layout::nhwc}};
      for (const Operator op :
           {Operator::max_pool, Operator::average_pool, Operator::arg_max_pool}) {
        call.op = op;
        ASSERT_TRUE(agrees(call));
      }
    }
  }
}

// Methods for long windows work in blocks or by doubling, so each length has its own remainders.
TEST(Sizes, WindowsOfEveryLength) {
  using enum Operator;
  Choices choices(1);
  for (int64_t window = 1; window <= 150; ++window) {
    for (const Operator op : {max_pool, min_pool, average_pool, arg_max_pool, arg_min_pool}) {
      const DataType type = choices.one_in(2) ? DataType::float32 : element_types[choices.below(9)];
      const Shape shape{window + choices.between(0, 160), choices.pick({1, 1, 1, 5})};
      const Case call{.op = op,
                      .input = random_array(choices, type, shape),
                      .pool = {.window = {window}, .strides = 1, .layout = Layout::nhwc}};
      ASSERT_TRUE(agrees(call));
    }
  }
}

// A search may pack an element and its position into one number, whose fields these fill.
TEST(Sizes, TheFirstBestOfAWideWindowWins) {
  Choices choices(1);
  for (const DataType type : element_types) {
    for (const Shape& window : {Shape{15, 17}, Shape{16, 16}, Shape{23, 23}, Shape{257, 256}}) {
      for (const Operator op : {Operator::arg_max_pool, Operator::arg_min_pool}) {
        const int64_t spare = window[0] > 100 ? 1 : 12;
        const Array plane = random_array(choices, type, {window[0] + spare, window[1] + spare});
        ASSERT_TRUE(agrees({.op = op, .input = plane, .pool = {window, 1}}));
      }
    }
  }
}

// The extremes of a ramp are the bounds of its buckets, in which the products outgrow 32 bits.
TEST(Sizes, BucketsOfLongAxesHaveExactBounds) {
  Array ramp(DataType::uint32, {200'003});
  for (size_t i = 0; i < ramp.size(); ++i) ramp.set_bits(i, i);
  for (const int64_t count : {21'475, 65'537, 200'009}) {
    for (const Operator op : {Operator::adaptive_max_pool, Operator::adaptive_min_pool}) {
      ASSERT_TRUE(agrees({.op = op, .input = ramp, .size = {count}}));
    }
    ASSERT_TRUE(agrees({.op = Operator::envelope, .input = ramp, .buckets = count}));
  }
}

TEST(Sizes, LongFloatWindowsWithPadding) {
  Choices choices(1);
  for (const DataType type : {DataType::float32, DataType::float16}) {
    for (const Operator op : {Operator::average_pool, Operator::l2_pool}) {
      ASSERT_TRUE(agrees({.op = op,
                          .input = random_array(choices, type, {2000}),
                          .pool = {.window = {701}, .padding = Padding::same}}));
    }
  }
}

// An operator that walked the padding, or made room for it, would never finish these.
TEST(Sizes, HugeOptionsCostOnlyWhatTheyTouch) {
  constexpr int64_t most = max_elements;
  const std::vector<PoolOptions> geometries{
      {.window = {1, most}, .padding = Padding::same},
      {.window = {most, 1}, .padding = Padding::same_lower},
      {.window = {46339, 46339}, .padding = Padding::same},
      {.window = {2, 2}, .strides = most, .ceil_mode = true},
      {.window = {1, most}, .strides = {1, most / 2}, .padding = {0, most - 1}},
      {.window = {2, 2}, .strides = 1, .dilations = most, .padding = {{most, 0}, {0, most}}},
      {.window = {1, 2}, .strides = 2, .dilations = most, .padding = {{0, 0}, {most, 0}}},
      {.window = {3, 3}, .dilations = most, .padding = Padding::same},
      {.window = {1, most}, .strides = 2, .dilations = {1, 2}, .padding = {0, most - 1}},
  };
  using enum Operator;
  Choices choices(1);
  for (PoolOptions pool : geometries) {
    for (const DataType type : element_types) {
      pool.layout = choices.pick({Layout::nhwc, Layout::nchw});
      pool.indexing = choices.pick({Indexing::window, Indexing::plane});
      const Array input = random_array(choices, type, {5, 6, 7});
      for (const Operator op : {max_pool, arg_max_pool, average_pool}) {
        pool.count_padding = op == average_pool && choices.one_in(2);
        ASSERT_TRUE(agrees({.op = op, .input = input, .pool = pool}));
      }
    }
  }
}

TEST(Sizes, AlphaOnBothSidesOfWhatAnInt32CanSum) {
  constexpr int64_t most = int64_t{INT32_MAX / (UINT8_MAX * UINT8_MAX)};
  for (const int64_t taps : {most, most + 1, 3 * most}) {
    for (const double last_alpha : {255, 0}) {
      Array white(DataType::uint8, {taps, 4}, 255);
      white.set(white.size() - 1, last_alpha);
      ASSERT_TRUE(agrees({.op = Operator::adaptive_average_pool,
                          .input = white,
                          .pool = {.layout = Layout::nhwc, .alpha = true},
                          .size = {1}}));
    }
  }
}

TEST(Sizes, EmptyTensors) {
  for (const DataType type : element_types) {
    for (const Shape& shape : {Shape{0, 3}, Shape{3, 0}, Shape{0, 0}}) {
      for (const int64_t axis : {0, 1}) {
        for (const Case& call : calls_along(Array(type, shape), axis)) {
          ASSERT_TRUE(matches_reference(call));
        }
      }
      ASSERT_TRUE(
          agrees({.op = Operator::pad, .input = {type, shape}, .padding = {1, 2}, .value = 3}));
      ASSERT_TRUE(agrees({.op = Operator::fill, .input = {type, shape}}));
      ASSERT_TRUE(agrees({.op = Operator::find_peaks, .input = {type, shape}, .pool = {{3, 3}}}));
    }
  }
}

TEST(Sizes, EverySubsetOfEightAxes) {
  Choices choices(1);
  for (unsigned subset = 1; subset < 256; ++subset) {
    for (const Operator op : {Operator::reduce_max, Operator::reduce_mean}) {
      Case call{.op = op,
                .input = random_array(choices, DataType::float32, {2, 3, 2, 2, 2, 2, 3, 5})};
      for (int64_t axis = 0; axis < 8; ++axis) {
        if ((subset >> axis & 1) != 0) call.axes.push_back(axis);
      }
      ASSERT_TRUE(agrees(call, random_conditions(choices, call)));
    }
  }
}

}  // namespace
}  // namespace poolpack::test
