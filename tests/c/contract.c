// What only the C API has: its own errors, options that can grow, the context and the messages.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"

static int failures = 0;

void fail(const char* file, int line, const char* what) {
  printf("%s:%d: %s\n  last error: %s\n", file, line, what, poolpack_error_message());
  ++failures;
}

static bool says(const char* text) { return strstr(poolpack_error_message(), text) != NULL; }

#define REFUSES(call, status, text) CHECK((call) == POOLPACK_INVALID_##status && says(text))

static float row[] = {3, 9, 4, 1};
static float result;
static const int64_t row_size = 4;
static const poolpack_tensor input = {
    row, {POOLPACK_CPU, 0}, 1, {POOLPACK_FLOAT, 32, 1}, &row_size, NULL, 0};
static const poolpack_tensor output = {
    &result, {POOLPACK_CPU, 0}, 0, {POOLPACK_FLOAT, 32, 1}, NULL, NULL, 0};

static void check_library(void) {
  CHECK(strcmp(poolpack_error_message(), "") == 0);
  CHECK(strcmp(poolpack_version(), POOLPACK_VERSION) == 0);
  size_t count = 0;
  while (poolpack_backend_name(count) != NULL) ++count;
  CHECK(count > 0 && strcmp(poolpack_backend_name(count - 1), "scalar") == 0);
  CHECK(poolpack_backend_name(SIZE_MAX) == NULL);
  const char* requested = getenv("POOLPACK_BACKEND");
  CHECK(strcmp(poolpack_default_backend(), requested ? requested : poolpack_backend_name(0)) == 0);
}

/// The input with one member changed must be refused.
#define REFUSES_INPUT(change, status, text)                         \
  do {                                                              \
    poolpack_tensor bad = input;                                    \
    bad.change;                                                     \
    REFUSES(poolpack_reduce_max(&bad, NULL, &output, NULL), status, \
            "reduce_max: the input " text);                         \
  } while (0)

static void check_bad_tensors(void) {
  CHECK(poolpack_reduce_max(&input, NULL, &output, NULL) == POOLPACK_OK && result == 9);
  REFUSES_INPUT(device.device_type = 2, VALUE, "has the device_type 2");
  REFUSES_INPUT(device.device_type = 0, VALUE, "has the device_type 0");
  REFUSES_INPUT(dtype.code = 4, TYPE, "has a dtype of code 4, 32 bits");
  REFUSES_INPUT(dtype.bits = 8, TYPE, "has a dtype of code 2, 8 bits");
  REFUSES_INPUT(dtype.lanes = 4, TYPE, "has a dtype of code 2, 32 bits and 4 lanes");
  REFUSES_INPUT(ndim = -1, VALUE, "must have from 0 to 8 axes, got -1");
  REFUSES_INPUT(ndim = 9, VALUE, "must have from 0 to 8 axes, got 9");
  REFUSES_INPUT(shape = NULL, VALUE, "has 1 axes, but its shape is null");
  REFUSES_INPUT(data = NULL, VALUE, "has 4 elements, but its data is null");
  REFUSES_INPUT(byte_offset = 1, VALUE, "has data that is not aligned");
  REFUSES_INPUT(byte_offset = UINT64_MAX, VALUE, "has a byte_offset past");

  REFUSES(poolpack_reduce_max(NULL, NULL, NULL, NULL), TYPE, "the input must not be null");
  REFUSES(poolpack_reduce_max(&input, NULL, NULL, NULL), TYPE, "the output must not be null");
  REFUSES(poolpack_reduce_shape(&input, NULL, NULL), TYPE, "the shape must not be null");

  // A shape function needs no more than the shape.
  poolpack_list shape = {-1, {0}};
  CHECK(poolpack_softmax_shape(&(poolpack_tensor){.ndim = 1, .shape = &row_size}, NULL, &shape) ==
        POOLPACK_OK);
  CHECK(shape.count == 1 && shape.values[0] == 4);
}

