#pragma once

#include <cstdint>
#include <vector>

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

/// How many cases an operator gets in a test that gives most of them `usual`. The statistics get a
/// third: they come in pairs that share their code, and their reference is slow.
uint64_t cases_for(Operator op, uint64_t usual);

/// Seeds from `first` on, for that many cases of each operator.
std::vector<uint64_t> seeds_from(uint64_t first, uint64_t usual);

}  // namespace poolpack::test
