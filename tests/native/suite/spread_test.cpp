// Variances and deviations, on the data and at the sizes that random cases seldom reach.
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

Case causal_deviation(const Array& series, int64_t window, int64_t stride = 1) {
  Case call{.op = Operator::std_pool, .input = series};
  call.pool.window = {window};
  call.pool.strides = stride;
  call.pool.padding = Padding::causal;
  call.pool.layout = Layout::nhwc;
  call.pool.ddof = 1;
  return call;
}

Case whole_deviation(const Array& input, const List<int64_t>& axes = {}) {
  Case call{.op = Operator::reduce_std, .input = input, .axes = axes};
  call.pool.ddof = 0;
  return call;
}

Array flat_with_spike(const Shape& shape, size_t position) {
  Array elements(DataType::float64, shape, 0.1);
  elements.set(position, 1e15);
  return elements;
}

// The reference allows nothing but 0 for equal elements.
TEST(Spread, OfAFlatSeriesIsZeroAgainAfterASpike) {
  for (const int64_t window : {2, 20, 300})
    EXPECT_TRUE(agrees(causal_deviation(flat_with_spike({2000}, 500), window)));
}

TEST(Spread, FarFromZeroIsThatNearZero) {
  Case call = causal_deviation(Array::of(DataType::float64, {500}, {1e15, 1e15 + 1, 1e15 + 2}), 3);
  call.pool.padding = 0;
  EXPECT_TRUE(passes(check_every_backend(call, {{{DataType::float64, {498}, 1}}}, {})));
}

// As the pivot, an outlier makes the sums far larger than what is left of them, and the equal
// elements after it all round the same way.
TEST(Spread, HoldsItsBoundWhereThePivotIsAnOutlier) {
  constexpr int64_t side = 400;
  for (const size_t position : {size_t{0}, size_t{side * side - 1}}) {
    EXPECT_TRUE(agrees(whole_deviation(flat_with_spike({side * side}, position))));
    EXPECT_TRUE(agrees(whole_deviation(flat_with_spike({side * side / 20, 20}, position), {0})));
    Case square = causal_deviation(flat_with_spike({side, side}, position), side);
    square.pool.window = {side - 1, side - 1};
    square.pool.padding = 0;
    EXPECT_TRUE(agrees(square));
  }
}

TEST(Spread, OfSquaresThatLeaveTheRangeOfFloat64IsStillRight) {
  for (const double size : {DBL_MAX, 1e200, 1e154, 1e-154, 1e-200, 8 * DBL_TRUE_MIN}) {
    const Array series =
        Array::of(DataType::float64, {60}, {size, -size / 2, size / 4, 0, size, 1, 2, 4, inf});
    for (const Operator op : {Operator::std_pool, Operator::variance_pool}) {
      Case call = causal_deviation(series, 3);
      call.op = op;
      EXPECT_TRUE(agrees(call)) << size;
    }
    EXPECT_TRUE(agrees(whole_deviation(Array::of(DataType::float64, {20'000}, {size, 0})))) << size;
  }
}

// The stride keeps the reference quick.
TEST(Spread, OfLongWindowsHoldsItsBound) {
  for (const int64_t channels : {1, 3}) {
    Array series = Array::of(DataType::float64, {12'000, channels}, {1e9, 1e9 + 3, -9999, 1e9 - 1});
    series.set(700, 1e200);
    for (const int64_t window : {2049, 2640, 9000}) {
      Case call = causal_deviation(series, window, 88);
      EXPECT_TRUE(agrees(call)) << window;
      call.pool.ignore = -9999;
      call.pool.min_count = 1000;
      call.pool.padding = Padding::same;
      EXPECT_TRUE(agrees(call)) << window;
    }
  }
}

TEST(Spread, MatchesWideIntegersBeforeItRoundsThem) {
  Array counts = Array::of(DataType::int64, {3}, {0x1p60, 0, 0});
  counts.set_bits(1, counts.bits(0) + 1);
  Case call = whole_deviation(counts);
  call.pool.ignore = 0x1p60;
  EXPECT_TRUE(passes(check_every_backend(call, {{{DataType::float64, {}, 0x1p59}}}, {})));
}

}  // namespace
}  // namespace poolpack::test
