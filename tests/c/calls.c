// Every operator and every option, as a C program writes them. twins.cpp has the same in C++.
#include "calls.h"

#include <stddef.h>

#define TRY(expression)                          \
  do {                                           \
    const poolpack_status status = (expression); \
    if (status != POOLPACK_OK) return status;    \
  } while (0)

static const poolpack_dtype int32 = {POOLPACK_INT, 32, 1};
static const poolpack_dtype float32 = {POOLPACK_FLOAT, 32, 1};
static const poolpack_dtype float64 = {POOLPACK_FLOAT, 64, 1};
static const double no_data = 7;
static const double quarter = 0.25;
static const bool taps[] = {1, 0, 1, 0, 1, 1, 0, 0, 1};
static const int64_t square[] = {3, 3};
static const poolpack_tensor footprint = {
    (void*)taps, {POOLPACK_CPU, 0}, 2, {POOLPACK_BOOL, 8, 1}, square, NULL, 0};
static const double colour[] = {1, 2, 3};

static poolpack_tensor tensor(const void* data, poolpack_dtype dtype, int32_t ndim,
                              const int64_t* shape) {
  return (poolpack_tensor){(void*)data, {POOLPACK_CPU, 0}, ndim, dtype, shape, NULL, 0};
}

static poolpack_tensor output(const struct call* call, int buffer, poolpack_dtype dtype) {
  if (dtype.code == POOLPACK_BOOL) dtype.code = POOLPACK_UINT;
  return tensor(call->buffers[buffer], dtype, call->shape.count, call->shape.values);
}

static poolpack_status pool(struct call* call) {
  static const double bounds[] = {4, 9};
  poolpack_pool_options o;
  poolpack_pool_options_init(&o, sizeof o);
  o.window = (poolpack_list){2, {3, 3}};
  o.strides = (poolpack_list){1, {2}};
  o.layout = POOLPACK_LAYOUT_NHWC;
  switch (call->variant) {
    case 0:
      o.padding = (poolpack_padding){1, {{1, 0}}};
      o.ceil_mode = true;
      break;
    case 1:
      o.window = (poolpack_list){2, {3, 2}};
      o.strides = (poolpack_list){2, {1, 2}};
      o.dilations = (poolpack_list){2, {2, 1}};
      o.padding = (poolpack_padding){2, {{1, 2}, {0, 1}}};
      o.layout = POOLPACK_LAYOUT_NCHW;
      o.indexing = POOLPACK_INDEXING_FLAT;
      o.count_padding = true;
      break;
    case 2:
      o.padding_rule = POOLPACK_PADDING_SAME_LOWER;
      o.clamp = bounds;
      break;
    case 3:
      o.padding_rule = POOLPACK_PADDING_SAME;
      o.indexing = POOLPACK_INDEXING_WINDOW;
      o.ignore = &no_data;
      break;
    case 4:
      o.footprint = &footprint;
      break;
    case 5:
      o.ellipse = true;
      break;
    case 6:
      o.padding_rule = POOLPACK_PADDING_CAUSAL;
      o.min_count = 4;
      o.ignore = &no_data;
      break;
    case 7:
      o.padding_rule = POOLPACK_PADDING_SAME;
      o.border = POOLPACK_BORDER_MIRROR;
      o.ddof = 1;
      break;
    case 8:
      o.q = &quarter;
      o.method = POOLPACK_METHOD_LOWER;
      break;
    default:
      o.padding_rule = POOLPACK_PADDING_CAUSAL;
      o.border = POOLPACK_BORDER_WRAP;
      o.method = POOLPACK_METHOD_HIGHER;
  }
  const poolpack_tensor* input = &call->input;
  TRY(poolpack_pool_shape(input, &o, &call->shape));
  const poolpack_tensor values = output(call, 0, input->dtype);
  const poolpack_tensor indices = output(call, 1, int32);
  const poolpack_tensor wide = output(call, 0, float64);
  if (call->id == SUM_POOL) return poolpack_sum_pool(input, &o, &wide, NULL);
  if (call->id == VARIANCE_POOL) return poolpack_variance_pool(input, &o, &wide, NULL);
  if (call->id == STD_POOL) return poolpack_std_pool(input, &o, &wide, NULL);
  if (call->id == QUANTILE_POOL) return poolpack_quantile_pool(input, &o, &values, NULL);
  if (call->id == MEDIAN_POOL) return poolpack_median_pool(input, &o, &values, NULL);
  if (call->id == MODE_POOL) return poolpack_mode_pool(input, &o, &values, NULL);
  if (call->id == MAX_POOL) return poolpack_max_pool(input, &o, &values, NULL);
  if (call->id == MIN_POOL) return poolpack_min_pool(input, &o, &values, NULL);
  if (call->id == AVERAGE_POOL) return poolpack_average_pool(input, &o, &values, NULL);
  if (call->id == L2_POOL) return poolpack_l2_pool(input, &o, &values, NULL);
  if (call->id == ARG_MAX_POOL) return poolpack_arg_max_pool(input, &o, &values, &indices, NULL);
  return poolpack_arg_min_pool(input, &o, &values, &indices, NULL);
}

