// The ways of the operators along axes that take more data than random cases have.
#include <gtest/gtest.h>

#include "harness/elements.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

/// At the real sizes of tiles and chunks: alone, on several threads, and remote.
void expect_right_at_full_size(const Case& call) {
  const Answer answer = reference(call);
  ASSERT_FALSE(answer.empty()) << describe(call);
  Conditions remote;
  remote.tensors.fill({.remote = true});
  EXPECT_TRUE(passes(check_every_backend(call, answer, {})));
  EXPECT_TRUE(passes(check(call, answer, {.shuffled = 3})));
  EXPECT_TRUE(passes(check(call, answer, remote)));
}

TEST(AlongAxes, ManySmallMatricesAndFewColumns) {
  Choices choices(1);
  for (const Shape& shape : {Shape{1100, 2, 3}, Shape{300, 7, 3}, Shape{70, 37, 2},
                             Shape{1, 34000, 2}, Shape{1100, 3, 1}, Shape{90, 21, 1}}) {
    for (const DataType type : {DataType::float32, DataType::uint8}) {
      const Array input = random_array(choices, type, shape);
      expect_right_at_full_size({.op = Operator::reduce_min, .input = input, .axes = {1}});
      expect_right_at_full_size({.op = Operator::reduce_mean, .input = input, .axes = {1}});
      expect_right_at_full_size({.op = Operator::arg_max, .input = input, .axis = 1});
      if (type == DataType::float32)
        expect_right_at_full_size({.op = Operator::softmax, .input = input, .axis = 1});
    }
  }
}

TEST(AlongAxes, AxesThatLieApart) {
  Choices choices(1);
  for (const Shape& shape : {Shape{70, 3, 400}, Shape{3, 2, 70000}, Shape{40, 20, 30, 3}}) {
    const Array input = random_array(choices, DataType::float32, shape);
    expect_right_at_full_size({.op = Operator::reduce_max, .input = input, .axes = {0, 2}});
    expect_right_at_full_size({.op = Operator::reduce_mean, .input = input, .axes = {0, 2}});
  }
}

TEST(AlongAxes, AnIntegerSumBeyondWhatADoubleCountsIsExact) {
  constexpr size_t count = size_t{1} << 23;
  Case call{.op = Operator::reduce_mean, .input = Array(DataType::uint32, {count}, UINT32_MAX)};
  // Every chunk has an odd sum.
  for (size_t i = 0; i < count; i += count / 256) call.input.set(i, UINT32_MAX - 1);
  const Array mean(DataType::float64, {}, UINT32_MAX - 256.0 / count);
  EXPECT_TRUE(passes(check(call, {{mean}}, {})));
}

TEST(AlongAxes, AMaskOverLongRows) {
  Choices choices(1);
  Case call{.op = Operator::reduce_mean,
            .input = random_array(choices, DataType::float32, {2, 30, 70}),
            .second = Array(DataType::uint8, {2, 30}),
            .axes = {1}};
  for (size_t i = 0; i < 30; i += 3) call.second->set(i, 1);
  expect_right_at_full_size(call);
  call.op = Operator::reduce_max;
  expect_right_at_full_size(call);
}

TEST(AlongAxes, ManyShortBucketsAndAFewLongOnes) {
  Choices choices(1);
  for (const Shape& shape : {Shape{70000}, Shape{35000, 2}}) {
    Case call{.op = Operator::envelope,
              .input = random_array(choices, DataType::float32, shape),
              .axis = 0};
    for (const int64_t buckets : {1, 17500, 33333}) {
      call.buckets = buckets;
      call.with_indices = buckets != 17500;
      expect_right_at_full_size(call);
    }
  }
}

}  // namespace
}  // namespace poolpack::test
