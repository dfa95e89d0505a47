// An output of a float sum has the same bits whatever surrounds its window. Each function gives a
// report of the first difference, or an empty string.
#pragma once

#include <string>

#include "harness/choices.hpp"
#include "harness/conditions.hpp"

namespace poolpack::test {

/// A valid case of a float type, with outputs.
Case random_float_case(Choices& choices, Operator op);

/// Runs some items alone: slices of the axes before the first pooled or reduced one.
std::string check_items_alone(Choices& choices, const Case& call, const Conditions& conditions);

/// Overwrites some elements with awkward values, and compares the windows that hold none of them.
std::string check_other_windows(Choices& choices, const Case& call, const Conditions& conditions);

}  // namespace poolpack::test