static void check_host_memory(void) {
  const int32_t devices[] = {POOLPACK_CUDA_HOST, POOLPACK_ROCM_HOST, POOLPACK_CUDA_MANAGED};
  for (size_t i = 0; i < 3; ++i) {
    poolpack_tensor from = input;
    poolpack_tensor to = output;
    from.device.device_type = to.device.device_type = devices[i];
    result = 0;
    CHECK(poolpack_reduce_max(&from, NULL, &to, NULL) == POOLPACK_OK && result == 9);
  }
}

static void check_bools_are_not_written(void) {
  uint8_t flag = 0;
  const poolpack_tensor truth = {&flag, input.device, 0, {POOLPACK_BOOL, 8, 1}, NULL, NULL, 0};
  REFUSES(poolpack_arg_min(&input, NULL, &truth, NULL), TYPE, "arg_min: the indices is a bool");
  poolpack_fill_options three;
  poolpack_fill_options_init(&three, sizeof three);
  three.value = 3;
  REFUSES(poolpack_fill(&truth, &three, NULL), TYPE, "fill: the tensor is a bool");
  REFUSES(poolpack_pad(&input, NULL, &truth, NULL), TYPE, "pad: the output is a bool");
  REFUSES(poolpack_label_map(&input, NULL, &truth, NULL), TYPE, "the labels is a bool");
  REFUSES(poolpack_top_k(&input, NULL, &truth, &output, NULL), TYPE, "the values is a bool");
  REFUSES(poolpack_envelope(&input, NULL, &output, &truth, NULL), TYPE, "max is a bool");
  CHECK(flag == 0);
}

static void check_alpha(void) {
  uint8_t red_beside_nothing[] = {255, 0, 0, 255, 0, 0, 0, 0};
  uint8_t pixel[4];
  const int64_t shapes[2][2] = {{2, 4}, {1, 4}};
  const poolpack_dtype bytes = {POOLPACK_UINT, 8, 1};
  const poolpack_tensor from = {red_beside_nothing, input.device, 2, bytes, shapes[0], NULL, 0};
  const poolpack_tensor to = {pixel, input.device, 2, bytes, shapes[1], NULL, 0};

  poolpack_pool_options pool;
  poolpack_pool_options_init(&pool, sizeof pool);
  pool.window = pool.strides = (poolpack_list){1, {2}};
  pool.layout = POOLPACK_LAYOUT_NHWC;
  pool.alpha = true;
  CHECK(poolpack_average_pool(&from, &pool, &to, NULL) == POOLPACK_OK && pixel[0] == 255);
  // As from a program whose header had no such member.
  pool.struct_size = offsetof(poolpack_pool_options, alpha);
  CHECK(poolpack_average_pool(&from, &pool, &to, NULL) == POOLPACK_OK && pixel[0] == 128);

  poolpack_adaptive_pool_options adaptive;
  poolpack_adaptive_pool_options_init(&adaptive, sizeof adaptive);
  adaptive.output_size = (poolpack_list){1, {1}};
  adaptive.layout = POOLPACK_LAYOUT_NHWC;
  adaptive.alpha = true;
  CHECK(poolpack_adaptive_average_pool(&from, &adaptive, &to, NULL) == POOLPACK_OK);
  CHECK(pixel[0] == 255 && pixel[3] == 128);
}

static void check_peaks(void) {
  REFUSES(poolpack_find_peaks(&input, NULL, NULL, NULL), TYPE, "the peaks must not be null");
  poolpack_peaks* peaks = &(poolpack_peaks){input, input};
  CHECK(poolpack_find_peaks(NULL, NULL, &peaks, NULL) == POOLPACK_INVALID_TYPE && peaks == NULL);
  poolpack_peaks_free(peaks);
  poolpack_peak_options window;
  poolpack_peak_options_init(&window, sizeof window);
  window.window = (poolpack_list){1, {3}};
  CHECK(poolpack_find_peaks(&input, &window, &peaks, NULL) == POOLPACK_OK &&
        peaks->values.shape[0] == 1 && *(const float*)peaks->values.data == 9);
  poolpack_peaks_free(peaks);
}

