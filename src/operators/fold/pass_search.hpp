// The search for the cheapest passes over one piece of a tile.
#pragma once

#include "operators/fold/plan.hpp"

namespace poolpack::detail {

/// Drops the taps that lie in the padding for every output.
Window trimmed(Window window);

/// Sets a plan's passes for a piece of these sizes, and returns their cost. `slide` is the kernel
/// that could take their place, or null.
double choose_passes(Plan& plan, const Call& call, const Box& inputs, const Box& outputs,
                     bool sliced, SlideKernel slide);

}  // namespace poolpack::detail