static poolpack_status morphology(struct call* call) {
  poolpack_morphology_options o;
  poolpack_morphology_options_init(&o, sizeof o);
  o.window = (poolpack_list){2, {3, 3}};
  o.layout = call->variant == 0 ? POOLPACK_LAYOUT_NHWC : POOLPACK_LAYOUT_NCHW;
  if (call->variant == 0) {
    o.dilations = (poolpack_list){1, {2}};
    o.ellipse = true;
  } else {
    o.footprint = &footprint;
    o.ignore = &no_data;
  }
  TRY(poolpack_morphology_shape(&call->input, &o, &call->shape));
  const poolpack_tensor result = output(call, 0, call->input.dtype);
  if (call->id == OPENING) return poolpack_opening(&call->input, &o, &result, NULL);
  return poolpack_closing(&call->input, &o, &result, NULL);
}

static poolpack_status unpool(struct call* call) {
  poolpack_pool_options pooling;
  poolpack_pool_options_init(&pooling, sizeof pooling);
  pooling.layout = POOLPACK_LAYOUT_NHWC;
  poolpack_unpool_options o;
  poolpack_unpool_options_init(&o, sizeof o);
  o.output_size = (poolpack_list){2, {12, 14}};
  o.pool = &pooling;
  if (call->variant == 1) {
    pooling.window = pooling.strides = (poolpack_list){2, {2, 2}};
    pooling.indexing = POOLPACK_INDEXING_WINDOW;
    o.fill = 5;
  }
  TRY(poolpack_max_unpool_shape(&call->input, &o, &call->shape));
  const poolpack_tensor result = output(call, 0, call->input.dtype);
  return poolpack_max_unpool(&call->input, &call->indices, &o, &result, NULL);
}

static poolpack_status adaptive_pool(struct call* call) {
  poolpack_adaptive_pool_options o;
  poolpack_adaptive_pool_options_init(&o, sizeof o);
  o.output_size = (poolpack_list){2, {4, 3}};
  o.layout = call->variant == 0 ? POOLPACK_LAYOUT_NHWC : POOLPACK_LAYOUT_NCHW;
  if (call->variant == 1) o.ignore = &no_data;
  const poolpack_tensor* input = &call->input;
  TRY(poolpack_adaptive_pool_shape(input, &o, &call->shape));
  const poolpack_tensor result = output(call, 0, input->dtype);
  if (call->id == ADAPTIVE_MAX_POOL) return poolpack_adaptive_max_pool(input, &o, &result, NULL);
  if (call->id == ADAPTIVE_MIN_POOL) return poolpack_adaptive_min_pool(input, &o, &result, NULL);
  return poolpack_adaptive_average_pool(input, &o, &result, NULL);
}

