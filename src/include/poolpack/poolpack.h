// poolpack's C API, in C99. docs/semantics.md defines the results.
//
// Any number of threads may call any function at once. Every pointer is borrowed for the call only.
#ifndef POOLPACK_POOLPACK_H
#define POOLPACK_POOLPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Only the library's own build gives this a meaning.
#ifndef POOLPACK_API
#define POOLPACK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

// ---- The library ----

/// A failed call has leaked nothing, and has written nothing outside its outputs.
typedef enum poolpack_status {
  POOLPACK_OK = 0,
  /// An argument is missing or of the wrong kind, such as an element type that an operator lacks.
  POOLPACK_INVALID_TYPE = 1,
  /// An argument has a wrong value, or is past a limit.
  POOLPACK_INVALID_VALUE = 2,
  POOLPACK_OUT_OF_MEMORY = 3
} poolpack_status;

/// Why this thread's last failed call failed: "function: what was wrong, and what is needed". The
/// text lasts until the thread's next failure, and is empty before its first.
POOLPACK_API const char* poolpack_error_message(void);

/// "major.minor.patch".
POOLPACK_API const char* poolpack_version(void);

/// The backends that this processor can run, fastest first. Null past the last one.
POOLPACK_API const char* poolpack_backend_name(size_t index);

/// The fastest backend, or the one that the environment variable POOLPACK_BACKEND named at first
/// use. Null, with an error message, if that one cannot run.
POOLPACK_API const char* poolpack_default_backend(void);

// ---- Tensors ----

/// DLPack's numbers for the memory that the processor can read: its own, pinned and managed.
enum {
  POOLPACK_CPU = 1,
  POOLPACK_CUDA_HOST = 3,
  POOLPACK_ROCM_HOST = 11,
  POOLPACK_CUDA_MANAGED = 13
};
/// DLPack's numbers for the kinds of element.
enum { POOLPACK_INT = 0, POOLPACK_UINT = 1, POOLPACK_FLOAT = 2, POOLPACK_BOOL = 6 };

typedef struct poolpack_device {
  int32_t device_type;
  int32_t device_id;
} poolpack_device;

/// Floats of 16, 32 or 64 bits, and integers of 8, 16 or 32. A bool of 8 bits is read as `uint8`,
/// and never written. Integers of 64 bits are only for masks and, if signed, for indices. `lanes`
/// is 1.
typedef struct poolpack_dtype {
  uint8_t code;
  uint8_t bits;
  uint16_t lanes;
} poolpack_dtype;

/// Has the members and the layout of DLPack's `DLTensor`, so a pointer to one may be cast to this.
/// An output has the result's shape and type, overlaps no other argument, and names no element
/// twice.
typedef struct poolpack_tensor {
  void* data;
  poolpack_device device;
  /// At most POOLPACK_MAX_RANK. A result that is one number has 0.
  int32_t ndim;
  poolpack_dtype dtype;
  const int64_t* shape;
  /// In elements, and perhaps negative or 0. Null for row-major data.
  const int64_t* strides;
  /// From `data` to the first element, which is aligned for its type.
  uint64_t byte_offset;
} poolpack_tensor;

#define POOLPACK_MAX_RANK 8

/// A shape, or an option with an entry for each of some axes: `(poolpack_list){2, {3, 3}}`.
typedef struct poolpack_list {
  int32_t count;
  int64_t values[POOLPACK_MAX_RANK];
} poolpack_list;

/// The padding of some axes: `(poolpack_padding){2, {{1, 1}, {0, 2}}}`.
typedef struct poolpack_padding {
  int32_t count;
  struct {
    int64_t before;
    int64_t after;
  } values[POOLPACK_MAX_RANK];
} poolpack_padding;

// ---- Options and the context ----
//
// Each starts from its `_init` function, as in `poolpack_pool_options_init(&o, sizeof o)`, which
// sets the defaults: 0, false, null or an empty list, unless the member names another. The size
// lets a later release add members and still serve this program. Null in place of options or a
// context means the defaults.
//
// `ignore` points to NaN or a no-data value. Elements equal to it take no part, and where none is
// left the result is that value, or the index -1.
//
// Each `_shape` function gives the shape of its operators' outputs. Of `input` it reads only `ndim`
// and `shape`.

