// What all options share, and the context.
//
// Each starts from its `_init` function, as in `poolpack_pool_options_init(&o, sizeof o)`, which
// sets the defaults: 0, false, null or an empty list, unless the member names another. The size
// lets a later release add members and still serve this program. Null in place of options or a
// context means the defaults.
//
// `ignore` points to NaN or a no-data value. Elements equal to it take no part, and where none is
// left the result is that value, or the index -1; but a sum or a spread is NaN.
//
// Each `_shape` function gives the shape of its operators' outputs. Of `input` it reads only `ndim`
// and `shape`.
#ifndef POOLPACK_C_OPTIONS_H
#define POOLPACK_C_OPTIONS_H

#include <stddef.h>
#include <stdint.h>

#include "poolpack/c/library.h"
#include "poolpack/c/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

/// The default of an integer option that may be left out.
#define POOLPACK_UNSET INT64_MIN

/// Where the channel axis is, whatever the number of spatial axes. With n spatial axes a tensor has
/// n + 2 axes (batch and channels), n + 1 (channels only) or n; only the last needs no layout.
enum { POOLPACK_LAYOUT_UNSPECIFIED = 0, POOLPACK_LAYOUT_NHWC = 1, POOLPACK_LAYOUT_NCHW = 2 };

/// What lies beyond the ends of an axis. It repeats as often as needed.
enum {
  POOLPACK_BORDER_NONE = 0,
  /// a a a | a b c
  POOLPACK_BORDER_EDGE = 1,
  /// c b a | a b c
  POOLPACK_BORDER_SYMMETRIC = 2,
  /// d c b | a b c d
  POOLPACK_BORDER_MIRROR = 3,
  /// x y z | a b c
  POOLPACK_BORDER_WRAP = 4
};

/// What a quantile gives where it falls between two elements.
enum { POOLPACK_METHOD_LINEAR = 0, POOLPACK_METHOD_LOWER = 1, POOLPACK_METHOD_HIGHER = 2 };

typedef void (*poolpack_task)(void* argument, size_t index);

/// How an operator runs. Results depend on neither the backend nor the threads.
typedef struct poolpack_context {
  size_t struct_size;
  /// A name from `poolpack_backend_name`. Null for the default one.
  const char* backend;
  /// Calls `task(argument, i)` once for each i below `count`, in any order and on any threads, and
  /// returns when all have finished. Null to run on the calling thread.
  void (*parallel_for)(void* user_data, size_t count, poolpack_task task, void* argument);
  void* user_data;
  /// How many tasks can run at once. Required with `parallel_for`.
  size_t concurrency;
} poolpack_context;
POOLPACK_API void poolpack_context_init(poolpack_context* context, size_t size);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif
