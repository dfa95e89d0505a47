// What the poolings share, once their windows are known.
#pragma once

#include "operators/geometry/spatial.hpp"

namespace poolpack::detail {

enum class Pool : uint8_t { max, min, average, l2 };

/// For the operators that take no clamp, footprint or alpha.
Status refuse_extras(const Call& call, const PoolOptions& options);

/// Checks a footprint, and pools with it. All other arguments have been checked.
Status pool_footprint(const Call& call, Order order, const ConstTensor& input,
                      const Spatial& spatial, const PoolOptions& options, const Tensor& output);

/// Checks the tensors and those options that are not about the windows, and pools.
Status pool_windows(Call& call, Pool pool, const ConstTensor& input, const Spatial& spatial,
                    const PoolOptions& options, const Tensor& output);

}  // namespace poolpack::detail
