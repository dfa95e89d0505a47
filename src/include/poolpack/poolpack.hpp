// The whole public API. The OpenMP executor is apart, in <poolpack/openmp.hpp>.
#pragma once

#include "poolpack/backend.hpp"    // IWYU pragma: export
#include "poolpack/filling.hpp"    // IWYU pragma: export
#include "poolpack/fused.hpp"      // IWYU pragma: export
#include "poolpack/pooling.hpp"    // IWYU pragma: export
#include "poolpack/reduction.hpp"  // IWYU pragma: export
