// One call of an operator, which calls.c makes through the C API and twins.cpp through the C++ API.
#pragma once

#include <poolpack/poolpack.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
enum operator_id {
  MAX_POOL, MIN_POOL, AVERAGE_POOL, L2_POOL, ARG_MAX_POOL, ARG_MIN_POOL,
  SUM_POOL, VARIANCE_POOL, STD_POOL, QUANTILE_POOL, MEDIAN_POOL, MODE_POOL,
  OPENING, CLOSING,
  MAX_UNPOOL,
  ADAPTIVE_MAX_POOL, ADAPTIVE_MIN_POOL, ADAPTIVE_AVERAGE_POOL,
  REDUCE_MAX, REDUCE_MIN, REDUCE_MEAN,
  REDUCE_SUM, REDUCE_VARIANCE, REDUCE_STD, REDUCE_QUANTILE, REDUCE_MEDIAN,
  ARGMAX, ARGMIN,
  TOP_K,
  SOFTMAX, LOG_SOFTMAX,
  TOP_P,
  ENVELOPE, ARG_ENVELOPE, ENVELOPE_STATISTICS,
  FIND_PEAKS, LABEL_MAP, FILL, PAD,
  OPERATOR_COUNT
};
// clang-format on

struct call {
  enum operator_id id;
  /// Which of the operator's sets of options. Between them they set every member.
  int variant;
  /// Shaped [2, 6, 7, 3].
  poolpack_tensor input;
  /// The input's shape, for `max_unpool`. Each is below 4.
  poolpack_tensor indices;
  /// Memory for the outputs.
  void* buffers[7];

  // The results.
  poolpack_list shape;
  poolpack_peaks* peaks;
  poolpack_nucleus* nucleus;
};

poolpack_status call_in_c(struct call* call);

/// Makes every call in both languages, and checks that they come out the same.
void compare_with_cpp(void);

/// Counts a failure, and prints it.
void fail(const char* file, int line, const char* what);
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

void check_microkernels(void);

#ifdef __cplusplus
}
#endif
