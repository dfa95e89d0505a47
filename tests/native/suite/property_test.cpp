// Random cases of every operator, run in random ways on every backend.
//
// POOLPACK_SEED=n runs one case alone, and POOLPACK_CASES=n runs n cases of each operator.
// POOLPACK_ONLY=topK,argMax keeps to some operators, and prints the paths that they reach.
// POOLPACK_SKIP=int64,border leaves out the cases whose JSON has one of the words.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include "harness/elements.hpp"
#include "harness/json.hpp"
#include "harness/trial.hpp"
#include "suite/assertions.hpp"
#include "suite/calls.hpp"
#include "suite/paths.hpp"

namespace poolpack::test {
namespace {

/// How many cases reached each path.
using Visits = std::map<std::string_view, uint64_t>;

/// Empty if it is not set.
std::string from_environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? text : "";
}

std::optional<uint64_t> number_from_environment(const char* name) {
  const std::string text = from_environment(name);
  if (text.empty()) return {};
  return std::stoull(text);
}

bool is_skipped(const Case& call) {
  static const std::string words = from_environment("POOLPACK_SKIP");
  if (words.empty()) return false;
  const std::string text = describe(call);
  std::istringstream list(words);
  for (std::string word; std::getline(list, word, ',');) {
    if (text.find(word) != std::string::npos) return true;
  }
  return false;
}

testing::AssertionResult holds_for_seed(uint64_t seed, const Trial& trial) {
  return passes(check_every_backend(trial.call, trial.answer, trial.conditions))
         << "  again: POOLPACK_SEED=" << seed << " poolpack_tests --gtest_filter='Property.*'";
}

/// Runs a trial again with a stride of 0 on each axis in turn.
void expect_with_zero_strides(const Trial& trial) {
  Conditions conditions = trial.conditions;
  for (size_t axis = 0; axis < trial.call.input.shape().size(); ++axis) {
    conditions.tensors[0] = {.view = View{.repeated = static_cast<uint8_t>(1U << axis)}};
    Trial again = trial_of(trial.call, conditions);
    for (const bool remote : {false, true}) {
      again.conditions.tensors[0].remote = remote;
      if (remote) again.conditions.shuffled = 0;
      ASSERT_TRUE(passes(check_every_backend(again.call, again.answer, again.conditions)));
    }
  }
}

void expect_property(Operator op, uint64_t cases, Visits& reached) {
  SCOPED_TRACE(name_of(op));
  uint64_t with_elements = 0;
  Visits visits;
  // By the size of the input.
  std::multimap<size_t, std::string> failures;
  for (uint64_t i = 0; i < cases; ++i) {
    const uint64_t seed = i * operator_count + static_cast<uint64_t>(op);
    const Trial trial = trial_of_seed(seed);
    if (!trial.answer.empty() && trial.answer[0].values.size() > 0) ++with_elements;
    if (is_skipped(trial.call)) continue;
    if (const testing::AssertionResult result = holds_for_seed(seed, trial); !result) {
      failures.emplace(trial.call.input.size(), result.message());
      continue;
    }
    bool is_new = false;
    for (const std::string_view path : take_paths_reached()) {
      ++reached[path];
      is_new |= ++visits[path] <= cases_for(op, 3);
    }
    if ((is_new || i % 32 == 0) && !writes_input(trial.call, trial.conditions))
      expect_with_zero_strides(trial);
  }
  std::string smallest;
  for (auto it = failures.begin(); it != failures.end() && std::distance(failures.begin(), it) < 3;
       ++it) {
    smallest += '\n' + it->second;
  }
  EXPECT_EQ(failures.size(), 0U) << "of " << cases << " cases. The smallest:" << smallest;
  EXPECT_GT(with_elements, cases / 2) << "too many cases are refused or empty";
}

TEST(Property, EveryOperatorAgreesWithTheReferenceOnEveryPath) {
  if (const std::optional<uint64_t> seed = number_from_environment("POOLPACK_SEED")) {
    EXPECT_TRUE(holds_for_seed(*seed, trial_of_seed(*seed)));
    return;
  }

  take_paths_reached();
  const std::optional<uint64_t> cases = number_from_environment("POOLPACK_CASES");
  const std::string only = from_environment("POOLPACK_ONLY");
  const std::string names = ',' + only + ',';
  Visits reached;
  int operators = 0;
  for (size_t i = 0; i < operator_count; ++i) {
    const auto op = static_cast<Operator>(i);
    const bool named = names.find(',' + std::string(name_of(op)) + ',') != std::string::npos;
    if (!only.empty() && !named) continue;
    expect_property(op, cases.value_or(cases_for(op, 500)), reached);
    ++operators;
  }
  ASSERT_GT(operators, 0) << "POOLPACK_ONLY names no operator";
  for (const auto& [name, count] : reached) {
    EXPECT_EQ(std::ranges::count(listed_paths, name, &Path::name), 1)
        << "paths.hpp must list \"" << name << "\" once";
    if (!only.empty()) std::cout << "reached " << name << " in " << count << " cases\n";
  }
  if (!only.empty()) return;

  for (const auto& [name, needs] : listed_paths) {
    if (needs == Needs::lanes && !has_vectors()) continue;
    EXPECT_TRUE(reached.contains(name)) << "no case reached " << name;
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