static void check_nucleus(void) {
  REFUSES(poolpack_top_p(&input, NULL, NULL, NULL), TYPE, "top_p: the nucleus must not be null");
  poolpack_nucleus* nucleus = &(poolpack_nucleus){input, input};
  CHECK(poolpack_top_p(NULL, NULL, &nucleus, NULL) == POOLPACK_INVALID_TYPE && nucleus == NULL);
  poolpack_nucleus_free(nucleus);
  CHECK(poolpack_top_p(&input, NULL, &nucleus, NULL) == POOLPACK_OK &&
        nucleus->indices.shape[0] == 4 && *(const int32_t*)nucleus->indices.data == 1);
  poolpack_nucleus_free(nucleus);
}

/// Good options, with `change` made to them, must be refused.
#define REFUSES_OPTIONS(change, text)                                \
  do {                                                               \
    poolpack_pool_options bad = good;                                \
    bad.change;                                                      \
    REFUSES(poolpack_pool_shape(&input, &bad, &shape), VALUE, text); \
  } while (0)

static void check_bad_options(void) {
  poolpack_list shape;
  poolpack_pool_options good;
  poolpack_pool_options_init(&good, sizeof good);
  good.window = good.strides = (poolpack_list){1, {2}};
  good.padding = (poolpack_padding){1, {{1, 1}}};
  CHECK(poolpack_pool_shape(&input, &good, &shape) == POOLPACK_OK && shape.values[0] == 3);

  REFUSES_OPTIONS(struct_size = 0, "the options must come from the struct's _init function");
  REFUSES_OPTIONS(struct_size = sizeof(void*), "_init function");
  REFUSES_OPTIONS(window.count = 9, "window must have from 0 to 8 axes");
  REFUSES_OPTIONS(padding.count = -1, "padding must have from 0 to 8 axes");
  REFUSES_OPTIONS(layout = 257, "layout must be one of its constants, from 0 to 2, got 257");
  REFUSES_OPTIONS(indexing = -1, "indexing must be");
  REFUSES_OPTIONS(border = 5, "border must be");
  REFUSES_OPTIONS(method = 3, "method must be");
  REFUSES_OPTIONS(padding_rule = 4, "padding_rule must be");
  REFUSES_OPTIONS(padding_rule = POOLPACK_PADDING_SAME, "either padding or");
  good.ellipse = true;
  REFUSES_OPTIONS(footprint = &input, "either a footprint or ellipse");

  poolpack_fill_options fill;
  poolpack_fill_options_init(&fill, sizeof fill);
  fill.colour_count = 4;
  REFUSES(poolpack_fill(&input, &fill, NULL), VALUE, "colour needs both a pointer and a count");
  fill.colour_count = 0;
  fill.colour = &fill.value;
  REFUSES(poolpack_fill(&input, &fill, NULL), VALUE, "colour needs both a pointer and a count");
  poolpack_fill_options_init(NULL, sizeof fill);
}

/// Programs whose header had fewer members, or more.
static void check_other_releases(void) {
  const size_t older_size = offsetof(poolpack_top_k_options, axis);
  void* older = malloc(older_size);
  poolpack_top_k_options_init(older, older_size);
  memcpy((char*)older + offsetof(poolpack_top_k_options, k), &(int64_t){2}, sizeof(int64_t));
  poolpack_list shape;
  CHECK(poolpack_top_k_shape(&(poolpack_tensor){.ndim = 2, .shape = (const int64_t[]){5, 6}}, older,
                             &shape) == POOLPACK_OK);
  CHECK(shape.values[0] == 5 && shape.values[1] == 2);
  free(older);

  // A member that is left off is unset, not 0.
  const poolpack_reduce_options reduce = {.struct_size = offsetof(poolpack_reduce_options, ddof)};
  CHECK(poolpack_reduce_max(&input, &reduce, &output, NULL) == POOLPACK_OK);
  const poolpack_pool_options pool = {.struct_size = offsetof(poolpack_pool_options, min_count),
                                      .window = {1, {2}},
                                      .strides = {1, {2}}};
  CHECK(poolpack_pool_shape(&input, &pool, &shape) == POOLPACK_OK);

  struct {
    poolpack_top_k_options known;
    int64_t unknown;
  } newer;
  poolpack_top_k_options_init(&newer.known, sizeof newer);
  REFUSES(poolpack_top_k_shape(&input, &newer.known, &shape), VALUE, "no newer than this library");
}

