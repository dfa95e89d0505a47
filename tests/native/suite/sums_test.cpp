// What sums promise beyond their bounds. Every `check` also holds them to the same bits on each
// backend, with any threads, tiles and storage.
#include <gtest/gtest.h>

#include <cfloat>
#include <cstdint>

#include "harness/independence.hpp"
#include "harness/json.hpp"
#include "harness/trial.hpp"
#include "suite/assertions.hpp"
#include "suite/calls.hpp"

namespace poolpack::test {
namespace {

class FloatSum : public testing::TestWithParam<Operator> {
 protected:
  static void expect_of_random_cases(decltype(check_items_alone)* property) {
    for (uint64_t seed = 0; seed < cases_for(GetParam(), 200); ++seed) {
      Choices choices(seed);
      const Case call = random_float_case(choices, GetParam());
      Conditions conditions = random_conditions(choices, call);
      conditions.backend = backends()[seed % backends().size()];
      ASSERT_TRUE(passes(property(choices, call, conditions))) << "case " << seed;
    }
  }
};

TEST_P(FloatSum, IsTheSameInAnyBatch) { expect_of_random_cases(check_items_alone); }

TEST_P(FloatSum, IsTheSameWhateverLiesOutsideItsWindow) {
  expect_of_random_cases(check_other_windows);
}

INSTANTIATE_TEST_SUITE_P(Of, FloatSum,
                         testing::Values(Operator::average_pool, Operator::adaptive_average_pool,
                                         Operator::l2_pool, Operator::reduce_mean,
                                         Operator::softmax, Operator::log_softmax,
                                         Operator::sum_pool, Operator::variance_pool,
                                         Operator::reduce_sum, Operator::reduce_std,
                                         Operator::envelope),
                         [](const auto& test) { return name_of(test.param); });

// A reciprocal would not do: 41 times that of 41 is less than 1.
TEST(Sums, OfEqualWholeNumbersGiveThatNumber) {
  for (const DataType type : float_types) {
    for (int64_t count = 1; count <= 130; ++count) {
      const Array rows = Array::of(type, {count + 2, 3}, {1, 255, -7});
      ASSERT_TRUE(agrees({.op = Operator::reduce_mean, .input = rows, .axes = {0}}));
      ASSERT_TRUE(agrees({.op = Operator::reduce_mean, .input = {type, {count}, 1}}));
      ASSERT_TRUE(agrees(
          {.op = Operator::average_pool,
           .input = rows,
           .pool = {
               .window = {count}, .strides = 1, .padding = count / 2, .layout = Layout::nhwc}}));
    }
  }
}

TEST(Sums, ThatLeaveTheRangeOfFloat64AreStillRight) {
  for (const int64_t length : {2, 35, 300}) {
    const Shape shape{length, 19};
    for (const Array& matrix : {Array(DataType::float64, shape, 1e308),
                                Array::of(DataType::float64, shape, {1e308, 1e308, -DBL_MAX, 1}),
                                Array::of(DataType::float64, shape, {1e308, 1e308, 1e308, -inf})}) {
      for (const int64_t axis : {0, 1}) {
        for (const Case& call : calls_along(matrix, axis)) ASSERT_TRUE(agrees(call));
      }
    }
  }
}

// Equal terms are the worst case, since they all round the same way.
TEST(Sums, OfLongSlidingWindowsHoldTheirBound) {
  constexpr int64_t window = 100'001;
  for (const DataType type : {DataType::float32, DataType::float64}) {
    const Case call{
        .op = Operator::average_pool, .input = {type, {2 * window}, 0.1}, .pool = {{window}, 1}};
    const double mean = call.input[0];
    const double error = mean * (type == DataType::float32 ? 1e-5 : 1e-12);
    const Expected means{{type, {window + 1}, mean - error},
                         Array(type, {window + 1}, mean + error)};
    EXPECT_TRUE(passes(check_every_backend(call, {means}, {})));
  }
}

// Integer averages multiply by a reciprocal. If that ever rounds wrongly, it does so beside a tie.

/// Each channel has a quotient q, from all over the type's range, and goes q + 1, q, q + 1 and so
/// on, so that any run of it has a sum at a tie or next to one. It ends with three of q.
Array beside_ties(DataType type, int64_t length, int64_t channels) {
  const auto low = static_cast<int64_t>(lowest_of(type));
  const auto high = static_cast<int64_t>(highest_of(type)) - 1;
  Array pixels(type, {length, channels});
  size_t next = 0;
  for (int64_t i = 0; i < length; ++i) {
    for (int64_t c = 0; c < channels; ++c) {
      const int64_t quotient = low + (high - low) * c / (channels - 1);
      pixels.set_bits(next++, static_cast<uint64_t>(quotient + (i + 3 < length ? 1 - i % 2 : 0)));
    }
  }
  return pixels;
}

Case average_of(const Array& pixels, int64_t window, int64_t padding = 0) {
  return {.op = Operator::average_pool,
          .input = pixels,
          .pool = {.window = {window}, .strides = 1, .padding = padding, .layout = Layout::nhwc}};
}

TEST(IntegerAverages, RoundRightlyForEverySmallDivisor) {
  for (const DataType type : integer_types) {
    for (int64_t divisor = 1; divisor <= (type == DataType::uint8 ? 260 : 66); ++divisor) {
      ASSERT_TRUE(agrees(average_of(beside_ties(type, divisor + 4, 17), divisor)));
    }
    // Each window that is cut short has a divisor of its own.
    ASSERT_TRUE(agrees(average_of(beside_ties(type, 300, 3), 300, 299)));
  }
}

TEST(IntegerAverages, RoundRightlyAroundEachPowerOfTwo) {
  for (const DataType type : integer_types) {
    for (int64_t power = 128; power <= 1 << 15; power *= 2) {
      for (const int64_t divisor : {power - 1, power, power + 1, power + 2}) {
        ASSERT_TRUE(agrees(average_of(beside_ties(type, divisor + 4, 2), divisor)));
      }
    }
  }
}

TEST(IntegerAverages, OfTheEndsOfTheRangeAreThoseEnds) {
  for (const DataType type : integer_types) {
    for (const int64_t window : {2, 3, 5, 11, 16, 17, 181, 182, 256, 257}) {
      const Array ends =
          Array::of(type, {window + 1, window + 1, 2}, {lowest_of(type), highest_of(type)});
      ASSERT_TRUE(
          agrees({.op = Operator::average_pool,
                  .input = ends,
                  .pool = {.window = {window, window}, .strides = 1, .layout = Layout::nhwc}}));
    }
  }
}

}  // namespace
}  // namespace poolpack::test
