#pragma once

#include "operators/spread/spread_plan.hpp"

namespace poolpack::detail {

/// Checked arguments, with a result that is not empty and a window that has a tap.
struct PooledSpreadJob {
  const ConstTensor& input;
  const Tensor& output;
  Geometry geometry;
  std::optional<uint64_t> ignored;
  Spread spread;
};

/// Whether the windows slide along one axis, and a block of them would outgrow the cache.
bool is_long_series(const Geometry& geometry);
Status pool_long_series(const Call& call, const PooledSpreadJob& job);

}  // namespace poolpack::detail
