#pragma once

#include <cstdint>
#include <utility>

#include "harness/conditions.hpp"
#include "harness/generate.hpp"
#include "reference/reference.hpp"

namespace poolpack::test {

/// A random case, a way to run it, and its answer.
struct Trial {
  Case call;
  Conditions conditions;
  Answer answer;
};

/// One case in ten is spoilt.
inline Trial random_trial(Choices& choices, Operator op) {
  Case call = random_case(choices, op);
  if (choices.one_in(10)) spoil(choices, call);
  const Conditions conditions = random_conditions(choices, call);
  Answer answer = reference(call);
  return {std::move(call), conditions, std::move(answer)};
}

/// Consecutive seeds take the operators in turn.
inline Trial trial_of_seed(uint64_t seed) {
  Choices choices(seed);
  return random_trial(choices, static_cast<Operator>(seed % operator_count));
}

}  // namespace poolpack::test
