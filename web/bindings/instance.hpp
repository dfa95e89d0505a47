#pragma once

#include "poolpack/context.hpp"

namespace poolpack::web {

/// Holds the backend that this instance was opened with.
const Context& context();

}  // namespace poolpack::web
