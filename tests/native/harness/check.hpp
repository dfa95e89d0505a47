// Compares the library with the reference. Each function gives a report of the first difference,
// or an empty string.
#pragma once

#include <string>

#include "harness/conditions.hpp"
#include "harness/watcher.hpp"
#include "reference/reference.hpp"

namespace poolpack::test {

std::string describe(const Case& call);

std::string difference(const Array& actual, const Expected& expected);

/// Runs a case on `conditions.backend`. With an executor or an altered float mode it runs it again
/// without them, since even sums must keep their bits.
std::string check(const Case& call, const Answer& answer, const Conditions& conditions);

std::string check_every_backend(const Case& call, const Answer& answer, Conditions conditions);

/// Of all checks since the last call.
Paths take_paths_reached();

/// Makes a crash during a check print the case first, where the platform has signals.
void report_crashes();

}  // namespace poolpack::test
