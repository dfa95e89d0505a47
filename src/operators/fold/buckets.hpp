// Uneven windows along one axis, for the kernels that take a table of bounds.
#pragma once

#include "operators/base/call.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

/// Hands `kernel` the windows of `output` along `axis`, as far as they lie in `input`. Along the
/// other axes, the two blocks are alike.
void for_each_buckets(const Call& call, const Window& window, size_t axis, const Block& input,
                      const Block& output, uint64_t identity,
                      FunctionRef<void(const Buckets&)> kernel);

}  // namespace poolpack::detail
