// poolpack's C API, in C99. docs/semantics.md defines the results.
//
// Any number of threads may call any function at once. Every pointer is borrowed for the call only.
#ifndef POOLPACK_POOLPACK_H
#define POOLPACK_POOLPACK_H

#include "poolpack/c/filling.h"       // IWYU pragma: export
#include "poolpack/c/fused.h"         // IWYU pragma: export
#include "poolpack/c/library.h"       // IWYU pragma: export
#include "poolpack/c/microkernels.h"  // IWYU pragma: export
#include "poolpack/c/options.h"       // IWYU pragma: export
#include "poolpack/c/pooling.h"       // IWYU pragma: export
#include "poolpack/c/reduction.h"     // IWYU pragma: export
#include "poolpack/c/tensor.h"        // IWYU pragma: export

#endif
