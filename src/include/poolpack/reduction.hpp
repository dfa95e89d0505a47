// Operators along an axis. A negative axis counts from the end. docs/semantics.md defines the
// results.
#pragma once

#include <cstdint>
#include <optional>

#include "poolpack/context.hpp"
#include "poolpack/export.hpp"
#include "poolpack/status.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack {

struct ReduceOptions {
  /// Empty for all axes.
  List<int64_t> axes{};
  bool keep_dims = false;
  /// Goes with a single axis. It has an integer type, and the input's shape up to and including
  /// that axis, or one axis of as many entries. Elements whose entry is 0 are left out.
  std::optional<ConstTensor> mask{};
};

POOLPACK_API Status reduce_shape(const Shape& input, const ReduceOptions& options, Shape& output);

/// Of no elements: the type's lowest value, which for floats is -infinity.
POOLPACK_API Status reduce_max(const ConstTensor& input, const ReduceOptions& options,
                               const Tensor& output, const Context& context = {});
/// Of no elements: the type's highest value.
POOLPACK_API Status reduce_min(const ConstTensor& input, const ReduceOptions& options,
                               const Tensor& output, const Context& context = {});
/// For floats. Of no elements: NaN.
POOLPACK_API Status reduce_mean(const ConstTensor& input, const ReduceOptions& options,
                                const Tensor& output, const Context& context = {});

struct ArgOptions {
  /// Absent for a flat index into the whole input.
  std::optional<int64_t> axis{};
  bool keep_dims = false;
};

POOLPACK_API Status arg_shape(const Shape& input, const ArgOptions& options, Shape& output);

/// The index of the first best element; the first NaN wins, and the two zeros tie. `indices` is
/// `int32`, or `uint8` for an axis of at most 256.
POOLPACK_API Status arg_max(const ConstTensor& input, const ArgOptions& options,
                            const Tensor& indices, const Context& context = {});
POOLPACK_API Status arg_min(const ConstTensor& input, const ArgOptions& options,
                            const Tensor& indices, const Context& context = {});

struct TopKOptions {
  int64_t k = 1;
  int64_t axis = -1;
  bool largest = true;
};

POOLPACK_API Status top_k_shape(const Shape& input, const TopKOptions& options, Shape& output);

/// Best first, and ties in order of position. NaN ranks above every number. `indices` is `int32`.
/// `values` has the input's type, or is `float32` for a `float16` input.
POOLPACK_API Status top_k(const ConstTensor& input, const TopKOptions& options,
                          const Tensor& values, const Tensor& indices, const Context& context = {});

struct SoftmaxOptions {
  int64_t axis = -1;
};

POOLPACK_API Status softmax_shape(const Shape& input, const SoftmaxOptions& options, Shape& output);

/// For floats. `output` has the input's type, or is `float32` for a `float16` input. It may be
/// exactly the input.
POOLPACK_API Status softmax(const ConstTensor& input, const SoftmaxOptions& options,
                            const Tensor& output, const Context& context = {});
POOLPACK_API Status log_softmax(const ConstTensor& input, const SoftmaxOptions& options,
                                const Tensor& output, const Context& context = {});

/// Takes exactly one of `buckets` and `bucket_size`.
struct EnvelopeOptions {
  /// Buckets have the bounds of adaptive pooling.
  std::optional<int64_t> buckets{};
  /// The last bucket may be short.
  std::optional<int64_t> bucket_size{};
  int64_t axis = -1;
};

POOLPACK_API Status envelope_shape(const Shape& input, const EnvelopeOptions& options,
                                   Shape& output);

/// Each bucket's minimum and maximum, in one pass over the input.
POOLPACK_API Status envelope(const ConstTensor& input, const EnvelopeOptions& options,
                             const Tensor& min, const Tensor& max, const Context& context = {});

}  // namespace poolpack
