// Random cases of every operator, run in random ways on every backend.
//
// POOLPACK_SEED=n runs one case alone, and POOLPACK_CASES=n runs n cases of each operator.
// POOLPACK_ONLY=topK,argMax keeps to some operators.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include "configs/kernel_table.hpp"
#include "harness/elements.hpp"
#include "harness/json.hpp"
#include "harness/trial.hpp"
#include "operators/base/method.hpp"
#include "suite/assertions.hpp"
#include "suite/calls.hpp"

namespace poolpack::test {
namespace {

std::optional<uint64_t> number_from_environment(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return {};
  return std::stoull(text);
}

testing::AssertionResult holds_for_seed(uint64_t seed, const Trial& trial) {
  return passes(check_every_backend(trial.call, trial.answer, trial.conditions))
         << "  again: POOLPACK_SEED=" << seed << " poolpack_tests --gtest_filter='Property.*'";
}

/// Sets of methods, as bits.
struct Reached {
  uint64_t at_all = 0;
  /// By an input with a stride of 0, in memory and remote.
  std::array<uint64_t, 2> broadcast{};
};

/// Runs a trial again with a stride of 0 on each axis in turn.
void expect_with_zero_strides(const Trial& trial, Reached& reached) {
  Conditions conditions = trial.conditions;
  for (size_t axis = 0; axis < trial.call.input.shape().size(); ++axis) {
    conditions.tensors[0] = {.view = View{.repeated = static_cast<uint8_t>(1U << axis)}};
    Trial again = trial_of(trial.call, conditions);
    for (const bool remote : {false, true}) {
      again.conditions.tensors[0].remote = remote;
      if (remote) again.conditions.shuffled = 0;
      ASSERT_TRUE(passes(check_every_backend(again.call, again.answer, again.conditions)));
      reached.broadcast[remote ? 1 : 0] |= take_methods_reached();
    }
  }
}

void expect_property(Operator op, uint64_t cases, Reached& reached) {
  SCOPED_TRACE(name_of(op));
  uint64_t with_elements = 0;
  Reached here;
  for (uint64_t i = 0; i < cases; ++i) {
    const uint64_t seed = i * operator_count + static_cast<uint64_t>(op);
    const Trial trial = trial_of_seed(seed);
    ASSERT_TRUE(holds_for_seed(seed, trial));
    const uint64_t methods = take_methods_reached();
    reached.at_all |= methods;
    const bool is_new = (methods & ~(here.broadcast[0] & here.broadcast[1])) != 0;
    if ((is_new || i % 32 == 0) && !writes_input(trial.call, trial.conditions))
      expect_with_zero_strides(trial, here);
    if (!trial.answer.empty() && trial.answer[0].values.size() > 0) ++with_elements;
  }
  for (const size_t remote : {0U, 1U}) reached.broadcast[remote] |= here.broadcast[remote];
  EXPECT_GT(with_elements, cases / 2) << "too many cases are refused or empty";
}

bool has_watched_slides() {
  return std::ranges::any_of(backends(), [](const Backend* backend) {
    const detail::SlideKernels* slide = backend->kernels->types[DataType::float32].max.slide;
    return slide != nullptr && slide->watches;
  });
}

TEST(Property, EveryOperatorAgreesWithTheReferenceByEveryMethod) {
  if (const std::optional<uint64_t> seed = number_from_environment("POOLPACK_SEED")) {
    EXPECT_TRUE(holds_for_seed(*seed, trial_of_seed(*seed)));
    return;
  }

  take_methods_reached();
  const uint64_t cases = number_from_environment("POOLPACK_CASES").value_or(500);
  const char* only = std::getenv("POOLPACK_ONLY");
  const std::string names = ',' + std::string(only != nullptr ? only : "") + ',';
  Reached reached;
  int operators = 0;
  for (size_t i = 0; i < operator_count; ++i) {
    const auto op = static_cast<Operator>(i);
    const bool named = names.find(',' + std::string(name_of(op)) + ',') != std::string::npos;
    if (only != nullptr && !named) continue;
    expect_property(op, cases, reached);
    ++operators;
  }
  ASSERT_GT(operators, 0) << "POOLPACK_ONLY names no operator";
  if (only != nullptr) return;

  for (int method = 0; method < static_cast<int>(detail::Method::count); ++method) {
    const bool needs_lanes = method == static_cast<int>(detail::Method::slide) ||
                             method == static_cast<int>(detail::Method::conveyor) ||
                             method == static_cast<int>(detail::Method::turned);
    if (method == static_cast<int>(detail::Method::careful) && !has_watched_slides()) continue;
    // Sums alone are too seldom that long. A test of long windows has those.
    if (method == static_cast<int>(detail::Method::scans) &&
        !slides_float_maxima(*backends().front()))
      continue;
    if (needs_lanes && !has_vectors()) continue;
    SCOPED_TRACE("method " + std::to_string(method) + " of method.hpp");
    EXPECT_TRUE(reached.at_all >> method & 1) << "no case reached it";
    EXPECT_TRUE(reached.broadcast[0] >> method & 1) << "no stride of 0 reached it in memory";
    EXPECT_TRUE(reached.broadcast[1] >> method & 1) << "no stride of 0 reached it staged";
  }
}

TEST(Property, RowsThatCoincideOrOverlapAreReadInPlace) {
  Choices choices(1);
  for (const DataType type : {DataType::uint8, DataType::float32, DataType::float64}) {
    for (const Shape& shape : {Shape{17, 16}, Shape{70, 64}}) {
      const Array matrix = random_array(choices, type, shape);
      for (const View view : {View{.repeated = 2}, View{.overlapped = 2}}) {
        Conditions conditions;
        conditions.tensors[0].view = view;
        for (const int64_t axis : {0, 1}) {
          for (Case& call : calls_along(matrix, axis)) {
            if (call.op == Operator::top_k) call.k = shape[static_cast<size_t>(axis)];
            ASSERT_TRUE(agrees(trial_of(call, conditions).call, conditions));
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace poolpack::test
