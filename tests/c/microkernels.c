// Each microkernel once from C, with answers worked out from the rules. The suite has the sweep.
#include <string.h>

#include "calls.h"

static bool same_bits(const void* a, const void* b, size_t size) { return memcmp(a, b, size) == 0; }

#define SAME(actual, type, ...) \
  CHECK(same_bits(actual, (const type[]){__VA_ARGS__}, sizeof(actual)))

/// Two pixels of two taps, whose lists overlap. One element is left free after each pixel.
static void check_pools(const char* backend) {
  const size_t back_eight = 0 - 8 * sizeof(void*);

  const float floats[] = {0, 1, -5, 9, -2, 3, 4};
  const float* float_taps[] = {floats, floats + 2, floats + 4};
  float maxima[] = {7, 7, 7, 7, 7};
  poolpack_f32_maxpool_config(backend)->kernel(2, 2, 2, float_taps, sizeof(float), maxima,
                                               back_eight, sizeof(float),
                                               &(poolpack_f32_minmax){0, 6});
  SAME(maxima, float, 6, 0, 7, 6, 4);

  uint32_t index[4];
  poolpack_f32_argmaxpool_config(backend)->kernel(2, 2, 2, float_taps, sizeof(float), maxima, index,
                                                  sizeof(void*), sizeof(float));
  SAME(maxima, float, 9, -2, 7, 9, 4);
  SAME(index, uint32_t, 1, 1, 0, 1);

  const uint8_t bytes[] = {0, 1, 5, 200, 2, 3, 40};
  const uint8_t* byte_taps[] = {bytes, bytes + 2, bytes + 4};
  uint8_t byte_maxima[] = {7, 7, 7, 7, 7};
  poolpack_u8_maxpool_config(backend)->kernel(2, 2, 2, byte_taps, 1, byte_maxima, back_eight, 1,
                                              &(poolpack_u8_minmax){10, 100});
  SAME(byte_maxima, uint8_t, 100, 10, 7, 100, 40);
}

/// Taps 0 and 2 lead to the same pixel.
static void check_unpool(const char* backend) {
  uint32_t pixels[6];
  uint32_t* outputs[] = {pixels, pixels + 3, pixels};
  poolpack_x32_unpool_config(backend)->kernel(3, 3, 9, (const uint32_t[]){4, 5, 6},
                                              (const uint32_t[]){0, 1, 2}, outputs);
  SAME(pixels, uint32_t, 4, 9, 6, 9, 5, 9);
}

/// Each run is followed by a greater element, which a size in elements would reach.
static void check_rmax(const char* backend) {
  float single = 0;
  poolpack_f32_rmax_config(backend)->kernel(12, (const float[]){1, 2, 3, 9}, &single);
  CHECK(single == 3);
  uint16_t half = 0;
  poolpack_f16_rmax_config(backend)->kernel(4, (const uint16_t[]){0xC400, 0x3C00, 0x4400}, &half);
  CHECK(half == 0x3C00);
  uint8_t byte = 0;
  poolpack_u8_rmax_config(backend)->kernel(2, (const uint8_t[]){1, 200, 255}, &byte);
  CHECK(byte == 200);
}

static void check_fill(const char* backend) {
  uint8_t rows[12] = {0};
  poolpack_fill_config(backend)->kernel(2, 5, rows, 6, 0x04030201);
  SAME(rows, uint8_t, 1, 2, 3, 4, 1, 0, 1, 2, 3, 4, 1, 0);
  CHECK(poolpack_fill_config(backend)->row_tile == 1);
}

void check_microkernels(void) {
  const char* backend = NULL;
  for (size_t i = 0; (backend = poolpack_backend_name(i)) != NULL; ++i) {
    check_pools(backend);
    check_unpool(backend);
    check_rmax(backend);
    check_fill(backend);
    const poolpack_f32_maxpool_config_t* maxpool = poolpack_f32_maxpool_config(backend);
    CHECK(strstr(maxpool->name, backend) != NULL);
    CHECK(maxpool->first_pass_taps == 9 && maxpool->later_pass_taps == 8);
    const poolpack_f32_argmaxpool_config_t* argmaxpool = poolpack_f32_argmaxpool_config(backend);
    CHECK(argmaxpool->first_pass_taps == UINT32_MAX && argmaxpool->later_pass_taps == 0);
  }
  CHECK(poolpack_u8_rmax_config(NULL) == poolpack_u8_rmax_config(poolpack_default_backend()));
  CHECK(poolpack_u8_rmax_config("abacus") == NULL && strstr(poolpack_error_message(), "abacus"));
  CHECK(poolpack_u8_rmax_config("") == NULL);
}
