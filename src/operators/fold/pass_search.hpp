// The search for the cheapest passes over one piece of a tile.
#pragma once

#include "operators/fold/plan.hpp"

namespace poolpack::detail {

/// Finds the passes for a piece of these sizes, and returns their cost. `geometry` has the
/// plan's windows, fitted to its chunks.
double choose_passes(Passes& passes, const Call& call, const Plan& plan, const Geometry& geometry,
                     const Box& inputs, const Box& outputs, bool sliced);

}  // namespace poolpack::detail
