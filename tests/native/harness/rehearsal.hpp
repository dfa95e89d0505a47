#pragma once

#include <cstddef>

#include "poolpack/status.hpp"
#include "reference/case.hpp"

namespace poolpack::test {

struct Rehearsal {
  /// `out_of_memory`, if the call got as far as a plan.
  Status status;
  size_t bytes;
};

/// Starts a call on remote tensors of any size, and stops it once it knows its working memory.
/// Of the case's arrays only the types count: the input has `shape`, and a mask or indices suit it.
Rehearsal rehearse(const Case& call, const Shape& shape);

}  // namespace poolpack::test
