// The whole C++ API. The OpenMP executor is apart, in <poolpack/openmp.hpp>.
#pragma once

// X11 defines Status as a macro.
#pragma push_macro("Status")
#undef Status

#include "poolpack/backend.hpp"    // IWYU pragma: export
#include "poolpack/filling.hpp"    // IWYU pragma: export
#include "poolpack/fused.hpp"      // IWYU pragma: export
#include "poolpack/pooling.hpp"    // IWYU pragma: export
#include "poolpack/reduction.hpp"  // IWYU pragma: export

#pragma pop_macro("Status")
