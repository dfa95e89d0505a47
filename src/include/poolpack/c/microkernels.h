// The microkernels.
//
// Their arguments follow XNNPACK's, so a runtime built on those keeps its indirection buffers;
// docs/c.md says where the two differ. They validate nothing, allocate nothing
// and touch no byte outside their buffers, and every backend gives the same bits. Preconditions:
// each count is at least 1, pointers are aligned for their type, outputs overlap no input, and
// flush-to-zero is off.
//
// Each `_config` function takes a backend's name, or null for the default one. Its result is
// constant and lives as long as the program. It is null, with an error message, for a backend that
// is unknown or cannot run here. A `channel_tile` is the channels in one vector.
#ifndef POOLPACK_C_MICROKERNELS_H
#define POOLPACK_C_MICROKERNELS_H

#include <stddef.h>
#include <stdint.h>

#include "poolpack/c/library.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

/// Bounds on a maximum. XNNPACK's own params cannot stand in for these.
typedef struct poolpack_f32_minmax {
  float min;
  float max;
} poolpack_f32_minmax;

typedef struct poolpack_u8_minmax {
  uint8_t min;
  uint8_t max;
} poolpack_u8_minmax;

/// For each pixel, writes each channel's maximum over `taps` pointers, clamped. NaN wins and comes
/// out canonical; -0 is below +0. `input_offset` is bytes to add to every pointer.
///
/// A pixel uses up `first_pass_taps` pointers (9), and `later_pass_taps` (8) for each further pass,
/// but only the first `taps` are read. `input_increment` is the bytes from there to the next
/// pixel's list, and may wrap. `output_increment` is the gap in bytes after a pixel's channels.
typedef struct poolpack_f32_maxpool_config_t {
  const char* name;
  void (*kernel)(size_t pixels, size_t taps, size_t channels, const float** input,
                 size_t input_offset, float* output, size_t input_increment,
                 size_t output_increment, const poolpack_f32_minmax* params);
  size_t first_pass_taps;
  size_t later_pass_taps;
  size_t channel_tile;
} poolpack_f32_maxpool_config_t;
POOLPACK_API const poolpack_f32_maxpool_config_t* poolpack_f32_maxpool_config(const char* backend);

/// The same for bytes.
typedef struct poolpack_u8_maxpool_config_t {
  const char* name;
  void (*kernel)(size_t pixels, size_t taps, size_t channels, const uint8_t** input,
                 size_t input_offset, uint8_t* output, size_t input_increment,
                 size_t output_increment, const poolpack_u8_minmax* params);
  size_t first_pass_taps;
  size_t later_pass_taps;
  size_t channel_tile;
} poolpack_u8_maxpool_config_t;
POOLPACK_API const poolpack_u8_maxpool_config_t* poolpack_u8_maxpool_config(const char* backend);

/// Copies each channel's first greatest element bit for bit, and writes its position in the pixel's
/// list to `index`, which is dense. The first NaN wins, and the two zeros tie. `input_increment` is
/// the bytes from one list's start to the next one's, and `output_increment` is a gap.
///
/// This one form takes any number of taps: `first_pass_taps` is UINT32_MAX, and `later_pass_taps`
/// is 0. The indirection buffer needs no spare pointers for them.
typedef struct poolpack_f32_argmaxpool_config_t {
  const char* name;
  void (*kernel)(size_t pixels, size_t taps, size_t channels, const float** input,
                 size_t input_offset, float* output, uint32_t* index, size_t input_increment,
                 size_t output_increment);
  size_t first_pass_taps;
  size_t later_pass_taps;
  size_t channel_tile;
} poolpack_f32_argmaxpool_config_t;
POOLPACK_API const poolpack_f32_argmaxpool_config_t* poolpack_f32_argmaxpool_config(
    const char* backend);

/// Fills the channels of all `taps` outputs, and then sets `output[index[c]][c]` to `input[c]`.
/// Pointers may repeat, as they do at padding.
typedef struct poolpack_x32_unpool_config_t {
  const char* name;
  void (*kernel)(size_t taps, size_t channels, uint32_t fill, const uint32_t* input,
                 const uint32_t* index, uint32_t** output);
  size_t channel_tile;
} poolpack_x32_unpool_config_t;
POOLPACK_API const poolpack_x32_unpool_config_t* poolpack_x32_unpool_config(const char* backend);

/// Writes the maximum of a run, whose size is in bytes. NaN wins and comes out canonical; -0 is
/// below +0. `element_tile` is the elements in one turn of the main loop.
typedef struct poolpack_f32_rmax_config_t {
  const char* name;
  void (*kernel)(size_t bytes, const float* input, float* output);
  size_t element_tile;
} poolpack_f32_rmax_config_t;
POOLPACK_API const poolpack_f32_rmax_config_t* poolpack_f32_rmax_config(const char* backend);

/// The same for the bit patterns of `float16`.
typedef struct poolpack_f16_rmax_config_t {
  const char* name;
  void (*kernel)(size_t bytes, const uint16_t* input, uint16_t* output);
  size_t element_tile;
} poolpack_f16_rmax_config_t;
POOLPACK_API const poolpack_f16_rmax_config_t* poolpack_f16_rmax_config(const char* backend);

/// The same for bytes.
typedef struct poolpack_u8_rmax_config_t {
  const char* name;
  void (*kernel)(size_t bytes, const uint8_t* input, uint8_t* output);
  size_t element_tile;
} poolpack_u8_rmax_config_t;
POOLPACK_API const poolpack_u8_rmax_config_t* poolpack_u8_rmax_config(const char* backend);

/// Writes `rows` rows of `bytes` bytes, whose starts are `output_stride` bytes apart, at any
/// alignment. Each row repeats the four bytes of `pattern`, lowest first. One turn of the main loop
/// writes `byte_tile` bytes of `row_tile` rows.
typedef struct poolpack_fill_config_t {
  const char* name;
  void (*kernel)(size_t rows, size_t bytes, void* output, size_t output_stride, uint32_t pattern);
  size_t row_tile;
  size_t byte_tile;
} poolpack_fill_config_t;
POOLPACK_API const poolpack_fill_config_t* poolpack_fill_config(const char* backend);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif
