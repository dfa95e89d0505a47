#pragma once

#include <cstdint>

#include "harness/conditions.hpp"
#include "reference/reference.hpp"

namespace poolpack::test {

/// A random case, a way to run it, and its answer.
struct Trial {
  Case call;
  Conditions conditions;
  Answer answer;
};

/// Makes the inputs fit views that name an element several times.
Trial trial_of(Case call, const Conditions& conditions);

/// One case in ten is spoilt, and one input in five is a view with strides of 0 or that overlap.
Trial random_trial(Choices& choices, Operator op);

/// Consecutive seeds take the operators in turn.
Trial trial_of_seed(uint64_t seed);

}  // namespace poolpack::test
