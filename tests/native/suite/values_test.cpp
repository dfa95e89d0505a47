// Awkward values at every position: NaNs, zeros, subnormals, infinities and ties.
#include <gtest/gtest.h>

#include <cmath>
#include <utility>
#include <vector>

#include "harness/elements.hpp"
#include "suite/assertions.hpp"
#include "suite/calls.hpp"

namespace poolpack::test {
namespace {

/// Two of the widest float32 vectors, and a tail.
constexpr int64_t row_length = 35;

testing::AssertionResult agrees_along_both_axes(const Array& matrix,
                                                const Conditions& conditions = {}) {
  for (const int64_t axis : {0, 1}) {
    for (const Case& call : calls_along(matrix, axis)) {
      if (testing::AssertionResult result = agrees(call, conditions); !result) return result;
    }
  }
  return testing::AssertionSuccess();
}

/// On the diagonal, the value is at every position of a row and of a column.
Array with_diagonal(DataType type, int64_t size, double background, uint64_t bits) {
  Array matrix(type, {size, size}, background);
  for (size_t i = 0; i < matrix.size(); i += static_cast<size_t>(size) + 1)
    matrix.set_bits(i, bits);
  return matrix;
}

TEST(Values, EachSpecialValueAtEachPosition) {
  for (const DataType type : element_types) {
    const std::vector<double> backgrounds =
        is_float(type) ? std::vector{-0.0, 0.0, 7.0, -inf} : std::vector{7.0, lowest_of(type)};
    for (const double background : backgrounds) {
      for (const uint64_t special : special_bits(type)) {
        for (const int64_t size : {int64_t{3}, row_length}) {
          ASSERT_TRUE(agrees_along_both_axes(with_diagonal(type, size, background, special)));
        }
      }
    }
  }
}

TEST(Values, TheEndsOfTheRangeAreDataAmongGaps) {
  for (const DataType type : element_types) {
    const double gap = is_float(type) ? not_a_number : 7;
    for (const double end : {lowest_of(type), highest_of(type)}) {
      // The first row and column are all gaps.
      Array matrix = with_diagonal(type, row_length, gap, encode(type, end));
      matrix.set(0, gap);
      for (const int64_t axis : {0, 1}) {
        for (Case& call : calls_along(matrix, axis)) {
          if (needs_floats(call.op)) continue;
          call.pool.ignore = gap;
          ASSERT_TRUE(agrees(call));
        }
      }
    }
  }
}

TEST(Values, ANanAffectsOnlyTheWindowsThatHoldIt) {
  using enum Operator;
  for (const DataType type : float_types) {
    for (const int64_t channels : {1, 2, 3, 4, 5, 17}) {
      for (const int64_t window : {2, 3, 21}) {
        Array pixels(type, {60, channels}, 1);
        pixels.set(static_cast<size_t>(30 * channels - 1), not_a_number);
        pixels.set(0, inf);
        const PoolOptions pool{
            .window = {window}, .padding = Padding::same, .layout = Layout::nhwc};
        for (const Operator op : {max_pool, min_pool, average_pool, l2_pool, arg_max_pool}) {
          if (!takes(op, type)) continue;
          ASSERT_TRUE(agrees({.op = op, .input = pixels, .pool = pool}));
        }
      }
    }
  }
}

TEST(Values, OppositeInfinitiesAreNoNanToAMaximum) {
  for (const DataType type : float_types) {
    const double most = type == DataType::float16 ? 6e4 : 3e38;
    ASSERT_TRUE(agrees_along_both_axes(Array::of(type, {row_length, row_length}, {inf, -inf})));
    ASSERT_TRUE(
        agrees_along_both_axes(Array::of(type, {row_length, row_length}, {most, most, -inf})));
  }
}

/// A row for each pair of positions, with `first` at one and `second` at the other.
Array pairs_of(DataType type, int64_t length, double background, double first, double second) {
  Array rows(type, {length * (length - 1) / 2, length}, background);
  const auto step = static_cast<size_t>(length);
  size_t row = 0;
  for (size_t i = 0; i < step; ++i) {
    for (size_t j = i + 1; j < step; ++j, row += step) {
      rows.set(row + i, first);
      rows.set(row + j, second);
    }
  }
  return rows;
}

TEST(Values, TheFirstOfTwoEqualElementsWinsWhateverTheirLanes) {
  for (const DataType type : element_types) {
    const auto length = static_cast<int64_t>(64 / size_of(type) + 5);
    std::vector<Array> inputs{pairs_of(type, length, 1, 2, 2), pairs_of(type, length, 1, 0, 0)};
    if (is_float(type)) {
      inputs.push_back(pairs_of(type, length, -1, -0.0, 0.0));
      inputs.push_back(pairs_of(type, length, 1, 0.0, -0.0));
      inputs.push_back(pairs_of(type, length, inf, not_a_number, not_a_number));
    }
    for (const Array& rows : inputs) {
      ASSERT_TRUE(agrees({.op = Operator::arg_max, .input = rows, .axis = 1}));
      ASSERT_TRUE(agrees({.op = Operator::arg_min, .input = rows, .axis = 1}));
      ASSERT_TRUE(agrees({.op = Operator::top_k, .input = rows, .k = 3}));
    }
  }
}

TEST(Values, TheFirstBestElementOfALongRunWins) {
  Choices choices(1);
  for (const DataType type : {DataType::float16, DataType::float64, DataType::int8}) {
    const double background = is_float(type) ? -0.0 : 0;
    for (const double planted : {is_float(type) ? not_a_number : 1, 0.0, -1.0}) {
      Array run(type, {140'001}, background);
      run.set(run.size() - 1, planted);
      if (choices.one_in(2)) run.set(choices.below(run.size()), planted);
      for (const Operator op : {Operator::arg_max, Operator::arg_min})
        ASSERT_TRUE(agrees({.op = op, .input = run}));
    }
  }
}

TEST(Values, TheLastBitOfAFloat64DecidesAWideWindow) {
  Choices choices(1);
  Array plane(DataType::float64, {40, 40});
  for (const double base : {1.0, -1e12, 0.0, 1e308}) {
    for (size_t i = 0; i < plane.size(); ++i)
      plane.set_bits(i, encode(DataType::float64, base) + choices.below(300));
    for (const Operator op : {Operator::arg_max_pool, Operator::arg_min_pool}) {
      ASSERT_TRUE(agrees({.op = op, .input = plane, .pool = {{17, 17}, 1}}));
    }
  }
}

TEST(Values, EveryHalfSurvivesEveryOperator) {
  Array halves(DataType::float16, {65536, 1});
  for (size_t i = 0; i < halves.size(); ++i) halves.set_bits(i, i);
  for (const Case& call : calls_along(halves, 1)) ASSERT_TRUE(agrees(call));
  ASSERT_TRUE(agrees({.op = Operator::top_k,
                      .input = halves,
                      .axis = 0,
                      .k = 65536,
                      .result_type = DataType::float32}));
}

TEST(Values, SumsThatLeaveTheRangeOfFloat32AreStillRight) {
  const Shape shape{row_length, row_length};
  ASSERT_TRUE(agrees_along_both_axes(Array::of(DataType::float32, shape, {3e38, 3e38, -2e38})));
  ASSERT_TRUE(agrees_along_both_axes(Array::of(DataType::float32, shape, {2e19, -1e19})));
  ASSERT_TRUE(agrees_along_both_axes(Array::of(DataType::float32, shape, {3e-23, -1e-30})));
  ASSERT_TRUE(agrees_along_both_axes(Array::of(DataType::float16, shape, {6e4, 65504})));
}

TEST(Values, IntegerAveragesRoundEveryRemainderRightly) {
  for (const DataType type : integer_types) {
    for (const double level :
         {lowest_of(type), std::max(lowest_of(type), -1.0), highest_of(type) - 1}) {
      for (const int64_t window : {2, 3, 4, 6, 9, 10, 49, 130, 258, 1000}) {
        // The window slides over a step of one.
        Array step(type, {2 * window}, level);
        for (size_t i = step.size() / 2; i < step.size(); ++i) step.set(i, level + 1);
        ASSERT_TRUE(agrees({.op = Operator::average_pool, .input = step, .pool = {{window}, 1}}));
      }
    }
  }
}

TEST(Values, SoftmaxHoldsItsBoundOverTheWholeRangeOfExp) {
  Array logits(DataType::float32, {20000});
  for (const double peak : {0.0, 30.3, -1e4}) {
    for (size_t i = 0; i < logits.size(); ++i)
      logits.set(i, peak - 0.00551 * static_cast<double>(i));
    ASSERT_TRUE(agrees({.op = Operator::softmax, .input = logits}));
    ASSERT_TRUE(agrees({.op = Operator::log_softmax, .input = logits}));
  }
}

TEST(Values, SoftmaxHoldsItsBoundWhereTheErrorsOfTheSumAllAgree) {
  // Many equal terms set the sum, and the differences from the peak of the others must be rounded.
  Array logits(DataType::float32, {2000});
  for (int step = 0; step < 24; ++step) {
    const double below = 0.03 * step;
    for (size_t i = 0; i < logits.size(); ++i)
      logits.set(i, i < 1000 ? 70.3 - below : 6.3 - 0.00551 * static_cast<double>(i - 1000));
    logits.set(0, 70.3);
    ASSERT_TRUE(agrees({.op = Operator::softmax, .input = logits}));
    Array columns(DataType::float32, {2000, 5});
    for (size_t i = 0; i < columns.size(); ++i) columns.set(i, logits[i / 5]);
    ASSERT_TRUE(agrees({.op = Operator::softmax, .input = columns, .axis = 0}));
  }
}

TEST(Values, FlushToZeroChangesNothingAndIsRestored) {
  const Conditions altered{.altered_float_mode = true};
  const Array tiny = Array::of(DataType::float32, {row_length, row_length},
                               {1e-45, -1e-40, 0, 3e-39, 2e-39, -0.0});
  ASSERT_TRUE(agrees_along_both_axes(tiny, altered));
  ASSERT_TRUE(agrees(
      {.op = Operator::find_peaks, .input = tiny, .pool = {{3, 1}}, .threshold = 1e-44}, altered));
  ASSERT_TRUE(agrees({.op = Operator::label_map,
                      .input = Array::of(DataType::float32, {3, 4, 5}, {1e-45, 3e-39, 2e-39, 0}),
                      .pool = {.layout = Layout::nhwc},
                      .size = {7, 9}},
                     altered));
  ASSERT_TRUE(agrees({.op = Operator::fill, .input = tiny, .value = 1e-42}, altered));
  ASSERT_TRUE(agrees(
      {.input = tiny, .pool = {.window = {1, 1}, .strides = 1, .clamp = Clamp{1e-42, 1e-39}}},
      altered));
}

}  // namespace
}  // namespace poolpack::test
