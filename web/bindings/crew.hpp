#pragma once

#include "poolpack/context.hpp"

namespace poolpack::web {

/// The executor of web/js/threads/crew.ts, or null for one thread.
Executor* crew_of(size_t threads);

}  // namespace poolpack::web
