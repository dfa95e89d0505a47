#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/conditions.hpp"

namespace poolpack::test {

/// The axes that a call pools or reduces, in order.
std::vector<size_t> folded_axes(const Case& call);

/// Checks a case of a maximum or minimum on other contents: at each position in turn, the input's
/// only NaN, and then its only -0 next to its only +0. Reports the first difference.
std::string check_every_planting(Case call, const Conditions& conditions,
                                 std::span<const Backend* const> backends);

}  // namespace poolpack::test
