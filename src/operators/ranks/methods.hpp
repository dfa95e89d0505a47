// The ways to the quantiles of windows. One that does not suit a job gives no status.
#pragma once

#include "operators/ranks/quantile_writer.hpp"
#include "operators/ranks/rank_plan.hpp"

namespace poolpack::detail {

/// A window that nothing cuts has the quantile's least count.
struct QuantileJob : RankJob {
  Quantile quantile;
};

/// Short windows along one long axis.
std::optional<Status> try_folded_series(const Call& call, const QuantileJob& job);
/// Small windows, one to a lane.
std::optional<Status> try_networks(const Call& call, QuantileJob job);
/// Boxes of bytes, at a constant cost.
std::optional<Status> try_histograms(const Call& call, const QuantileJob& job);
/// Any windows that overlap, at the cost of their rim.
std::optional<Status> try_sliding_ranks(const Call& call, const QuantileJob& job);
/// Each window on its own, at the cost of its taps.
Status select_in_windows(const Call& call, const QuantileJob& job);

}  // namespace poolpack::detail