static void backwards_for(void* user_data, size_t count, poolpack_task task, void* argument) {
  *(size_t*)user_data += count;
  while (count > 0) task(argument, --count);
}

static void check_context(void) {
  const int64_t shape[] = {64, 65536};
  uint8_t* bytes = calloc(64, 65536);
  bytes[63 * 65536 + 42] = 7;
  uint8_t maxima[64] = {0};
  const poolpack_tensor many = {bytes, {POOLPACK_CPU, 0}, 2, {POOLPACK_UINT, 8, 1}, shape, NULL, 0};
  const poolpack_tensor few = {maxima, many.device, 1, many.dtype, shape, NULL, 0};
  poolpack_reduce_options rows;
  poolpack_reduce_options_init(&rows, sizeof rows);
  rows.axes = (poolpack_list){1, {1}};

  poolpack_context context = {0};
  REFUSES(poolpack_reduce_max(&many, &rows, &few, &context), VALUE, "the context must come from");
  size_t tasks = 0;
  poolpack_context_init(&context, sizeof context);
  context.parallel_for = backwards_for;
  context.user_data = &tasks;
  REFUSES(poolpack_reduce_max(&many, &rows, &few, &context), VALUE, "concurrency of at least 1");
  context.concurrency = 4;
  CHECK(poolpack_reduce_max(&many, &rows, &few, &context) == POOLPACK_OK);
  CHECK(maxima[63] == 7 && tasks > 1);
  free(bytes);

  for (size_t i = 0; (context.backend = poolpack_backend_name(i)) != NULL; ++i) {
    result = 0;
    CHECK(poolpack_reduce_max(&input, NULL, &output, &context) == POOLPACK_OK && result == 9);
  }
  context.backend = "abacus";
  REFUSES(poolpack_reduce_max(&input, NULL, &output, &context), VALUE,
          "reduce_max: this processor has no backend \"abacus\"");
}

/// Returns its argument if every message that it read was its own.
static void* fail_repeatedly(void* name) {
  bool own = *poolpack_error_message() == '\0' && poolpack_fill_config(NULL) != NULL;
  for (int i = 0; i < 200; ++i) own = own && poolpack_fill_config(name) == NULL && says(name);
  return own ? name : NULL;
}

static void check_threads(void) {
  char names[][8] = {"abacus", "slide", "quipu"};
  pthread_t threads[3];
  CHECK(poolpack_fill(NULL, NULL, NULL) != POOLPACK_OK);
  for (int i = 0; i < 3; ++i)
    CHECK(pthread_create(&threads[i], NULL, fail_repeatedly, names[i]) == 0);
  for (int i = 0; i < 3; ++i) {
    void* returned = NULL;
    CHECK(pthread_join(threads[i], &returned) == 0 && returned == names[i]);
  }
  CHECK(says("fill: the tensor must not be null"));
}

int main(void) {
  check_library();
  check_threads();
  check_bad_tensors();
  check_host_memory();
  check_bools_are_not_written();
  check_alpha();
  check_peaks();
  check_nucleus();
  check_bad_options();
  check_other_releases();
  check_context();
  check_microkernels();
  compare_with_cpp();
  printf("The C API: %d failures\n", failures);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
