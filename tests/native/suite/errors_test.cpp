// A refusal has the right code, and a message that names the function and the cause.
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <string_view>

#include "harness/run.hpp"
#include "poolpack/poolpack.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

using Words = std::initializer_list<std::string_view>;

testing::AssertionResult fails(const Status& status, StatusCode code, Words words) {
  const std::string message = status.message();
  if (status.code() != code) return passes("another code, with the message: " + message);
  for (const std::string_view word : words) {
    if (message.find(word) == std::string::npos) {
      return passes("no \"" + std::string(word) + "\" in: " + message);
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult wrong_value(const Status& status, Words words) {
  return fails(status, StatusCode::invalid_value, words);
}

testing::AssertionResult wrong_type(const Status& status, Words words) {
  return fails(status, StatusCode::invalid_type, words);
}

Status status_of(const Case& call) {
  const Outcome outcome = run(call, {});
  EXPECT_EQ(outcome.fault, "");
  return outcome.status;
}

Status pooled(const PoolOptions& options, DataType type = DataType::float32) {
  return status_of({.input = {type, {6, 7}}, .pool = options});
}

TEST(Errors, ChoicesThatFrameworksDisagreeOnAreRequired) {
  EXPECT_TRUE(wrong_type(pooled({.window = {2, 2}}), {"max_pool: ", "strides"}));
  EXPECT_TRUE(wrong_type(pooled({{2}, 1}), {"layout", "nhwc", "nchw"}));
  EXPECT_TRUE(wrong_type(pooled({.strides = 1}), {"window"}));
  EXPECT_TRUE(
      wrong_type(status_of({Operator::max_unpool, floats({1}), Array(DataType::int32, {1})}),
                 {"max_unpool: ", "output_size"}));
}

TEST(Errors, Geometry) {
  EXPECT_TRUE(wrong_value(pooled({{2, 0}, 1}), {"window", "0"}));
  EXPECT_TRUE(wrong_value(pooled({{2, 2}, -3}), {"stride", "-3"}));
  EXPECT_TRUE(wrong_value(pooled({{2, 2}, {1, 1, 1}}), {"strides", "3"}));
  EXPECT_TRUE(wrong_value(pooled({{2, 2}, 1, 0}), {"dilation", "0"}));
  EXPECT_TRUE(wrong_value(pooled({{2, 2}, 1, 1, -1}), {"padding", "-1"}));
  EXPECT_TRUE(wrong_value(pooled({{2, 2, 2}, 1}), {"window", "[6, 7]"}));
  EXPECT_TRUE(wrong_value(pooled({{2, 5}, 1, 2}), {"window", "9", "7"}));
  EXPECT_TRUE(wrong_value(pooled({{2, 2}, 1, 1, 2}), {"window", "padding"}));
}

TEST(Errors, NumbersThatTheTypeCannotHold) {
  const auto clamped = [](DataType type, Clamp clamp) {
    return pooled({.window = {1, 1}, .strides = 1, .clamp = clamp}, type);
  };
  EXPECT_TRUE(wrong_value(clamped(DataType::float32, {2, 1}), {"clamp", "[2, 1]"}));
  EXPECT_TRUE(wrong_value(clamped(DataType::float32, {not_a_number, 1}), {"clamp", "NaN"}));
  for (const DataType type : integer_types) {
    const Array x(type, {1});
    for (const double bad : {lowest_of(type) - 1, highest_of(type) + 1, 0.5, inf, not_a_number}) {
      EXPECT_TRUE(wrong_value(clamped(type, {bad, bad}), {"clamp"}));
      EXPECT_TRUE(wrong_value(status_of({.op = Operator::fill, .input = x, .value = bad}),
                              {"fill: ", "value", name_of(type)}));
      EXPECT_TRUE(
          wrong_value(status_of({.op = Operator::pad, .input = x, .padding = {0}, .colour = {bad}}),
                      {"pad: ", "value"}));
    }
  }
}

TEST(Errors, ElementTypes) {
  const Array bytes(DataType::uint8, {2, 2});
  for (const Operator op :
       {Operator::l2_pool, Operator::softmax, Operator::log_softmax, Operator::label_map}) {
    EXPECT_TRUE(
        wrong_type(status_of({.op = op, .input = bytes, .pool = {{1, 1}, 1}, .size = {2, 2}}),
                   {"uint8", "float32"}));
  }
  EXPECT_TRUE(wrong_type(
      status_of({.op = Operator::mode_pool, .input = floats({1}), .pool = {{1}, 1}}), {"float32"}));
  EXPECT_TRUE(wrong_type(
      status_of(
          {.op = Operator::reduce_max, .input = bytes, .second = floats({1, 1}), .axes = {0}}),
      {"mask", "float32"}));
}

TEST(Errors, Axes) {
  const Array x(DataType::float32, {2, 300});
  using enum Operator;
  EXPECT_TRUE(
      wrong_value(status_of({.op = reduce_min, .input = x, .axes = {-3}}), {"reduce_min: ", "-3"}));
  EXPECT_TRUE(
      wrong_value(status_of({.op = reduce_max, .input = x, .axes = {1, -1}}), {"axes", "twice"}));
  EXPECT_TRUE(
      wrong_value(status_of({.op = softmax, .input = x, .axis = 2}), {"softmax: ", "axis", "2"}));
  EXPECT_TRUE(
      wrong_value(status_of({.op = top_k, .input = x, .k = 301}), {"top_k: ", "300", "301"}));
  EXPECT_TRUE(wrong_value(status_of({.op = arg_max, .input = x, .axis = 1, .byte_indices = true}),
                          {"uint8", "256", "300"}));
  EXPECT_TRUE(wrong_value(status_of({.op = arg_min, .input = {x.type(), {4, 0}}, .axis = 1}),
                          {"arg_min: ", "empty"}));
  EXPECT_TRUE(wrong_value(
      status_of(
          {.op = reduce_max, .input = x, .second = Array(DataType::int8, {300}), .axes = {1}}),
      {"mask", "[300]", "[2, 300]"}));
  EXPECT_TRUE(wrong_type(status_of({.op = envelope, .input = x}),
                         {"envelope: ", "buckets", "bucket_size"}));
  EXPECT_TRUE(wrong_value(status_of({.op = find_peaks, .input = x, .pool = {{3, 4}}}),
                          {"find_peaks: ", "odd"}));
  EXPECT_TRUE(wrong_value(status_of({.op = fill, .input = x, .size = {2, 2}, .start = {1, 0}}),
                          {"start", "outside"}));
}

TEST(Errors, Options) {
  using enum Operator;
  const Array x(DataType::float32, {2, 256});
  const Array taps = Array::of(DataType::uint8, {2, 2}, {1, 0, 0, 0});
  const auto expect = [](const Case& call, Words words,
                         StatusCode code = StatusCode::invalid_value) {
    EXPECT_TRUE(fails(status_of(call), code, words)) << describe(call);
  };
  const auto round = [](const List<int64_t>& window) {
    return PoolOptions{.window = window, .padding = Padding::same, .footprint = Footprint::ellipse};
  };
  expect({.input = x, .pool = round({3, 4})}, {"ellipse", "odd", "[3, 4]"});
  expect({.input = x, .pool = round({1, 3})}, {"ellipse", "[1, 3]"});
  const Array rgba(DataType::uint8, {4, 4});
  PoolOptions weighted{.window = {2}, .strides = 2, .layout = Layout::nhwc, .alpha = true};
  for (const Operator op : {max_pool, arg_max_pool})
    expect({.op = op, .input = rgba, .pool = weighted}, {"alpha is only"},
           StatusCode::invalid_type);
  expect({.op = average_pool, .input = x, .pool = weighted}, {"alpha", "float32", "[2, 256]"},
         StatusCode::invalid_type);
  weighted.layout = Layout::nchw;
  expect({.op = average_pool, .input = rgba, .pool = weighted}, {"alpha", "not channels last"},
         StatusCode::invalid_type);
  weighted.ignore = 0;
  expect({.op = average_pool, .input = rgba, .pool = weighted}, {"alpha", "ignore"},
         StatusCode::invalid_type);
  expect({.op = l2_pool, .input = x, .pool = round({3, 3})}, {"footprint"},
         StatusCode::invalid_type);
  expect({.input = x, .second = taps, .pool = {{2, 3}, 1}}, {"footprint", "[2, 2]", "[2, 3]"});
  expect({.input = x, .second = taps, .pool = {{2, 2}, 1, 1, 1}}, {"footprint", "no tap"});
  expect({.input = x, .second = floats({1}), .pool = {{1, 1}, 1}}, {"footprint", "float32"},
         StatusCode::invalid_type);
  expect({.op = arg_max, .input = x, .pool = {.ignore = 0}, .axis = 1, .byte_indices = true},
         {"255"});
  expect({.op = envelope, .input = x, .edges = {0, 9, 8}}, {"edges", "8"});
  expect({.op = envelope, .input = x, .edges = {0, 257}}, {"edges", "256", "257"});
  expect({.op = softmax, .input = x, .temperature = 0}, {"temperature"});
  expect({.op = label_map, .input = x, .size = {1, 1}, .labels = {1, 2}}, {"labels", "2"});
  expect({.op = label_map, .input = x, .size = {1, 1}, .byte_indices = true, .labels = {256}},
         {"label", "256"});
  expect({.op = label_map, .input = x, .size = {1, 1}, .threshold = 0}, {"threshold", "background"},
         StatusCode::invalid_type);
}

TEST(Errors, OptionsOfStatistics) {
  using enum Operator;
  const Array x(DataType::float32, {6});
  const auto with = [&](Operator op, PoolOptions options) {
    options.window = {2};
    options.strides = 1;
    return status_of({.op = op, .input = x, .pool = options});
  };
  for (const Operator op : {variance_pool, std_pool, reduce_variance, reduce_std}) {
    EXPECT_TRUE(wrong_type(with(op, {}), {"ddof", "0", "1"}));
    EXPECT_TRUE(wrong_value(with(op, {.ddof = 2}), {"ddof", "2"}));
  }
  for (const Operator op : {quantile_pool, reduce_quantile}) {
    EXPECT_TRUE(wrong_type(with(op, {}), {"q "}));
    EXPECT_TRUE(wrong_value(with(op, {.q = 75}), {"q ", "75"}));
  }
  EXPECT_TRUE(wrong_type(with(max_pool, {.ddof = 0}), {"ddof"}));
  EXPECT_TRUE(wrong_type(with(median_pool, {.q = 0.5}), {"q "}));
  EXPECT_TRUE(wrong_type(with(reduce_sum, {.method = QuantileMethod::lower}), {"method"}));
  EXPECT_TRUE(wrong_type(with(sum_pool, {.clamp = Clamp{0, 1}}), {"sum_pool: ", "clamp"}));
  EXPECT_TRUE(wrong_type(with(arg_max_pool, {.border = Border::edge}), {"border"}));
  EXPECT_TRUE(wrong_value(with(max_pool, {.min_count = 0}), {"min_count", "0"}));
  EXPECT_TRUE(wrong_type(pooled({.window = {1, 1}, .strides = 1, .min_count = 1}, DataType::uint8),
                         {"min_count", "ignore"}));
  EXPECT_TRUE(wrong_value(status_of({.op = top_p, .input = x, .p = 0}), {"top_p: ", "p ", "0"}));
  EXPECT_TRUE(wrong_value(status_of({.op = top_p, .input = {x.type(), {2, 3}}}), {"[2, 3]"}));
}

TEST(Errors, IndicesOutOfRangeInEveryTypeAndPosition) {
  const Array values(DataType::float32, {40});
  for (const DataType type : {DataType::int32, DataType::uint32, DataType::int64}) {
    for (const double bad : {50.0, type == DataType::uint32 ? 0x1p31 : -1, lowest_of(type) + 50,
                             type == DataType::int64 ? 0x1p32 + 2 : highest_of(type)}) {
      for (size_t at = 0; at < values.size(); ++at) {
        Array indices(type, values.shape());
        indices.set(at, bad);
        ASSERT_TRUE(wrong_value(status_of({Operator::max_unpool, values, indices, {}, {50}}),
                                {"indices", "49"}));
      }
    }
  }
}

TEST(Errors, LimitsAreRefusedFromTheShapesAlone) {
  Shape out;
  EXPECT_TRUE(wrong_value(reduce_shape({1, 1, 1, 1, 1, 1, 1, 1, 1}, {}, out), {"8 axes"}));
  EXPECT_TRUE(wrong_value(reduce_shape({-1}, {}, out), {"[-1]"}));
  EXPECT_TRUE(reduce_shape({max_elements}, {}, out).ok());
  // These products wrap to zero in 32 or in 64 bits.
  for (const Shape& shape : {Shape{1 << 16, 1 << 16}, Shape{1 << 16, 1 << 16, 1 << 16, 1 << 16}}) {
    EXPECT_TRUE(wrong_value(softmax_shape(shape, {}, out), {"limit"}));
  }
  const Shape wraps{1 << 16, 1 << 16};
  EXPECT_TRUE(wrong_value(pool_shape({1, 1}, {.window = wraps, .padding = Padding::same}, out),
                          {"window", "limit"}));
  EXPECT_TRUE(wrong_value(pad_shape({2, 2}, {.padding = {32767, 32767}}, out), {"limit"}));
  EXPECT_TRUE(wrong_value(adaptive_pool_shape({1, 1}, {wraps}, out), {"limit"}));
  EXPECT_TRUE(wrong_value(max_unpool_shape({1, 1}, {wraps}, out), {"limit"}));
  EXPECT_TRUE(wrong_value(label_map_shape({1, 1, 1}, {wraps, Layout::nchw}, out), {"limit"}));
  EXPECT_TRUE(wrong_value(envelope_shape({2, 1}, {.buckets = max_elements}, out), {"limit"}));
}

class TensorErrors : public testing::Test {
 protected:
  Tensor at(size_t offset, const Shape& shape, DataType type = DataType::float32) {
    return {&memory.at(offset), type, shape};
  }

  std::array<float, 32> memory{};
  PoolOptions pairs{.window = {2}, .strides = 2, .layout = Layout::nhwc};
};

TEST_F(TensorErrors, OutputsMustHaveTheResultsShapeAndType) {
  EXPECT_TRUE(wrong_value(max_pool(at(0, {4}), pairs, at(8, {3})), {"output", "[2]", "[3]"}));
  EXPECT_TRUE(wrong_value(max_pool(at(0, {4}), pairs, at(8, {1, 2})), {"output", "[1, 2]"}));
  EXPECT_TRUE(
      wrong_type(max_pool(at(0, {4}), pairs, at(8, {2}, DataType::int8)), {"output", "int8"}));
  EXPECT_TRUE(wrong_type(arg_max(at(0, {4}), {}, at(8, {})), {"float32", "int32"}));
}

TEST_F(TensorErrors, OutputsMayTouchButNotOverlap) {
  EXPECT_TRUE(max_pool(at(2, {4}), pairs, at(0, {2})).ok());
  EXPECT_TRUE(max_pool(at(2, {4}), pairs, at(6, {2})).ok());
  for (size_t offset = 1; offset < 6; ++offset) {
    EXPECT_TRUE(wrong_value(max_pool(at(2, {4}), pairs, at(offset, {2})), {"overlaps"}));
  }
  EXPECT_TRUE(
      wrong_value(envelope(at(0, {4}), {.buckets = 2}, at(8, {2}), at(9, {2})), {"overlaps"}));
  EXPECT_TRUE(wrong_value(
      reduce_max(at(0, {4}), {.axes = {0}, .mask = at(8, {4}, DataType::int32)}, at(11, {})),
      {"overlaps"}));
  EXPECT_TRUE(softmax(at(0, {4}), {}, at(0, {4})).ok());
  EXPECT_TRUE(wrong_value(softmax(at(0, {4}), {}, at(1, {4})), {"overlaps"}));
  EXPECT_TRUE(wrong_value(softmax(at(0, {4}, DataType::float16), {}, at(0, {4})), {"overlaps"}));
}

TEST_F(TensorErrors, DataMustExistAndBeAligned) {
  EXPECT_FALSE(reduce_max({.shape = {4}}, {}, at(0, {})).ok());
  EXPECT_TRUE(reduce_max({.shape = {0}}, {}, at(0, {})).ok());
  const void* odd = reinterpret_cast<const char*>(memory.data()) + 1;
  EXPECT_TRUE(wrong_value(reduce_max({.data = odd, .shape = {2}}, {}, at(8, {})), {"aligned"}));
}

TEST_F(TensorErrors, StridesMustSuitTheShapeAndAnOutputsMayNotRepeat) {
  float* const data = memory.data();
  const PadOptions copy{.padding = {0, 0}};
  EXPECT_TRUE(wrong_value(pad(tensor_of(data, {2, 3}, {1}), copy, at(16, {2, 3})), {"strides"}));
  EXPECT_TRUE(pad(tensor_of(data, {2, 3}, {0, 1}), copy, at(16, {2, 3})).ok());
  for (const List<int64_t>& strides : {List<int64_t>{0, 1}, {2, 1}, {1, -1}}) {
    EXPECT_TRUE(
        wrong_value(pad(at(0, {2, 3}), copy, tensor_of(data + 16, {2, 3}, strides)), {"twice"}));
    EXPECT_TRUE(wrong_value(fill(tensor_of(data + 16, {2, 3}, strides), {}), {"twice"}));
  }
  EXPECT_TRUE(
      wrong_value(pad(tensor_of(data + 20, {2, 3}, {-8, 1}), copy, at(8, {2, 3})), {"overlaps"}));
  EXPECT_FALSE(pad(tensor_of(data, {2, 3}, {INT64_MAX, 1}), copy, at(16, {2, 3})).ok());
}

TEST_F(TensorErrors, OnlyChannelsLastPoolingTakesASlice) {
  Tensor slice = at(0, {2, 3});
  for (const int64_t stride : {int64_t{2}, int64_t{-4}, max_elements + 1}) {
    slice.pixel_stride = stride;
    EXPECT_TRUE(wrong_value(max_pool(slice, pairs, at(16, {1, 3})), {"pixel_stride"}));
  }
  slice.pixel_stride = 4;
  EXPECT_TRUE(wrong_value(reduce_max(slice, {}, at(16, {})), {"pixel_stride"}));
  pairs.layout = Layout::nchw;
  EXPECT_TRUE(wrong_value(max_pool(slice, pairs, at(16, {2, 1})), {"pixel_stride"}));
}

}  // namespace
}  // namespace poolpack::test
