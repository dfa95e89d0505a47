// Tensors, shapes and lists.
#ifndef POOLPACK_C_TENSOR_H
#define POOLPACK_C_TENSOR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

/// DLPack's numbers for the memory that the processor can read: its own, pinned and managed.
enum {
  POOLPACK_CPU = 1,
  POOLPACK_CUDA_HOST = 3,
  POOLPACK_ROCM_HOST = 11,
  POOLPACK_CUDA_MANAGED = 13
};
/// DLPack's numbers for the kinds of element.
enum {
  POOLPACK_INT = 0,
  POOLPACK_UINT = 1,
  POOLPACK_FLOAT = 2,
  POOLPACK_BFLOAT = 4,
  POOLPACK_BOOL = 6
};

typedef struct poolpack_device {
  int32_t device_type;
  int32_t device_id;
} poolpack_device;

/// Floats of 16, 32 or 64 bits, a bfloat of 16, and integers of 8, 16, 32 or 64. A bool of 8 bits
/// is read as `uint8`, and never written. `lanes` is 1.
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

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif
