#pragma once

#include <span>

#include "operators/base/selector.hpp"
#include "operators/geometry/tiling.hpp"
#include "poolpack/fused.hpp"

namespace poolpack::detail {

struct PeakJob {
  const ConstTensor& input;
  Geometry geometry;
  Tiling tiling;
  const Ranking& ranking;
  Plateaus plateaus;
};

/// Offers every peak that could be kept to one of the selectors, each of which gets an equal share
/// of the tiles. A selector's bar is the threshold.
Status search_peaks(const Call& call, const PeakJob& job, std::span<Selector> selectors);

}  // namespace poolpack::detail
