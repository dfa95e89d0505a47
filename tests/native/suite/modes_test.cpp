// The modes' sorting networks on every kind of block, and windows larger than random cases have.
#include <gtest/gtest.h>

#include "harness/elements.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

/// Blocks side by side, one for each way to give `taps` elements one of so many labels.
Array every_block(DataType type, size_t taps, size_t labels) {
  size_t blocks = 1;
  for (size_t tap = 0; tap < taps; ++tap) blocks *= labels;
  Array array(type, {static_cast<int64_t>(taps / 4), 2, static_cast<int64_t>(2 * blocks)});
  // They lie on both sides of the top bit, where signed and unsigned orders part.
  const uint64_t first = (uint64_t{1} << (8 * size_of(type) - 1)) - 1;
  for (size_t block = 0; block < blocks; ++block) {
    for (size_t tap = 0, digits = block; tap < taps; ++tap, digits /= labels)
      array.set_bits((tap / 2 * blocks + block) * 2 + tap % 2, first + digits % labels);
  }
  return array;
}

Case modes_of_blocks(const Array& blocks) {
  return {.op = Operator::mode_pool,
          .input = blocks,
          .pool = {.window = {blocks.shape()[0], 2, 2}, .strides = 2}};
}

TEST(Modes, EveryBlockOfFourOrEight) {
  using enum DataType;
  for (const DataType type : {uint8, int8, uint16, int16, uint32, int32, uint64, int64}) {
    EXPECT_TRUE(agrees(modes_of_blocks(every_block(type, 4, 4))));
    EXPECT_TRUE(agrees(modes_of_blocks(every_block(type, 8, 2))));
  }
  Case call = modes_of_blocks(every_block(uint8, 8, 3));
  EXPECT_TRUE(agrees(call));
  call.pool.ignore = 128;
  call.pool.min_count = 4;
  EXPECT_TRUE(agrees(call));
}

Array random_labels(Choices& choices, DataType type, const Shape& shape, int64_t labels) {
  Array array(type, shape);
  for (size_t i = 0; i < array.size(); ++i)
    array.set(i, static_cast<double>(choices.between(0, labels - 1)));
  return array;
}

TEST(Modes, BlocksOfEightWithShortRuns) {
  Choices choices(1);
  for (const int64_t labels : {5, 8, 20})
    EXPECT_TRUE(
        agrees(modes_of_blocks(random_labels(choices, DataType::int16, {2, 2, 2000}, labels))));
}

TEST(Modes, LargeWindowsOverFewOrManyClasses) {
  Choices choices(1);
  for (const int64_t labels : {2, 70, 3000}) {
    for (const int64_t stride : {1, 5, 13}) {
      Case call{.op = Operator::mode_pool,
                .input = random_labels(choices, DataType::int32, {26, 30}, labels),
                .pool = {.window = {12, 13}, .strides = stride, .padding = Padding::same}};
      if (choices.one_in(2)) call.pool.ignore = 1;
      EXPECT_TRUE(agrees(call));
    }
  }
}

}  // namespace
}  // namespace poolpack::test
