#pragma once

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <string>

#include "harness/check.hpp"

namespace poolpack::test {

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline constexpr std::array float_types{DataType::float32, DataType::float16};
inline constexpr std::array element_types{DataType::float32, DataType::float16, DataType::uint8,
                                          DataType::int8, DataType::int16};

inline testing::AssertionResult passes(const std::string& report) {
  return report.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << report;
}

/// Whether a valid case gives the reference's answer on every backend.
inline testing::AssertionResult agrees(const Case& call, const Setup& setup = {}) {
  const Answer answer = reference(call);
  const std::string report = check_every_backend(call, answer, setup);
  return passes(answer.empty() ? "the reference refuses the case; " + report : report);
}

}  // namespace poolpack::test
