#pragma once

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <string>
#include <string_view>

#include "harness/check.hpp"

namespace poolpack::test {

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline constexpr std::array float_types{DataType::float32, DataType::float16, DataType::float64};
inline constexpr std::array integer_types{DataType::uint8, DataType::int8,   DataType::uint16,
                                          DataType::int16, DataType::uint32, DataType::int32};
inline constexpr std::array element_types{DataType::float32, DataType::float16, DataType::float64,
                                          DataType::uint8,   DataType::int8,    DataType::uint16,
                                          DataType::int16,   DataType::uint32,  DataType::int32};

inline bool has_vectors() { return std::string_view(backends().front()->name) != "scalar"; }

inline Array row_of(DataType type, std::initializer_list<double> values) {
  return Array::of(type, {std::ssize(values)}, values);
}

inline Array floats(std::initializer_list<double> values) {
  return row_of(DataType::float32, values);
}

inline testing::AssertionResult passes(const std::string& report) {
  return report.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << report;
}

/// Whether every backend gives the reference's answer, or refuses the case as the reference does.
inline testing::AssertionResult matches_reference(const Case& call) {
  return passes(check_every_backend(call, reference(call), {}));
}

/// The same for a case that is meant to be valid, so that a mistake in it cannot pass as a refusal.
inline testing::AssertionResult agrees(const Case& call, const Conditions& conditions = {}) {
  const Answer answer = reference(call);
  const std::string report = check_every_backend(call, answer, conditions);
  return passes(answer.empty() ? "the reference refuses the case; " + report : report);
}

}  // namespace poolpack::test