static poolpack_status reduce(struct call* call) {
  static const uint64_t kept[] = {1, 0, 0, 1, 0, 1, 0, 0, UINT64_MAX, 0, 0, 0};
  const poolpack_tensor mask =
      tensor(kept, (poolpack_dtype){POOLPACK_UINT, 64, 1}, 2, (const int64_t[]){2, 6});
  poolpack_reduce_options o;
  poolpack_reduce_options_init(&o, sizeof o);
  if (call->variant == 1) {
    o.axes = (poolpack_list){1, {1}};
    o.mask = &mask;
    o.keep_dims = true;
  } else if (call->variant == 2) {
    o.axes = (poolpack_list){2, {0, -1}};
    o.ignore = &no_data;
  } else if (call->variant == 3) {
    o.ddof = 0;
  } else if (call->variant == 4) {
    o.axes = (poolpack_list){1, {2}};
    o.q = &quarter;
    o.method = POOLPACK_METHOD_HIGHER;
  }
  const poolpack_tensor* input = &call->input;
  TRY(poolpack_reduce_shape(input, &o, &call->shape));
  poolpack_tensor result = output(call, 0, input->dtype);
  if (call->id == REDUCE_MAX) return poolpack_reduce_max(input, &o, &result, NULL);
  if (call->id == REDUCE_MIN) return poolpack_reduce_min(input, &o, &result, NULL);
  if (call->id == REDUCE_QUANTILE) return poolpack_reduce_quantile(input, &o, &result, NULL);
  if (call->id == REDUCE_MEDIAN) return poolpack_reduce_median(input, &o, &result, NULL);
  result.dtype = float64;
  if (call->id == REDUCE_SUM) return poolpack_reduce_sum(input, &o, &result, NULL);
  if (call->id == REDUCE_VARIANCE) return poolpack_reduce_variance(input, &o, &result, NULL);
  if (call->id == REDUCE_STD) return poolpack_reduce_std(input, &o, &result, NULL);
  return poolpack_reduce_mean(input, &o, &result, NULL);
}

static poolpack_status arg(struct call* call) {
  poolpack_arg_options o;
  poolpack_arg_options_init(&o, sizeof o);
  if (call->variant > 0) o.axis = -call->variant;
  if (call->variant == 1) o.keep_dims = true;
  if (call->variant == 2) o.ignore = &no_data;
  TRY(poolpack_arg_shape(&call->input, &o, &call->shape));
  const poolpack_tensor indices = output(call, 0, int32);
  if (call->id == ARGMAX) return poolpack_arg_max(&call->input, &o, &indices, NULL);
  return poolpack_arg_min(&call->input, &o, &indices, NULL);
}

static poolpack_status top_k(struct call* call) {
  poolpack_top_k_options o;
  poolpack_top_k_options_init(&o, sizeof o);
  if (call->variant == 1) {
    o.k = 4;
    o.axis = 1;
    o.largest = false;
    o.ignore = &no_data;
  }
  TRY(poolpack_top_k_shape(&call->input, &o, &call->shape));
  const poolpack_tensor values = output(call, 0, call->input.dtype);
  const poolpack_tensor indices = output(call, 1, int32);
  return poolpack_top_k(&call->input, &o, &values, &indices, NULL);
}

static poolpack_status softmax(struct call* call) {
  poolpack_softmax_options o;
  poolpack_softmax_options_init(&o, sizeof o);
  o.axis = 2;
  o.temperature = 0.5;
  const poolpack_softmax_options* chosen = call->variant == 0 ? NULL : &o;
  TRY(poolpack_softmax_shape(&call->input, chosen, &call->shape));
  const poolpack_tensor result = output(call, 0, call->input.dtype);
  if (call->id == SOFTMAX) return poolpack_softmax(&call->input, chosen, &result, NULL);
  return poolpack_log_softmax(&call->input, chosen, &result, NULL);
}

static poolpack_status top_p(struct call* call) {
  poolpack_top_p_options o;
  poolpack_top_p_options_init(&o, sizeof o);
  if (call->variant == 1) {
    o.p = 0.8;
    o.k = 5;
    o.temperature = 3;
    o.ignore = &no_data;
  }
  // The input's first row along its third axis.
  poolpack_tensor row = call->input;
  row.shape = (const int64_t[]){1, 1, 7, 1};
  return poolpack_top_p(&row, &o, &call->nucleus, NULL);
}

static poolpack_status envelope(struct call* call) {
  static const int64_t edges[] = {1, 3, 3, 7};
  poolpack_envelope_options o;
  poolpack_envelope_options_init(&o, sizeof o);
  if (call->variant == 0) {
    o.buckets = 2;
  } else if (call->variant == 1) {
    o.bucket_size = 4;
    o.axis = 1;
    o.ignore = &no_data;
  } else {
    o.edges = edges;
    o.edge_count = 4;
    o.axis = 2;
  }
  const poolpack_tensor* input = &call->input;
  TRY(poolpack_envelope_shape(input, &o, &call->shape));
  const poolpack_tensor min = output(call, 0, input->dtype);
  const poolpack_tensor max = output(call, 1, input->dtype);
  if (call->id == ENVELOPE) return poolpack_envelope(input, &o, &min, &max, NULL);
  const poolpack_tensor min_indices = output(call, 2, int32);
  const poolpack_tensor max_indices = output(call, 3, int32);
  if (call->id == ARG_ENVELOPE)
    return poolpack_arg_envelope(input, &o, &min, &max, &min_indices, &max_indices, NULL);
  const poolpack_tensor mean =
      output(call, 4, input->dtype.code == POOLPACK_INT ? float64 : float32);
  const poolpack_tensor rms = output(call, 5, mean.dtype);
  const poolpack_tensor count = output(call, 6, int32);
  if (call->variant == 0)
    return poolpack_envelope_statistics(input, &o, &min, &max, NULL, NULL, NULL, &rms, NULL, NULL);
  return poolpack_envelope_statistics(input, &o, &min, &max, &min_indices, &max_indices, &mean,
                                      &rms, &count, NULL);
}

