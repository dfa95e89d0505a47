// No operator may touch a byte outside its tensors, wherever they lie, nor take more working
// memory than the manual promises.
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "harness/generate.hpp"
#include "harness/json.hpp"
#include "harness/rehearsal.hpp"
#include "harness/trial.hpp"
#include "suite/assertions.hpp"
#include "suite/calls.hpp"

namespace poolpack::test {
namespace {

TEST(Memory, EveryOperatorAtBothFencesAndEveryAlignment) {
  Choices choices(1);
  for (size_t op = 0; op < operator_count; ++op) {
    const uint64_t rounds = cases_for(static_cast<Operator>(op), 160);
    for (size_t round = 0; round < rounds; ++round) {
      const Case call = random_case(choices, static_cast<Operator>(op));
      const Answer answer = reference(call);
      for (const bool at_end : {false, true}) {
        Conditions conditions;
        // With a gap of 0, the buffer's size sets its alignment, so that gap gets most of the
        // cases.
        conditions.tensors.fill({.placement = {at_end, 5 * round < 2 * rounds ? round : 0}});
        ASSERT_TRUE(passes(check_every_backend(call, answer, conditions)));
      }
    }
  }
}

/// Rehearses a case on a remote input of `shape`, for elements of each width.
void expect_bounded(const Shape& shape, Case call) {
  // The heap's own overhead and the module's data need some of the 32 MiB.
  uint64_t bound = 30 << 20;
  if (is_quantile(call.op) || call.op == Operator::mode_pool) {
    bound += uint64_t{16} * element_count(call.pool.window);
  }
  for (const DataType type : {DataType::uint8, DataType::float16, DataType::float32,
                              DataType::float64, DataType::int64}) {
    call.input = Array(type, {0});
    if (!takes(call.op, type) || (call.pool.alpha && type != DataType::uint8)) continue;
    const Rehearsal rehearsal = rehearse(call, shape);
    const std::string what = to_json(shape) + ' ' + describe(call);
    ASSERT_EQ(rehearsal.status.code(), StatusCode::out_of_memory)
        << rehearsal.status.message() << what;
    ASSERT_LE(rehearsal.bytes, bound) << what;
  }
}

TEST(WorkingMemory, OfWindows) {
  using enum Operator;
  const auto same = [](const List<int64_t>& window, Layout layout = Layout::nhwc) {
    return PoolOptions{.window = window, .padding = Padding::same, .layout = layout};
  };
  const std::vector<std::pair<Shape, PoolOptions>> geometries{
      {{4000, 4000}, same({1001, 1001})},
      {{12000, 12000}, same({3001, 3001})},
      {{300, 300, 10000}, same({101, 101})},
      {{9, 30000, 3000}, same({20001, 3}, Layout::nchw)},
      {{1000, 1000, 1000}, same({201, 201, 201})},
      {{3, 3, 200'000'000}, same({3, 3})},
      {{1'000'000'000}, same({100'000'001})},
      {{30'000'000}, {.window = {3}, .strides = 1, .dilations = 10'000'000}},
      {{40000, 40000}, {.window = {9, 9}, .strides = 1, .dilations = 4000}},
      {{40000, 40000}, {.window = {2, 2}, .strides = 9000}},
  };
  for (const auto& [shape, pool] : geometries) {
    for (const Operator op : {max_pool, average_pool, l2_pool, arg_max_pool, sum_pool, std_pool,
                              median_pool, mode_pool, opening, find_peaks}) {
      if (!is_pool(op) && pool.padding.rule != Padding::same) continue;
      Case call{.op = op, .pool = pool, .limit = 10};
      if (is_spread(op)) call.pool.ddof = 1;
      expect_bounded(shape, call);
      if (op != l2_pool) call.pool.ignore = 0;
      expect_bounded(shape, call);
      if (!is_pool(op)) continue;
      call.pool.min_count = 2;
      if (!is_arg_pool(op)) call.pool.border = Border::wrap;
      expect_bounded(shape, call);
    }
    if (pool.window.size() == 2 && pool.window[0] % 2 == 1) {
      Case round{.pool = pool};
      round.pool.footprint = Footprint::ellipse;
      for (const Operator op : {max_pool, average_pool, median_pool, closing}) {
        round.op = op;
        if (is_pool(op) || pool.padding.rule == Padding::same) expect_bounded(shape, round);
      }
    }
  }
}

TEST(WorkingMemory, WithAlpha) {
  const PoolOptions rgba{.padding = Padding::same, .layout = Layout::nhwc, .alpha = true};
  for (const Shape& shape : {Shape{20000, 20000, 4}, {300, 1'000'000, 4}, {1'000'000, 300, 4}}) {
    for (const int64_t size : {3, 31, 101, 181, 1001}) {
      for (const int64_t dilation : {1, 9}) {
        Case call{.op = Operator::average_pool, .pool = rgba};
        call.pool.window = {size, size};
        call.pool.dilations = dilation;
        expect_bounded(shape, call);
      }
      expect_bounded(shape,
                     {.op = Operator::adaptive_average_pool, .pool = rgba, .size = {size, size}});
    }
  }
}

TEST(WorkingMemory, OfResizing) {
  using enum Operator;
  const PoolOptions last{.layout = Layout::nhwc};
  for (const auto& [shape, size] : {std::pair<Shape, Shape>{{40000, 40000, 1}, {7, 9}},
                                    {{1, 2, 2}, {1, 200'000'000}},
                                    {{1, 400'000'000, 3}, {1, 100'000'001}},
                                    {{400'000'000, 1, 3}, {100'000'001, 1}},
                                    {{2, 2, 40'000'000}, {3, 3}}}) {
    for (const Operator op : {adaptive_max_pool, adaptive_average_pool, label_map}) {
      expect_bounded(shape, {.op = op, .pool = last, .size = size});
    }
  }
  const Array indices(DataType::int64, {0});
  expect_bounded({2}, {.op = max_unpool, .second = indices, .size = {500'000'000}});
  expect_bounded({2, 2, 50'000'000},
                 {.op = max_unpool, .second = indices, .pool = last, .size = {4, 4}});
  expect_bounded({9000, 9000, 3},
                 {.op = max_unpool, .second = indices, .pool = last, .size = {18000, 18000}});
}

TEST(WorkingMemory, AlongAnAxis) {
  for (const Shape& shape :
       {Shape{1'000'000'000, 2}, Shape{2, 1'000'000'000}, Shape{40000, 40000}}) {
    for (const int64_t axis : {0, 1}) {
      std::vector<Case> calls = calls_along(Array(DataType::float32, {2, 2}), axis);
      calls.push_back({.op = Operator::reduce_sum, .axes = {axis}});
      calls.push_back({.op = Operator::reduce_std, .pool = {.ddof = 0}, .axes = {axis}});
      calls.push_back({.op = Operator::reduce_median, .axes = {axis}});
      calls.push_back({.op = Operator::envelope,
                       .axis = axis,
                       .buckets = 1,
                       .with_mean = true,
                       .with_rms = true,
                       .with_count = true});
      for (Case& call : calls) {
        if (is_pool(call.op)) continue;
        if (call.buckets) call.buckets = shape[static_cast<size_t>(axis)] / 3 + 1;
        expect_bounded(shape, call);
        if (call.axes.empty()) continue;
        call.second = Array(DataType::int64, {0});
        expect_bounded(shape, call);
      }
    }
    expect_bounded(shape, {.op = Operator::fill});
    expect_bounded(shape, {.op = Operator::pad, .padding = {0, 0}});
  }
  expect_bounded({2'000'000'000}, {.op = Operator::top_p, .p = 0.9});
  expect_bounded(
      {3, 200'000'000},
      {.op = Operator::pad, .pool = {.border = Border::mirror}, .padding = {1, 90'000'000}});
}

}  // namespace
}  // namespace poolpack::test
