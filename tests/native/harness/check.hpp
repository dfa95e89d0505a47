// Compares the library with the reference. Each function gives a report of the first difference,
// or an empty string.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "harness/conditions.hpp"
#include "harness/watcher.hpp"
#include "reference/reference.hpp"

namespace poolpack::test {

std::string describe(const Case& call);
/// The lines that end a report.
std::string context_of(const Case& call, const Conditions& conditions);

std::string difference(const Array& actual, const Expected& expected);

/// Whether the reference allows a range, as it does for float sums.
bool has_bounds(const Answer& answer);

/// Narrows such an answer to the bits that the scalar backend gives on dense tensors and one
/// thread, if those are within it.
std::string pin(const Case& call, Answer& answer, int64_t memory_divisor = 1);

/// Runs a case on each backend of a list. All must give the pinned answer.
std::string check_backends(const Case& call, const Answer& answer, Conditions conditions,
                           std::span<const Backend* const> list);
/// On `conditions.backend`.
std::string check(const Case& call, const Answer& answer, const Conditions& conditions);
std::string check_every_backend(const Case& call, const Answer& answer,
                                const Conditions& conditions);

/// Of all checks since the last call.
Paths take_paths_reached();

/// Makes a crash during a check print the case first.
void report_crashes();

}  // namespace poolpack::test
