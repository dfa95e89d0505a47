// Programs repeat their calls, and a small one takes longer to check and to plan than to run. So
// the latest plans are kept. A small array always passes through the same room, so one plan serves
// all arrays of its shape.
#pragma once

#include "arguments.hpp"

namespace poolpack::web {

/// Does the call that is in the frame, by a recent plan if one was made for just such a call.
Status recall_or_plan(Binding binding);

}  // namespace poolpack::web
