// Every small window on every small input, whether it is valid or not.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "harness/elements.hpp"
#include "reference/windows.hpp"
#include "suite/assertions.hpp"
#include "suite/calls.hpp"

namespace poolpack::test {
namespace {

std::vector<PoolOptions> small_geometries() {
  std::vector<Padding> paddings{Padding::same, Padding::same_lower};
  for (int64_t i = 0; i < 16; ++i) paddings.push_back({{i / 4, i % 4}});
  // Windows, strides, dilations and ceil modes.
  const Shape counts{3, 4, 3, 2};
  std::vector<PoolOptions> all;
  for (const Padding& padding : paddings) {
    for (size_t i = 0; i < element_count(counts); ++i) {
      const Shape at = coordinates_of(i, counts);
      all.push_back({.window = {at[0] + 1},
                     .strides = at[1] + 1,
                     .dilations = at[2] + 1,
                     .padding = padding,
                     .ceil_mode = at[3] == 1});
    }
  }
  return all;
}

TEST(Geometry, EverySmallWindow) {
  Choices choices(1);
  for (PoolOptions pool : small_geometries()) {
    for (int64_t size = 1; size <= 6; ++size) {
      const Array input =
          random_array(choices, element_types[choices.below(element_types.size())], {size});
      ASSERT_TRUE(matches_reference({.op = Operator::min_pool, .input = input, .pool = pool}));
      pool.indexing = Indexing::window;
      ASSERT_TRUE(matches_reference({.op = Operator::arg_max_pool, .input = input, .pool = pool}));
      pool.count_padding = true;
      ASSERT_TRUE(matches_reference({.op = Operator::average_pool, .input = input, .pool = pool}));
      pool.count_padding = false;
    }
  }
}

// Single channels and short runs of floats have kernels of their own, with many kinds of tail.
TEST(Geometry, SmallWindowsOnPlanesOfEveryWidth) {
  Choices choices(1);
  for (int64_t width = 1; width <= 68; ++width) {
    for (const int64_t size : {2, 3, 5}) {
      for (const int64_t stride : {1, 2}) {
        for (int64_t before = 0; before <= size / 2; ++before) {
          const auto after = static_cast<int64_t>(choices.below(static_cast<size_t>(size)));
          const auto height = static_cast<int64_t>(1 + choices.below(5));
          const Case call{.op = Operator::max_pool,
                          .input = random_array(choices, DataType::float32, {2, 6, width}),
                          .pool = {.window = {height, size},
                                   .strides = stride,
                                   .padding = {{height / 2, 0}, {before, after}},
                                   .layout = Layout::nchw}};
          ASSERT_TRUE(matches_reference(call));
        }
      }
    }
  }
}

// Small planes are transposed in groups, with tails in both directions.
TEST(Geometry, SmallPlanesOfEveryCount) {
  Choices choices(1);
  for (int64_t planes = 1; planes <= 70; ++planes) {
    for (const Operator op :
         {Operator::max_pool, Operator::min_pool, Operator::average_pool, Operator::l2_pool}) {
      const int64_t size = choices.between(2, 5);
      const Shape shape{planes, choices.between(size, 9), choices.between(size, 16)};
      const Case call{.op = op,
                      .input = random_array(choices, DataType::float32, shape),
                      .pool = {.window = {size, size},
                               .strides = choices.between(1, 3),
                               .padding = choices.between(0, size / 2),
                               .layout = Layout::nchw}};
      ASSERT_TRUE(agrees(call));
      ASSERT_TRUE(agrees(call, random_conditions(choices, call)));
    }
  }
}

TEST(Geometry, RunsOfEveryShortLength) {
  Choices choices(1);
  for (int64_t length = 1; length <= 66; ++length) {
    const Array matrix = random_array(choices, DataType::float32, {16 + length % 19, length});
    for (const Case& call : calls_along(matrix, 1)) ASSERT_TRUE(agrees(call));
  }
}

TEST(Geometry, EveryMaskOfAShortRow) {
  for (int64_t length = 1; length <= 5; ++length) {
    for (unsigned bits = 0; bits < 1U << length; ++bits) {
      Array mask(DataType::uint8, {length});
      for (size_t i = 0; i < mask.size(); ++i) mask.set(i, bits >> i & 1);
      const Array row = Array::of(DataType::float32, {length}, {-3, -1, -4, -2, -5});
      for (const Operator op : {Operator::reduce_max, Operator::reduce_mean})
        ASSERT_TRUE(agrees({.op = op, .input = row, .second = mask, .axes = {0}}));
    }
  }
}

TEST(Geometry, EveryFootprintOfASmallWindow) {
  Choices choices(1);
  for (unsigned bits = 0; bits < 1U << 9; ++bits) {
    Array mask(DataType::uint8, {3, 3});
    for (size_t i = 0; i < mask.size(); ++i) mask.set(i, bits >> i & 1);
    const Array input = random_array(choices, DataType::uint8, {1 + bits % 3, 5});
    ASSERT_TRUE(matches_reference({.input = input, .second = mask, .pool = {{3, 3}, 1, 1, 1}}));
  }
}

TEST(Geometry, EverySmallEllipse) {
  // The result is the footprint itself.
  Array dot(DataType::uint8, {21, 21});
  dot.set(dot.size() / 2, 1);
  for (int64_t height = 1; height <= 21; height += 2) {
    for (int64_t width = 2 + height % 4; width <= 21; width += 4) {
      ASSERT_TRUE(matches_reference({.input = dot,
                                     .pool = {.window = {height, width},
                                              .padding = Padding::same,
                                              .footprint = Footprint::ellipse}}));
    }
  }
}

TEST(Geometry, UnpoolTakesExactlyTheTapsInsideTheOutput) {
  for (PoolOptions pool : small_geometries()) {
    pool.indexing = Indexing::window;
    const Answer pooled =
        reference({.op = Operator::arg_max_pool, .input = floats({1, 4, 2, 5, 3}), .pool = pool});
    if (pooled.empty()) continue;
    const Array values =
        Array::of(DataType::int32, pooled[0].values.shape(), {1, 2, 3, 4, 5, 6, 7});
    for (const size_t at : {size_t{0}, values.size() - 1}) {
      Array indices = pooled[1].values;
      for (int64_t index = -1; index <= pool.window[0]; ++index) {
        indices.set(at, static_cast<double>(index));
        ASSERT_TRUE(matches_reference({.op = Operator::max_unpool,
                                       .input = values,
                                       .second = indices,
                                       .pool = pool,
                                       .size = {5},
                                       .value = -1}));
      }
    }
  }
}

TEST(Geometry, EverySmallResize) {
  Choices choices(1);
  for (int64_t from = 1; from <= 12; ++from) {
    for (int64_t to = 1; to <= 20; ++to) {
      const Array input = random_array(choices, DataType::float32, {3, 2, from});
      Case call{.input = input, .pool = {.layout = Layout::nchw}, .size = {3, to}};
      for (const Operator op :
           {Operator::adaptive_max_pool, Operator::adaptive_average_pool, Operator::label_map}) {
        call.op = op;
        ASSERT_TRUE(agrees(call));
      }
      call.align_corners = true;
      ASSERT_TRUE(agrees(call));
      ASSERT_TRUE(agrees({.op = Operator::envelope, .input = input, .buckets = to}));
      ASSERT_TRUE(agrees({.op = Operator::envelope, .input = input, .bucket_size = to}));
    }
  }
}

}  // namespace
}  // namespace poolpack::test
