#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "harness/choices.hpp"
#include "harness/fenced_buffer.hpp"
#include "harness/view.hpp"
#include "poolpack/backend.hpp"
#include "poolpack/context.hpp"
#include "reference/case.hpp"

namespace poolpack::test {

/// How one tensor is handed to an operator.
struct Storage {
  Placement placement{};
  /// Behind a `Remote`, as plain arrays are on the web.
  bool remote = false;
  /// Makes the channels a slice of a tensor that has this many more.
  int64_t extra_channels = 0;
  /// Gives the tensor strides.
  std::optional<View> view{};
};

/// Everything about a call that must not change its result.
struct Conditions {
  const Backend* backend = nullptr;
  /// Divides the sizes of tiles.
  int64_t cache_divisor = 1;
  /// Divides the bound on working memory. Alone of all these, it may change the last bits of sums.
  int64_t memory_divisor = 1;
  /// The input, the mask or indices, and the outputs.
  std::array<Storage, 9> tensors{};
  /// Unless 0, the concurrency of an executor that runs its tasks in a shuffled order.
  size_t shuffled = 0;
  /// Another executor.
  Executor* executor = nullptr;
  bool altered_float_mode = false;
  /// The output is the input.
  bool in_place = false;
};

/// Conditions that suit the case, on the default backend.
Conditions random_conditions(Choices& choices, const Case& call);

inline bool writes_input(const Case& call, const Conditions& conditions) {
  return conditions.in_place || call.op == Operator::fill;
}

std::string describe(const Conditions& conditions, size_t outputs);

}  // namespace poolpack::test
