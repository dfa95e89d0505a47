#pragma once

#include "operators/geometry/spatial.hpp"

namespace poolpack::detail {

/// Checks a footprint, and pools with it. All other arguments have been checked.
Status pool_footprint(const Call& call, Order order, const ConstTensor& input,
                      const Spatial& spatial, const PoolOptions& options, const Tensor& output);

}  // namespace poolpack::detail
