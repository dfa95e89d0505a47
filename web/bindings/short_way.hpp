// A small dense array reduced to a number, with no options. Such a call has nothing to check or to
// plan, and setting up the operator would take longer than a JavaScript loop does.
#pragma once

#include <cstdint>

namespace poolpack::web {

enum class ShortWay : uint8_t { max, min, mean, arg_max, arg_min };

/// Answers the call in the frame with one row kernel, or returns false if it needs the operator.
bool take_short_way(ShortWay way);

}  // namespace poolpack::web
