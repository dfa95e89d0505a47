#pragma once

#include <string>
#include <vector>

#include "harness/conditions.hpp"
#include "harness/watcher.hpp"
#include "poolpack/status.hpp"
#include "reference/case.hpp"

namespace poolpack::test {

struct Outcome {
  Status status;
  std::vector<Array> outputs;
  /// A broken promise other than a wrong result, such as a stray write. Empty if there was none.
  std::string fault;
  Paths paths;
};

/// Makes the call in the library.
Outcome run(const Case& call, const Conditions& conditions);

}  // namespace poolpack::test
