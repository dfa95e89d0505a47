// The paths of top_k, find_peaks and max_unpool that take more data than random cases have.
#include <gtest/gtest.h>

#include "algorithms/radix.hpp"
#include "harness/elements.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

Array counting(DataType type, const Shape& shape, double (*value_at)(size_t)) {
  Array array(type, shape);
  for (size_t i = 0; i < array.size(); ++i) array.set(i, value_at(i));
  return array;
}

/// In place on several threads, and remote.
void expect_right(const Case& call, int64_t divisor) {
  const Answer answer = reference(call);
  ASSERT_FALSE(answer.empty()) << describe(call);
  Conditions remote{.cache_divisor = divisor, .memory_divisor = divisor};
  remote.tensors.fill({.remote = true});
  EXPECT_TRUE(passes(
      check(call, answer, {.cache_divisor = divisor, .memory_divisor = divisor, .shuffled = 3})));
  EXPECT_TRUE(passes(check(call, answer, remote)));
}

TEST(Selection, LongLinesInChunksAndSegments) {
  Choices choices(1);
  for (size_t round = 0; round < 36; ++round) {
    const auto type = choices.pick({DataType::float32, DataType::float16, DataType::float64,
                                    DataType::uint8, DataType::int32});
    Case call{.op = Operator::top_k, .axis = 0};
    call.input = random_array(choices, type, {1500, choices.pick({1, 1, 3})});
    if (round % 2 == 0) call.pool.ignore = plant_gaps(choices, call.input);
    call.k = choices.pick({2, 17, 50, 700, 1500});
    call.largest = choices.one_in(2);
    expect_right(call, choices.pick<size_t>({256, 4096}));
  }
}

TEST(Selection, ThousandsOfPlacesWithTies) {
  Choices choices(1);
  for (const DataType type : {DataType::float32, DataType::float16, DataType::float64,
                              DataType::int8, DataType::uint32}) {
    Case call{.op = Operator::top_k, .input = random_array(choices, type, {9000})};
    for (size_t i = 0; i < 9000; i += 2)
      call.input.set_bits(i, call.input.bits(choices.below(9000)));
    for (const int64_t k : {2100, 8000}) {
      call.k = k;
      call.largest = choices.one_in(2);
      expect_right(call, 1);
    }
    expect_right({.op = Operator::find_peaks, .input = call.input, .pool = {.window = {3}}}, 1);
  }
}

TEST(Selection, ANanOfAnyBitsComesBeforeWhatIsIgnored) {
  Case call{.op = Operator::top_k, .axis = 0};
  call.input = counting(DataType::float32, {3, 8}, [](size_t i) { return i < 8 ? 5.0 : -1.0; });
  for (size_t i = 16; i < 24; ++i) call.input.set_bits(i, 0xFFC0'0000 + i);
  call.pool.ignore = -1;
  call.k = 3;
  call.largest = false;
  expect_right(call, 1);
}

TEST(Selection, PeaksThatRiseOrFallWithTies) {
  const Array rising = counting(DataType::float32, {9000},
                                [](size_t i) { return static_cast<double>(i % 2 * (i >> 3)); });
  for (const bool largest : {true, false}) {
    for (const int64_t limit : {1, 101, 9000}) {
      expect_right({.op = Operator::find_peaks,
                    .input = rising,
                    .pool = {.window = {3}},
                    .largest = largest,
                    .limit = limit},
                   16);
    }
  }
}

TEST(Selection, PlateausInWindowsWiderThanATile) {
  Choices choices(1);
  for (size_t round = 0; round < 8; ++round) {
    Case call{.op = Operator::find_peaks, .input = Array(DataType::uint8, {36, 40})};
    for (size_t i = 0; i < 12; ++i) call.input.set(choices.below(call.input.size()), 1.0 + i % 2);
    call.pool.window = {choices.pick({3, 21}), choices.pick({15, 41})};
    if (round % 4 == 3) call.pool.ignore = 2;
    call.largest = round % 2 == 0;
    call.plateaus = Plateaus::first;
    expect_right(call, 65536);
  }
}

TEST(Selection, UnpoolingTapsBeyondTheTable) {
  Choices choices(1);
  Case call{.op = Operator::max_unpool,
            .input = random_array(choices, DataType::int16, {5, 6}),
            .second = Array(DataType::int32, {5, 6}),
            .pool = {.window = {40, 50}, .strides = 2, .indexing = Indexing::window},
            .size = {48, 60}};
  for (size_t i = 0; i < 30; ++i) call.second->set_bits(i, choices.below(2000));
  expect_right(call, 4096);
}

TEST(Selection, RadixIsExactUpToTheLimit) {
  Choices choices(1);
  for (int bits = 0; bits < 31; ++bits) {
    const int64_t power = int64_t{1} << bits;
    for (const int64_t divisor :
         {power, power + 1, 2 * power - 1, choices.between(power, 2 * power - 1)}) {
      const int64_t top = max_elements / divisor * divisor;
      for (const int64_t number : {int64_t{0}, divisor - 1, divisor, top - 1, top, max_elements}) {
        EXPECT_EQ(detail::Radix(divisor).quotient(static_cast<uint32_t>(number)), number / divisor);
      }
    }
  }
}

}  // namespace
}  // namespace poolpack::test