/// The default of an integer option that may be left out.
#define POOLPACK_UNSET INT64_MIN

/// Where the channel axis is, whatever the number of spatial axes. With n spatial axes a tensor has
/// n + 2 axes (batch and channels), n + 1 (channels only) or n; only the last needs no layout.
enum { POOLPACK_LAYOUT_UNSPECIFIED = 0, POOLPACK_LAYOUT_NHWC = 1, POOLPACK_LAYOUT_NCHW = 2 };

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

// ---- Pooling over one to three spatial axes ----

/// The two "same" rules give ceil(size / stride) outputs, and put an odd element of padding after
/// and before the input respectively.
enum { POOLPACK_PADDING_GIVEN = 0, POOLPACK_PADDING_SAME = 1, POOLPACK_PADDING_SAME_LOWER = 2 };

/// An index is a row-major position: among the spatial axes, as in PyTorch; in the whole input, as
/// in ONNX; or in the window, padded taps counted.
enum { POOLPACK_INDEXING_PLANE = 0, POOLPACK_INDEXING_FLAT = 1, POOLPACK_INDEXING_WINDOW = 2 };

/// In `strides`, `dilations` and `padding`, a single entry serves every spatial axis.
typedef struct poolpack_pool_options {
  size_t struct_size;
  /// Required: one size for each spatial axis.
  poolpack_list window;
  /// Required, except with a "same" padding rule, where empty means 1.
  poolpack_list strides;
  /// Empty means 1.
  poolpack_list dilations;
  /// Goes with POOLPACK_PADDING_GIVEN.
  poolpack_padding padding;
  int32_t padding_rule;
  int32_t layout;
  /// For `arg_max_pool`, `arg_min_pool` and `max_unpool`.
  int32_t indexing;
  /// Rounds the output size up, then drops a last window that would start past the input.
  bool ceil_mode;
  /// For `average_pool`: declared padding counts in the divisor. Ceil-mode overhang never does.
  bool count_padding;
  /// In place of a `footprint`: OpenCV's MORPH_ELLIPSE, for two odd sizes: each at least 3, or
  /// both 1.
  bool ellipse;
  /// For `max_pool` and `min_pool`: the taps that take part. It has an integer type, and the
  /// window's shape or one axis of as many entries.
  const poolpack_tensor* footprint;
  /// For `max_pool`, `min_pool` and `average_pool`: points to the lowest and the highest result.
  const double* clamp;
  /// Not for `l2_pool`.
  const double* ignore;
  /// For `average_pool`, on four channels of `uint8`, channels last, and without `ignore`: the last
  /// is straight alpha, by which the colours are weighted.
  bool alpha;
} poolpack_pool_options;
POOLPACK_API void poolpack_pool_options_init(poolpack_pool_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_pool_shape(const poolpack_tensor* input,
                                                 const poolpack_pool_options* options,
                                                 poolpack_list* shape);

/// Each window's maximum. NaN wins, -0 is below +0, and padding takes no part.
POOLPACK_API poolpack_status poolpack_max_pool(const poolpack_tensor* input,
                                               const poolpack_pool_options* options,
                                               const poolpack_tensor* output,
                                               const poolpack_context* context);
/// The same for the minimum.
POOLPACK_API poolpack_status poolpack_min_pool(const poolpack_tensor* input,
                                               const poolpack_pool_options* options,
                                               const poolpack_tensor* output,
                                               const poolpack_context* context);
/// Integer averages are exact, then rounded half away from zero.
POOLPACK_API poolpack_status poolpack_average_pool(const poolpack_tensor* input,
                                                   const poolpack_pool_options* options,
                                                   const poolpack_tensor* output,
                                                   const poolpack_context* context);
/// The square root of the sum of squares, for `float32` and `float16`.
POOLPACK_API poolpack_status poolpack_l2_pool(const poolpack_tensor* input,
                                              const poolpack_pool_options* options,
                                              const poolpack_tensor* output,
                                              const poolpack_context* context);
/// Each window's first greatest element, bit for bit, and its `int32` index.
POOLPACK_API poolpack_status poolpack_arg_max_pool(const poolpack_tensor* input,
                                                   const poolpack_pool_options* options,
                                                   const poolpack_tensor* values,
                                                   const poolpack_tensor* indices,
                                                   const poolpack_context* context);
/// The same for the first least element.
POOLPACK_API poolpack_status poolpack_arg_min_pool(const poolpack_tensor* input,
                                                   const poolpack_pool_options* options,
                                                   const poolpack_tensor* values,
                                                   const poolpack_tensor* indices,
                                                   const poolpack_context* context);

typedef struct poolpack_unpool_options {
  size_t struct_size;
  /// Required: the spatial size before pooling.
  poolpack_list output_size;
  /// Those given to `arg_max_pool`. Only `layout`, `indexing` and `ignore` matter, unless the
  /// indexing is by window. Given `ignore`, the index -1 is skipped.
  const poolpack_pool_options* pool;
  double fill;
} poolpack_unpool_options;
POOLPACK_API void poolpack_unpool_options_init(poolpack_unpool_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_max_unpool_shape(const poolpack_tensor* values,
                                                       const poolpack_unpool_options* options,
                                                       poolpack_list* shape);

/// Scatters values to where their `int32`, `uint32` or `int64` indices say. Where two indices meet,
/// the later one wins.
POOLPACK_API poolpack_status poolpack_max_unpool(const poolpack_tensor* values,
                                                 const poolpack_tensor* indices,
                                                 const poolpack_unpool_options* options,
                                                 const poolpack_tensor* output,
                                                 const poolpack_context* context);

typedef struct poolpack_adaptive_pool_options {
  size_t struct_size;
  /// Required: one size for each spatial axis.
  poolpack_list output_size;
  int32_t layout;
  const double* ignore;
  /// For `adaptive_average_pool`, as in `poolpack_pool_options`.
  bool alpha;
} poolpack_adaptive_pool_options;
POOLPACK_API void poolpack_adaptive_pool_options_init(poolpack_adaptive_pool_options* options,
                                                      size_t size);

POOLPACK_API poolpack_status
poolpack_adaptive_pool_shape(const poolpack_tensor* input,
                             const poolpack_adaptive_pool_options* options, poolpack_list* shape);

/// In these three, output i of m over n elements covers floor(i * n / m) up to
/// ceil((i + 1) * n / m).
POOLPACK_API poolpack_status poolpack_adaptive_max_pool(
    const poolpack_tensor* input, const poolpack_adaptive_pool_options* options,
    const poolpack_tensor* output, const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_adaptive_min_pool(
    const poolpack_tensor* input, const poolpack_adaptive_pool_options* options,
    const poolpack_tensor* output, const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_adaptive_average_pool(
    const poolpack_tensor* input, const poolpack_adaptive_pool_options* options,
    const poolpack_tensor* output, const poolpack_context* context);

// ---- Along an axis; a negative one counts from the end ----

typedef struct poolpack_reduce_options {
  size_t struct_size;
  /// Empty for all axes.
  poolpack_list axes;
  bool keep_dims;
  /// Goes with a single axis. It has an integer type, and the input's shape up to and including
  /// that axis, or one axis of as many entries. Elements whose entry is 0 are left out.
  const poolpack_tensor* mask;
  const double* ignore;
} poolpack_reduce_options;
POOLPACK_API void poolpack_reduce_options_init(poolpack_reduce_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_reduce_shape(const poolpack_tensor* input,
                                                   const poolpack_reduce_options* options,
                                                   poolpack_list* shape);

/// Of no elements: the type's lowest value, which for floats is -infinity.
POOLPACK_API poolpack_status poolpack_reduce_max(const poolpack_tensor* input,
                                                 const poolpack_reduce_options* options,
                                                 const poolpack_tensor* output,
                                                 const poolpack_context* context);
/// Of no elements: the type's highest value.
POOLPACK_API poolpack_status poolpack_reduce_min(const poolpack_tensor* input,
                                                 const poolpack_reduce_options* options,
                                                 const poolpack_tensor* output,
                                                 const poolpack_context* context);
/// The mean of integers is a `float64`. Of no elements: NaN.
POOLPACK_API poolpack_status poolpack_reduce_mean(const poolpack_tensor* input,
                                                  const poolpack_reduce_options* options,
                                                  const poolpack_tensor* output,
                                                  const poolpack_context* context);

typedef struct poolpack_arg_options {
  size_t struct_size;
  /// Default: POOLPACK_UNSET, for a flat index into the whole input.
  int64_t axis;
  bool keep_dims;
  /// With it, `uint8` indices have 255 for -1, and an axis of at most 255.
  const double* ignore;
} poolpack_arg_options;
POOLPACK_API void poolpack_arg_options_init(poolpack_arg_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_arg_shape(const poolpack_tensor* input,
                                                const poolpack_arg_options* options,
                                                poolpack_list* shape);

/// The index of the first greatest element; the first NaN wins, and the two zeros tie. `indices` is
/// `int32`, or `uint8` for an axis of at most 256.
POOLPACK_API poolpack_status poolpack_arg_max(const poolpack_tensor* input,
                                              const poolpack_arg_options* options,
                                              const poolpack_tensor* indices,
                                              const poolpack_context* context);
/// The same for the first least element.
POOLPACK_API poolpack_status poolpack_arg_min(const poolpack_tensor* input,
                                              const poolpack_arg_options* options,
                                              const poolpack_tensor* indices,
                                              const poolpack_context* context);

typedef struct poolpack_top_k_options {
  size_t struct_size;
  /// Default: 1.
  int64_t k;
  /// Default: -1.
  int64_t axis;
  /// Default: true.
  bool largest;
  /// Places without an element come last.
  const double* ignore;
} poolpack_top_k_options;
POOLPACK_API void poolpack_top_k_options_init(poolpack_top_k_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_top_k_shape(const poolpack_tensor* input,
                                                  const poolpack_top_k_options* options,
                                                  poolpack_list* shape);

/// Best first, and ties in order of position. NaN ranks above every number. `indices` is `int32`.
/// `values` has the input's type, or is `float32` for a `float16` input.
POOLPACK_API poolpack_status poolpack_top_k(const poolpack_tensor* input,
                                            const poolpack_top_k_options* options,
                                            const poolpack_tensor* values,
                                            const poolpack_tensor* indices,
                                            const poolpack_context* context);

typedef struct poolpack_softmax_options {
  size_t struct_size;
  /// Default: -1.
  int64_t axis;
  /// Default: 1. It divides the input first, and is from 1e-30 to 1e30.
  double temperature;
} poolpack_softmax_options;
POOLPACK_API void poolpack_softmax_options_init(poolpack_softmax_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_softmax_shape(const poolpack_tensor* input,
                                                    const poolpack_softmax_options* options,
                                                    poolpack_list* shape);

/// These two are for `float32` and `float16`. `output` has the input's type, or is `float32`. It
/// may be exactly the input.
POOLPACK_API poolpack_status poolpack_softmax(const poolpack_tensor* input,
                                              const poolpack_softmax_options* options,
                                              const poolpack_tensor* output,
                                              const poolpack_context* context);
POOLPACK_API poolpack_status poolpack_log_softmax(const poolpack_tensor* input,
                                                  const poolpack_softmax_options* options,
                                                  const poolpack_tensor* output,
                                                  const poolpack_context* context);

/// Takes exactly one of `buckets`, `bucket_size` and `edges`.
typedef struct poolpack_envelope_options {
  size_t struct_size;
  /// Default: POOLPACK_UNSET. Bucket i of m over n elements starts at floor(i * n / m), and ends
  /// where the next one starts. Where m is above n, each holds the one element at its start.
  int64_t buckets;
  /// Default: POOLPACK_UNSET. The last bucket may be short.
  int64_t bucket_size;
  /// Bucket i runs from `edges[i]` up to `edges[i + 1]`. Two or more, that never fall.
  const int64_t* edges;
  size_t edge_count;
  /// Default: -1.
  int64_t axis;
  const double* ignore;
} poolpack_envelope_options;
POOLPACK_API void poolpack_envelope_options_init(poolpack_envelope_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_envelope_shape(const poolpack_tensor* input,
                                                     const poolpack_envelope_options* options,
                                                     poolpack_list* shape);

/// Each bucket's minimum and maximum, in one pass over the input.
POOLPACK_API poolpack_status poolpack_envelope(const poolpack_tensor* input,
                                               const poolpack_envelope_options* options,
                                               const poolpack_tensor* min,
                                               const poolpack_tensor* max,
                                               const poolpack_context* context);
/// The same, and the `int32` positions along the axis of the first such elements: -1 if none.
POOLPACK_API poolpack_status poolpack_arg_envelope(
    const poolpack_tensor* input, const poolpack_envelope_options* options,
    const poolpack_tensor* min, const poolpack_tensor* max, const poolpack_tensor* min_indices,
    const poolpack_tensor* max_indices, const poolpack_context* context);

// ---- Fused ----

/// Every point of a plateau is a peak, as in CenterNet; or only one with no equal element before it
/// in its window.
enum { POOLPACK_PLATEAUS_ALL = 0, POOLPACK_PLATEAUS_FIRST = 1 };

typedef struct poolpack_peak_options {
  size_t struct_size;
  /// Required: one odd size for each spatial axis.
  poolpack_list window;
  int32_t layout;
  int32_t plateaus;
  /// Default: -infinity. It is compared with each element's exact value.
  double threshold;
  /// Default: POOLPACK_UNSET. The most peaks to give, over all batches and channels.
  int64_t limit;
  /// Default: true. False gives valleys below the threshold, lowest first; -infinity then means
  /// infinity.
  bool largest;
  const double* ignore;
} poolpack_peak_options;
POOLPACK_API void poolpack_peak_options_init(poolpack_peak_options* options, size_t size);

typedef struct poolpack_peaks {
  /// Row-major and shaped [n], in the input's type.
  poolpack_tensor values;
  /// Row-major and shaped [n, the input's ndim], in `int32`.
  poolpack_tensor coordinates;
} poolpack_peaks;

/// The elements above the threshold that equal the maximum of the window centred on them: highest
/// first, then in row-major order. A NaN suppresses its window. The library allocates `*peaks`, for
/// `poolpack_peaks_free`; after a failure it is null.
POOLPACK_API poolpack_status poolpack_find_peaks(const poolpack_tensor* input,
                                                 const poolpack_peak_options* options,
                                                 poolpack_peaks** peaks,
                                                 const poolpack_context* context);
/// Frees a result and its tensors' memory. Null is ignored.
POOLPACK_API void poolpack_peaks_free(poolpack_peaks* peaks);

typedef struct poolpack_label_map_options {
  size_t struct_size;
  /// Required: the height and the width.
  poolpack_list size;
  int32_t layout;
  bool align_corners;
  /// What to write in place of each channel's index. For `int32` output, values up to 2^32 - 1 are
  /// bit patterns.
  const int64_t* labels;
  size_t label_count;
  /// A pixel whose best value is not above this gets `background`. Give both or neither.
  const double* threshold;
  /// Default: POOLPACK_UNSET.
  int64_t background;
} poolpack_label_map_options;
POOLPACK_API void poolpack_label_map_options_init(poolpack_label_map_options* options, size_t size);

POOLPACK_API poolpack_status poolpack_label_map_shape(const poolpack_tensor* input,
                                                      const poolpack_label_map_options* options,
                                                      poolpack_list* shape);

/// Resizes every channel of a `float32` or `float16` input bilinearly, and gives each pixel's best
/// channel. `labels` has no channel axis. It is `int32`, or `uint8` for at most 256 channels.
POOLPACK_API poolpack_status poolpack_label_map(const poolpack_tensor* input,
                                                const poolpack_label_map_options* options,
                                                const poolpack_tensor* labels,
                                                const poolpack_context* context);

// ---- Filling ----
//
// A `colour` takes the place of `value`, and has one number for each element of the last axis that
// is written. An integer type must hold each number exactly.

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

// ---- Microkernels ----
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
