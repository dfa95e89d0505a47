// The fast maxima watch for a NaN and for a -0, and then take a careful way. A watch with a blind
// spot shows only when the one such element lies in it, so these tests try every position.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/generate.hpp"
#include "harness/planting.hpp"
#include "harness/run.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

TEST(Planted, InSmallWindows) {
  // Whole vectors and a tail, with elements that the last stride skips.
  struct Geometry {
    int64_t window, stride, padding;
  };
  Choices choices(1);
  for (const Geometry& each :
       {Geometry{2, 2, 0}, {3, 1, 1}, {3, 2, 1}, {2, 3, 0}, {4, 1, 1}, {5, 1, 2}, {7, 3, 3}}) {
    for (const Shape& shape : {Shape{5, 39, 1}, Shape{3, 13, 3}, Shape{3, 9, 4}, Shape{3, 3, 17}}) {
      const Case call{.op = choices.pick({Operator::max_pool, Operator::min_pool}),
                      .input = {DataType::float32, shape},
                      .pool = {.window = {each.window, each.window},
                               .strides = each.stride,
                               .padding = each.padding,
                               .layout = Layout::nhwc}};
      ASSERT_TRUE(passes(check_every_planting(call, {}, backends())));
    }
  }
}

TEST(Planted, InScannedWindows) {
  // Two blocks and a part. The widest vectors scan only windows this long, which the random cases
  // below lack.
  const Case call{.op = Operator::max_pool,
                  .input = {DataType::float32, {317}},
                  .pool = {.window = {151}, .strides = 1}};
  EXPECT_TRUE(passes(check_every_planting(call, {.cache_divisor = 256}, backends())));
}

TEST(Planted, AlongAnAxis) {
  using enum Operator;
  // Past four of the widest vectors, and more than a vector's worth of short runs.
  for (const auto& [shape, axis] :
       {std::pair<Shape, int64_t>{{149}, 0}, {{19, 5}, 1}, {{3, 37}, 0}}) {
    for (const DataType type : float_types) {
      const Array input(type, shape);
      for (const Case& call : {Case{.op = reduce_max, .input = input, .axes = {axis}},
                               Case{.op = reduce_min, .input = input, .axes = {axis}},
                               Case{.op = arg_max, .input = input, .axis = axis},
                               Case{.op = arg_min, .input = input, .axis = axis},
                               Case{.op = envelope, .input = input, .axis = axis, .buckets = 2}}) {
        ASSERT_TRUE(passes(check_every_planting(call, {}, backends())));
      }
    }
  }
}

// The planner changes, so the shapes are not listed: of many random cases, each path on each
// backend gets the one whose size is nearest to a few vectors.
TEST(Planted, OnEveryPath) {
  using enum Operator;
  struct Candidate {
    int64_t misfit;
    uint64_t seed;
    int64_t cache_divisor;
  };
  const auto case_of = [](uint64_t seed) {
    Choices choices(seed);
    Case call =
        random_case(choices, choices.pick({max_pool, max_pool, min_pool, min_pool, arg_max_pool,
                                           arg_min_pool, adaptive_max_pool, reduce_max, reduce_min,
                                           arg_max, arg_min, top_k, envelope, find_peaks}));
    call.input = Array(DataType::float32, call.input.shape());
    call.pool.clamp = {};
    call.pool.ignore = {};
    call.result_type = {};
    return call;
  };

  std::map<std::pair<std::string_view, size_t>, Candidate> chosen;
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    const Case call = case_of(seed);
    if (call.input.size() > 1000) continue;
    const Candidate candidate{std::abs(std::ssize(call.input) - 120), seed,
                              int64_t{1} << (seed % 4 * 4)};
    for (size_t backend = 0; backend < backends().size(); ++backend) {
      const Outcome outcome =
          run(call, {.backend = backends()[backend], .cache_divisor = candidate.cache_divisor});
      if (!outcome.status.ok()) continue;
      for (const std::string_view path : outcome.paths) {
        Candidate& best = chosen.try_emplace({path, backend}, candidate).first->second;
        if (candidate.misfit < best.misfit) best = candidate;
      }
    }
  }

  // Backends mostly agree on a case, and then share the reference's work.
  std::map<std::pair<uint64_t, int64_t>, std::vector<const Backend*>> plantings;
  for (const auto& [key, best] : chosen) {
    std::vector<const Backend*>& list = plantings[{best.seed, best.cache_divisor}];
    if (std::ranges::count(list, backends()[key.second]) == 0)
      list.push_back(backends()[key.second]);
  }
  EXPECT_GE(plantings.size(), 8U);
  for (const auto& [key, list] : plantings) {
    ASSERT_TRUE(
        passes(check_every_planting(case_of(key.first), {.cache_divisor = key.second}, list)));
  }
}

}  // namespace
}  // namespace poolpack::test
