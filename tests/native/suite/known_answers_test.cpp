// Known answers for the maxima, the averages and the operators that build on them.
#include <gtest/gtest.h>

#include <vector>

#include "suite/known.hpp"

namespace poolpack::test {
namespace {

TEST(KnownAnswer, HalvesRoundToNearestEven) {
  const auto half = [](double value) { return encode(DataType::float16, value); };
  EXPECT_EQ(half(1), 0x3C00U);
  EXPECT_EQ(half(1 + 0x1p-11), 0x3C00U);
  EXPECT_EQ(half(1 + 0x3p-11), 0x3C02U);
  EXPECT_EQ(half(-0x1p-25), 0x8000U);
  EXPECT_EQ(half(0x1.8p-25), 0x0001U);
  EXPECT_EQ(half(65519), 0x7BFFU);
  EXPECT_EQ(half(65520), 0x7C00U);
  for (uint64_t bits = 0; bits <= 0x7C00; ++bits) {
    ASSERT_EQ(half(decode(DataType::float16, bits)), bits);
  }
}

TEST(KnownAnswer, ZerosAreOrderedForValuesAndTieForIndices) {
  const Array x = floats({-0.0, 0.0, -0.0, -0.0});
  const PoolOptions pairs{.window = {2}, .strides = 2};
  EXPECT_TRUE(gives({.op = Operator::max_pool, .input = x, .pool = pairs}, {floats({0.0, -0.0})}));
  EXPECT_TRUE(gives({.op = Operator::min_pool, .input = x, .pool = pairs}, {floats({-0.0, -0.0})}));
  EXPECT_TRUE(gives({.op = Operator::arg_max_pool, .input = x, .pool = pairs},
                    {floats({-0.0, -0.0}), int32s({0, 2})}));
}

TEST(KnownAnswer, MaximaGiveTheCanonicalNanAndCopiesKeepThePayload) {
  Array x = floats({inf, 0, 0});
  x.set_bits(1, 0xFF800123);
  x.set_bits(2, 0x7FC00000);
  Array first = floats({0});
  first.set_bits(0, 0xFF800123);
  const PoolOptions whole{.window = {3}, .strides = 1};
  EXPECT_TRUE(gives({.input = x, .pool = whole}, {floats({not_a_number})}));
  EXPECT_TRUE(
      gives({.op = Operator::arg_max_pool, .input = x, .pool = whole}, {first, int32s({1})}));
  EXPECT_TRUE(gives({.op = Operator::arg_min, .input = x, .keep_dims = true}, {int32s({1})}));
  EXPECT_TRUE(
      gives({.op = Operator::top_k, .input = x, .largest = false}, {floats({inf}), int32s({0})}));
}

TEST(KnownAnswer, PaddingRules) {
  const Array x = floats({-6, -5, -4, -3, -2, -1});
  const auto pooled = [&](const PoolOptions& pool) { return Case{.input = x, .pool = pool}; };
  EXPECT_TRUE(gives(pooled({.window = {3}, .strides = 2, .padding = Padding::same}),
                    {floats({-4, -2, -1})}));
  EXPECT_TRUE(gives(pooled({.window = {3}, .strides = 2, .padding = Padding::same_lower}),
                    {floats({-5, -3, -1})}));
  EXPECT_TRUE(gives(pooled({.window = {3}, .strides = 4, .ceil_mode = true}), {floats({-4, -1})}));
  EXPECT_TRUE(gives(pooled({.window = {2}, .strides = 3, .ceil_mode = true}), {floats({-5, -2})}));
}

TEST(KnownAnswer, AveragesCountDeclaredPaddingOnRequestAndRoundAwayFromZero) {
  Case call{.op = Operator::average_pool,
            .input = row_of(DataType::int8, {-9, -6, 1, 3, 4, 5}),
            .pool = {.window = {3}, .strides = 3, .padding = {{1, 0}}, .ceil_mode = true}};
  EXPECT_TRUE(gives(call, {row_of(DataType::int8, {-8, 3, 5})}));
  call.pool.count_padding = true;
  EXPECT_TRUE(gives(call, {row_of(DataType::int8, {-5, 3, 5})}));
}

TEST(KnownAnswer, IndexConventions) {
  // Three pixels of two channels.
  Case call{.op = Operator::arg_max_pool,
            .input = Array::of(DataType::uint8, {3, 2}, {1, 9, 2, 5, 3, 5}),
            .pool = {.window = {2}, .strides = 2, .padding = {{1, 0}}, .layout = Layout::nhwc}};
  const auto expect_indices = [&](Indexing indexing, std::initializer_list<double> positions) {
    call.pool.indexing = indexing;
    const Array values = Array::of(DataType::uint8, {2, 2}, {1, 9, 3, 5});
    const Array indices = Array::of(DataType::int32, {2, 2}, positions);
    EXPECT_TRUE(gives(call, {values, indices}));
    EXPECT_TRUE(gives({Operator::max_unpool, values, indices, call.pool, {3}},
                      {Array::of(DataType::uint8, {3, 2}, {1, 9, 0, 5, 3, 0})}));
  };
  expect_indices(Indexing::plane, {0, 0, 2, 1});
  expect_indices(Indexing::flat, {0, 1, 4, 3});
  expect_indices(Indexing::window, {1, 1, 1, 0});
}

TEST(KnownAnswer, AdaptiveWindowsOverlap) {
  const Array x = floats({1, 2, 6, 4, 8});
  EXPECT_TRUE(
      gives({.op = Operator::adaptive_average_pool, .input = x, .size = {2}}, {floats({3, 6})}));
}

TEST(KnownAnswer, BucketsShareNoElementUnlessTheyMust) {
  EXPECT_TRUE(gives({.op = Operator::envelope, .input = floats({1, 2, 9, 4, 8}), .buckets = 2},
                    {floats({1, 4}), floats({2, 9})}));
  const Array held = floats({1, 1, 1, 2, 2});
  EXPECT_TRUE(
      gives({.op = Operator::envelope, .input = floats({1, 2}), .buckets = 5}, {held, held}));
}

TEST(KnownAnswer, AnEmptySeries) {
  using enum Operator;
  const Array none = floats({});
  EXPECT_TRUE(
      gives({.op = envelope, .input = none, .buckets = 2, .with_indices = true},
            {floats({inf, inf}), floats({-inf, -inf}), int32s({-1, -1}), int32s({-1, -1})}));
  EXPECT_TRUE(gives({.op = envelope, .input = none, .pool = {.ignore = 7}, .edges = {0, 0}},
                    {floats({7}), floats({7})}));
  EXPECT_TRUE(gives({.op = envelope, .input = none, .bucket_size = 4}, {none, none}));
  for (const Padding padding : {Padding::same, Padding::same_lower}) {
    const PoolOptions pool{.window = {3}, .padding = padding};
    for (const Operator op : {max_pool, min_pool, average_pool, l2_pool})
      EXPECT_TRUE(gives({.op = op, .input = none, .pool = pool}, {none}));
    EXPECT_TRUE(gives({.op = arg_max_pool, .input = none, .pool = pool}, {none, int32s({})}));
  }
}

TEST(KnownAnswer, AnEllipseOfOneTap) {
  const Array x = Array::of(DataType::uint8, {1, 2}, {1, 2});
  EXPECT_TRUE(
      gives({.input = x, .pool = {.window = {1, 1}, .strides = 1, .footprint = Footprint::ellipse}},
            {x}));
}

TEST(KnownAnswer, AnIntegerAverageStepsOffIgnore) {
  using enum Operator;
  for (const DataType type : {DataType::int8, DataType::int16, DataType::int32}) {
    // Exact, rounded up and rounded down; then beside a gap, and nothing but gaps.
    const Array whole = row_of(type, {-3, 1, 2, -3, 1, 1, 3, -1, -1});
    const Array gappy = row_of(type, {-3, 0, 3, -3, 1, 1, 0, 0, 0});
    PoolOptions threes{.window = {3}, .strides = 3, .ignore = 0};
    EXPECT_TRUE(
        gives({.op = average_pool, .input = whole, .pool = threes}, {row_of(type, {1, -1, 1})}));
    EXPECT_TRUE(
        gives({.op = adaptive_average_pool, .input = gappy, .pool = {.ignore = 0}, .size = {3}},
              {row_of(type, {1, -1, 0})}));
    threes.clamp = Clamp{0, 9};
    EXPECT_TRUE(
        gives({.op = average_pool, .input = whole, .pool = threes}, {row_of(type, {1, 0, 1})}));
  }
  EXPECT_TRUE(
      gives({.op = average_pool,
             .input = row_of(DataType::uint8, {1}),
             .pool = {.window = {3}, .padding = Padding::same, .count_padding = true, .ignore = 0}},
            {row_of(DataType::uint8, {1})}));

  // More taps than the kernels can divide by.
  Array longer(DataType::int16, {100000}, 4);
  for (size_t i = 0; i < 49999; ++i) longer.set(i, 6);
  EXPECT_TRUE(
      gives({.op = adaptive_average_pool, .input = longer, .pool = {.ignore = 5}, .size = {1}},
            {row_of(DataType::int16, {4})}));
}

TEST(KnownAnswer, AlphaWeightsTheColours) {
  using enum Operator;
  const auto pixels = [](std::initializer_list<double> bytes) {
    return Array::of(DataType::uint8, {std::ssize(bytes) / 4, 4}, bytes);
  };
  const Array x =
      pixels({255, 0, 0, 255, 0, 9, 0, 0, 9, 9, 9, 0, 9, 9, 9, 0, 0, 10, 0, 1, 2, 20, 1, 3});
  const Array averages = pixels({255, 0, 0, 128, 0, 0, 0, 0, 2, 18, 1, 2});
  const PoolOptions pairs{.window = {2}, .strides = 2, .layout = Layout::nhwc, .alpha = true};
  EXPECT_TRUE(gives({.op = average_pool, .input = x, .pool = pairs}, {averages}));
  EXPECT_TRUE(gives({.op = adaptive_average_pool,
                     .input = x,
                     .pool = {.layout = Layout::nhwc, .alpha = true},
                     .size = {3}},
                    {averages}));
  EXPECT_TRUE(gives({.op = average_pool,
                     .input = pixels({250, 100, 0, 255}),
                     .pool = {.window = {3},
                              .padding = Padding::same,
                              .layout = Layout::nhwc,
                              .clamp = Clamp{5, 200},
                              .count_padding = true,
                              .alpha = true}},
                    {pixels({200, 100, 5, 85})}));
}

TEST(KnownAnswer, Sums) {
  EXPECT_TRUE(gives({.op = Operator::l2_pool, .input = floats({2, -3, 6}), .pool = {{3}, 1}},
                    {floats({7})}));
  EXPECT_TRUE(
      gives({.op = Operator::softmax, .input = floats({900, -inf, 900})}, {floats({0.5, 0, 0.5})}));
  EXPECT_TRUE(gives({.op = Operator::log_softmax, .input = floats({-inf, 3, 3})},
                    {floats({-inf, -0.693147, -0.693147})}));
  EXPECT_TRUE(gives({.op = Operator::reduce_mean,
                     .input = floats({inf, 1, 2}),
                     .second = int32s({0, 5, -1}),
                     .axes = {0},
                     .keep_dims = true},
                    {floats({1.5})}));
}

TEST(KnownAnswer, PeaksKeepPlateausAndLoseToNan) {
  EXPECT_TRUE(gives({.op = Operator::find_peaks,
                     .input = floats({3, 3, 1, 4, 0, 1, 0, 9, not_a_number}),
                     .pool = {.window = {3}},
                     .threshold = 1},
                    {floats({4, 3, 3}), Array::of(DataType::int32, {3, 1}, {3, 0, 1})}));
}

TEST(KnownAnswer, LabelsComeFromTheResizedScores) {
  // A falling, a level and a masked class. The first is 8, 6, 2, 0 at the pixels' centres, and
  // 8, 5.33, 2.67, 0 with the corners aligned.
  Case call{.op = Operator::label_map,
            .input = Array::of(DataType::float32, {3, 1, 2}, {8, 0, 5.5, 5.5, -inf, -inf}),
            .pool = {.layout = Layout::nchw},
            .size = {1, 4}};
  EXPECT_TRUE(gives(call, {Array::of(DataType::int32, {1, 4}, {0, 0, 1, 1})}));
  call.align_corners = true;
  EXPECT_TRUE(gives(call, {Array::of(DataType::int32, {1, 4}, {0, 1, 1, 1})}));
}

TEST(KnownAnswer, IgnoredElementsTakeNoPart) {
  using enum Operator;
  const Array x = row_of(DataType::int16, {-99, 4, 9, -99, -99, -99});
  Case call{.input = x, .pool = {.window = {3}, .strides = 3, .clamp = Clamp{0, 8}, .ignore = -99}};
  EXPECT_TRUE(gives(call, {row_of(x.type(), {8, -99})}));
  call.op = average_pool;
  EXPECT_TRUE(gives(call, {row_of(x.type(), {7, -99})}));
  call.pool = {.window = {5}, .strides = 9, .padding = 2, .count_padding = true, .ignore = -99};
  EXPECT_TRUE(gives(call, {row_of(x.type(), {3})}));
  EXPECT_TRUE(
      gives({.op = arg_min_pool, .input = x, .pool = {.window = {3}, .strides = 3, .ignore = -99}},
            {row_of(x.type(), {4, -99}), int32s({1, -1})}));
  EXPECT_TRUE(gives({.op = top_k, .input = x, .pool = {.ignore = -99}, .k = 3},
                    {row_of(x.type(), {9, 4, -99}), int32s({2, 1, -1})}));
  EXPECT_TRUE(gives({.op = reduce_mean, .input = x, .pool = {.ignore = -99}, .keep_dims = true},
                    {row_of(DataType::float64, {6.5})}));
  EXPECT_TRUE(gives({.op = max_unpool,
                     .input = floats({5, 6}),
                     .second = int32s({-1, 0}),
                     .pool = {.ignore = 0},
                     .size = {2}},
                    {floats({6, 0})}));
}

TEST(KnownAnswer, IgnoreIsRoundedToAFloatButNotToAnInteger) {
  const auto least = [](const Array& x, double ignore) {
    return Case{
        .op = Operator::reduce_min, .input = x, .pool = {.ignore = ignore}, .keep_dims = true};
  };
  EXPECT_TRUE(gives(least(floats({0.1, 2}), 0.1), {floats({2})}));
  EXPECT_TRUE(gives(least(floats({0.0, -0.0, 2}), 0), {floats({2})}));
  EXPECT_TRUE(gives(least(row_of(DataType::uint8, {0, 2}), 256), {row_of(DataType::uint8, {0})}));
}

TEST(KnownAnswer, FootprintsAreNotMirrored) {
  EXPECT_TRUE(gives({.input = floats({8, 2, not_a_number, 1, 5}),
                     .second = int32s({1, 1, 0, 1}),
                     .pool = {{4}, 1}},
                    {floats({8, not_a_number})}));
  Array dot(DataType::uint8, {3, 7});
  dot.set(3, 1);
  EXPECT_TRUE(
      gives({.input = dot,
             .pool = {.window = {5, 7}, .padding = Padding::same, .footprint = Footprint::ellipse}},
            {Array::of(dot.type(), dot.shape(),
                       {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0})}));
}

TEST(KnownAnswer, BucketsBetweenEdgesMayBeEmpty) {
  EXPECT_TRUE(
      gives({.op = Operator::envelope,
             .input = floats({0, 3, 8, 3, 6, 9}),
             .edges = {1, 1, 4, 5},
             .with_indices = true},
            {floats({inf, 3, 6}), floats({-inf, 8, 6}), int32s({-1, 1, 4}), int32s({-1, 2, 4})}));
}

TEST(KnownAnswer, ValleysAndTheFirstPointOfAPlateau) {
  EXPECT_TRUE(gives({.op = Operator::find_peaks,
                     .input = floats({5, 2, 2, 5, 1, 5}),
                     .pool = {{3}},
                     .largest = false,
                     .plateaus = Plateaus::first},
                    {floats({1, 2}), Array::of(DataType::int32, {2, 1}, {4, 1})}));
}

TEST(KnownAnswer, LabelsAreBitPatternsAndAThresholdIsStrict) {
  EXPECT_TRUE(
      gives({.op = Operator::label_map,
             .input = Array::of(DataType::float32, {2, 1, 4}, {3, 0, 1, not_a_number, 0, 2, 0, 9}),
             .pool = {.layout = Layout::nchw},
             .size = {1, 4},
             .threshold = 1,
             .labels = {UINT32_MAX, 20},
             .background = 30},
            {Array::of(DataType::int32, {1, 4}, {-1, 20, 30, 30})}));
}

TEST(KnownAnswer, ATemperatureDividesTheLogits) {
  EXPECT_TRUE(gives({.op = Operator::softmax, .input = floats({0, 4.394449}), .temperature = 2},
                    {floats({0.1, 0.9})}));
}

TEST(KnownAnswer, AColourSpansTheWholeLastAxis) {
  const Array x(DataType::int16, {1, 3}, -1);
  EXPECT_TRUE(gives({.op = Operator::fill, .input = x, .start = {0, 1}, .colour = {4, 5, 6}},
                    {Array::of(DataType::int16, {1, 3}, {-1, 5, 6})}));
  EXPECT_TRUE(
      gives({.op = Operator::pad, .input = x, .padding = {{0, 1}, {1, 0}}, .colour = {4, 5, 6, 7}},
            {Array::of(DataType::int16, {2, 4}, {4, -1, -1, -1, 4, 5, 6, 7})}));
}

}  // namespace
}  // namespace poolpack::test
