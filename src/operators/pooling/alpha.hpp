// Averages of pixels with straight alpha, as a stage around the sums: colours are multiplied by
// their alpha before, and divided by the sum of the alphas after.
#pragma once

#include "operators/geometry/spatial.hpp"

namespace poolpack::detail {

/// Refuses an input, and options, that `alpha` does not go with.
Status check_alpha(const Call& call, const ConstTensor& input, const Spatial& spatial,
                   const PoolOptions& options);

/// Takes checked arguments and a result that is not empty.
Status average_with_alpha(const Call& call, const ConstTensor& input, const Spatial& spatial,
                          const PoolOptions& options, const Tensor& output);

}  // namespace poolpack::detail
