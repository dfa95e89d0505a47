#pragma once

#include "poolpack/export.hpp"
#include "poolpack/poolpack.h"
#include "poolpack/status.hpp"

namespace poolpack::c {

/// The C code for a status. A failure also becomes this thread's error message.
poolpack_status report(const Status& status);

}  // namespace poolpack::c
