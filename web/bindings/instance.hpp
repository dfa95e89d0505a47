#pragma once

#include "poolpack/context.hpp"

namespace poolpack::web {

/// Holds the backend that this instance was opened with, and its threads.
const Context& context();

}  // namespace poolpack::web