static poolpack_status find_peaks(struct call* call) {
  poolpack_peak_options o;
  poolpack_peak_options_init(&o, sizeof o);
  o.window = (poolpack_list){2, {3, 5}};
  o.layout = POOLPACK_LAYOUT_NHWC;
  if (call->variant == 1) {
    o.limit = 5;
  } else if (call->variant == 2) {
    o.threshold = 3;
    o.plateaus = POOLPACK_PLATEAUS_FIRST;
    o.largest = false;
  } else if (call->variant == 3) {
    o.ignore = &no_data;
  }
  return poolpack_find_peaks(&call->input, &o, &call->peaks, NULL);
}

static poolpack_status label_map(struct call* call) {
  static const int64_t labels[] = {10, 20, 0xFF0000FF};
  poolpack_label_map_options o;
  poolpack_label_map_options_init(&o, sizeof o);
  o.size = (poolpack_list){2, {9, 11}};
  o.layout = POOLPACK_LAYOUT_NHWC;
  if (call->variant == 1) {
    o.align_corners = true;
    o.labels = labels;
    o.label_count = 3;
    o.threshold = &no_data;
    o.background = 99;
  }
  TRY(poolpack_label_map_shape(&call->input, &o, &call->shape));
  const poolpack_tensor result = output(call, 0, int32);
  return poolpack_label_map(&call->input, &o, &result, NULL);
}

static poolpack_status fill(struct call* call) {
  poolpack_fill_options o;
  poolpack_fill_options_init(&o, sizeof o);
  if (call->variant == 0) {
    o.value = 9;
  } else {
    o.start = (poolpack_list){4, {1, 2, 3, 1}};
    o.size = (poolpack_list){4, {1, 3, 2, 2}};
    o.colour = colour;
    o.colour_count = 3;
  }
  return poolpack_fill(&call->input, &o, NULL);
}

static poolpack_status pad(struct call* call) {
  poolpack_pad_options o;
  poolpack_pad_options_init(&o, sizeof o);
  o.padding = (poolpack_padding){4, {{0, 0}, {1, 2}, {3, 0}, {0, 0}}};
  if (call->variant == 0) {
    o.value = 9;
  } else if (call->variant == 1) {
    o.colour = colour;
    o.colour_count = 3;
  } else {
    o.border = call->variant == 2 ? POOLPACK_BORDER_EDGE : POOLPACK_BORDER_SYMMETRIC;
  }
  TRY(poolpack_pad_shape(&call->input, &o, &call->shape));
  const poolpack_tensor result = output(call, 0, call->input.dtype);
  return poolpack_pad(&call->input, &o, &result, NULL);
}

poolpack_status call_in_c(struct call* call) {
  if (call->id <= MODE_POOL) return pool(call);
  if (call->id <= CLOSING) return morphology(call);
  if (call->id == MAX_UNPOOL) return unpool(call);
  if (call->id <= ADAPTIVE_AVERAGE_POOL) return adaptive_pool(call);
  if (call->id <= REDUCE_MEDIAN) return reduce(call);
  if (call->id <= ARGMIN) return arg(call);
  if (call->id == TOP_K) return top_k(call);
  if (call->id <= LOG_SOFTMAX) return softmax(call);
  if (call->id == TOP_P) return top_p(call);
  if (call->id <= ENVELOPE_STATISTICS) return envelope(call);
  if (call->id == FIND_PEAKS) return find_peaks(call);
  if (call->id == LABEL_MAP) return label_map(call);
  return call->id == FILL ? fill(call) : pad(call);
}
