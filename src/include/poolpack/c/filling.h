// Filling and padding.
//
// A `colour` takes the place of `value`, and has one number for each element of the last axis that
// is written. An integer type must hold each number exactly.
#ifndef POOLPACK_C_FILLING_H
#define POOLPACK_C_FILLING_H

#include <stddef.h>
#include <stdint.h>

#include "poolpack/c/options.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

typedef struct poolpack_fill_options {
  size_t struct_size;
  /// The box's corner. Empty for the origin.
  poolpack_list start;
  /// Empty for everything from `start` on.
  poolpack_list size;
  double value;
  /// It spans the whole last axis, whatever part of that the box covers.
  const double* colour;
  size_t colour_count;
} poolpack_fill_options;
POOLPACK_API void poolpack_fill_options_init(poolpack_fill_options* options, size_t size);

/// Fills a box of the tensor in place.
POOLPACK_API poolpack_status poolpack_fill(const poolpack_tensor* tensor,
                                           const poolpack_fill_options* options,
                                           const poolpack_context* context);

typedef struct poolpack_pad_options {
  size_t struct_size;
  /// Required: one entry for each axis.
  poolpack_padding padding;
  double value;
  const double* colour;
  size_t colour_count;
  /// Any but POOLPACK_BORDER_NONE takes no `value` or `colour`, and cannot extend an empty axis.
  int32_t border;
} poolpack_pad_options;
POOLPACK_API void poolpack_pad_options_init(poolpack_pad_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_pad_shape(const poolpack_tensor* input,
                                                const poolpack_pad_options* options,
                                                poolpack_list* shape);

/// Copies the input bit for bit, and fills the padding around it.
POOLPACK_API poolpack_status poolpack_pad(const poolpack_tensor* input,
                                          const poolpack_pad_options* options,
                                          const poolpack_tensor* output,
                                          const poolpack_context* context);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif
