// The ways to the modes of windows. One that does not suit a job gives no status.
#pragma once

#include "operators/ranks/rank_plan.hpp"

namespace poolpack::detail {

/// `ignored` is also the result of a window with too few elements.
struct ModeJob : RankJob {
  /// What the stencil was made of. There may be no footprint.
  Geometry geometry;
  const TapSet* footprint;
  /// At most the stencil's taps.
  int64_t min_count;
};

/// Small windows, one to a lane.
std::optional<Status> try_mode_taps(const Call& call, const ModeJob& job);
/// Any windows that overlap, at the cost of their rim.
std::optional<Status> try_mode_counts(const Call& call, const ModeJob& job);
/// Each window on its own, at the cost of its taps.
Status sort_for_modes(const Call& call, const ModeJob& job);

}  // namespace poolpack::detail
