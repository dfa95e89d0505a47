#pragma once

#include "operators/axes/axis_tiling.hpp"

namespace poolpack::detail {

/// For arg_max, arg_min, and top_k of one place.
struct AxisWinnersJob {
  const ConstTensor& input;
  /// One axis or all.
  AxisSet reduced;
  Order order;
  std::optional<uint64_t> ignored;
  const Tensor& indices;
  /// May be null. It has the input's type, and goes with nothing to ignore.
  const Tensor* values;
};

Status find_axis_winners(const Call& call, const AxisWinnersJob& job);

}  // namespace poolpack::detail
