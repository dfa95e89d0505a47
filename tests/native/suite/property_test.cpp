// Random cases of every operator, run in random ways on every backend.
//
// POOLPACK_SEED=n runs one case alone, and POOLPACK_CASES=n runs n cases of each operator.
// POOLPACK_ONLY=topK,argMax keeps to some operators.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include "configs/kernel_table.hpp"
#include "harness/json.hpp"
#include "harness/trial.hpp"
#include "operators/base/method.hpp"
#include "suite/assertions.hpp"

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

void expect_property(Operator op, uint64_t cases) {
  SCOPED_TRACE(name_of(op));
  uint64_t with_elements = 0;
  for (uint64_t i = 0; i < cases; ++i) {
    const uint64_t seed = i * operator_count + static_cast<uint64_t>(op);
    const Trial trial = trial_of_seed(seed);
    ASSERT_TRUE(holds_for_seed(seed, trial));
    if (!trial.answer.empty() && trial.answer[0].values.size() > 0) ++with_elements;
  }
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
  int operators = 0;
  for (size_t i = 0; i < operator_count; ++i) {
    const auto op = static_cast<Operator>(i);
    const bool named = names.find(',' + std::string(name_of(op)) + ',') != std::string::npos;
    if (only != nullptr && !named) continue;
    expect_property(op, cases);
    ++operators;
  }
  ASSERT_GT(operators, 0) << "POOLPACK_ONLY names no operator";
  if (only != nullptr) return;

  const uint64_t reached = take_methods_reached();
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
    EXPECT_TRUE(reached >> method & 1) << "no case reached method " << method << " of method.hpp";
  }
}

}  // namespace
}  // namespace poolpack::test
