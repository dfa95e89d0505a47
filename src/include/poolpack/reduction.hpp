// Operators along an axis. A negative axis counts from the end. docs/semantics.md defines the
// results.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "poolpack/context.hpp"
#include "poolpack/export.hpp"
#include "poolpack/owned_result.hpp"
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
  /// NaN or a no-data value. Elements equal to it take no part, and where none is left the result
  /// is this value, or the index -1.
  std::optional<double> ignore{};
  /// Required by `reduce_variance` and `reduce_std`, which divide by the count less this: 0 or 1.
  std::optional<int64_t> ddof{};
  /// Required by `reduce_quantile`: from 0 to 1.
  std::optional<double> q{};
  /// For `reduce_quantile` and `reduce_median`.
  QuantileMethod method = QuantileMethod::linear;
};

POOLPACK_API Status reduce_shape(const Shape& input, const ReduceOptions& options, Shape& output);

/// Of no elements: the type's lowest value, which for floats is -infinity.
POOLPACK_API Status reduce_max(const ConstTensor& input, const ReduceOptions& options,
                               const Tensor& output, const Context& context = {});
/// Of no elements: the type's highest value.
POOLPACK_API Status reduce_min(const ConstTensor& input, const ReduceOptions& options,
                               const Tensor& output, const Context& context = {});
/// `output` is `float32` or `float64`, or has a float input's type. Of no elements: NaN.
POOLPACK_API Status reduce_mean(const ConstTensor& input, const ReduceOptions& options,
                                const Tensor& output, const Context& context = {});

// The `output` of these three is `float32` or `float64`.

/// Of no elements: 0, or with `ignore` NaN.
POOLPACK_API Status reduce_sum(const ConstTensor& input, const ReduceOptions& options,
                               const Tensor& output, const Context& context = {});
/// NaN where the count is not above `ddof`. Never negative, and exactly 0 for equal elements.
POOLPACK_API Status reduce_variance(const ConstTensor& input, const ReduceOptions& options,
                                    const Tensor& output, const Context& context = {});
POOLPACK_API Status reduce_std(const ConstTensor& input, const ReduceOptions& options,
                               const Tensor& output, const Context& context = {});

/// `output` has the input's type, or is `float32` or `float64`. A linear quantile of 64-bit
/// integers is a float.
POOLPACK_API Status reduce_quantile(const ConstTensor& input, const ReduceOptions& options,
                                    const Tensor& output, const Context& context = {});
POOLPACK_API Status reduce_median(const ConstTensor& input, const ReduceOptions& options,
                                  const Tensor& output, const Context& context = {});

struct ArgOptions {
  /// Absent for a flat index into the whole input.
  std::optional<int64_t> axis{};
  bool keep_dims = false;
  /// As in `ReduceOptions`. With it, `uint8` indices have 255 for -1, and an axis of at most 255.
  std::optional<double> ignore{};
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
  /// As in `ReduceOptions`. Places without an element come last.
  std::optional<double> ignore{};
};

POOLPACK_API Status top_k_shape(const Shape& input, const TopKOptions& options, Shape& output);

/// Best first, and ties in order of position. NaN ranks above every number. `indices` is `int32`.
/// `values` has the input's type, or is `float32` for one of 16-bit floats.
POOLPACK_API Status top_k(const ConstTensor& input, const TopKOptions& options,
                          const Tensor& values, const Tensor& indices, const Context& context = {});

struct SoftmaxOptions {
  int64_t axis = -1;
  /// Divides the input first. From 1e-30 to 1e30.
  double temperature = 1;
};

POOLPACK_API Status softmax_shape(const Shape& input, const SoftmaxOptions& options, Shape& output);

/// For `float32` and the 16-bit floats. `output` has the input's type, or is `float32`. It may be
/// exactly the input.
POOLPACK_API Status softmax(const ConstTensor& input, const SoftmaxOptions& options,
                            const Tensor& output, const Context& context = {});
POOLPACK_API Status log_softmax(const ConstTensor& input, const SoftmaxOptions& options,
                                const Tensor& output, const Context& context = {});

struct TopPOptions {
  /// Above 0, and at most 1.
  double p = 1;
  /// Only the best so many take part. Absent for all.
  std::optional<int64_t> k{};
  /// As in `SoftmaxOptions`.
  double temperature = 1;
  /// As in `ReduceOptions`.
  std::optional<double> ignore{};
};

/// The result of `top_p`. Its values are the probabilities, in `float32`.
class Nucleus : public OwnedResult {
 public:
  Nucleus() : OwnedResult(1) {}

  /// Shaped [n], in `int32`.
  [[nodiscard]] ConstTensor indices() const { return positions(); }
};

/// For one row of logits: the shortest run of `top_k`'s order whose probabilities reach `p`.
POOLPACK_API Status top_p(const ConstTensor& input, const TopPOptions& options, Nucleus& nucleus,
                          const Context& context = {});

/// Takes exactly one of `buckets`, `bucket_size` and `edges`.
struct EnvelopeOptions {
  /// Bucket i of m over n elements starts at floor(i * n / m), and ends where the next one starts.
  /// Where m is above n, each holds the one element at its start.
  std::optional<int64_t> buckets{};
  /// The last bucket may be short.
  std::optional<int64_t> bucket_size{};
  int64_t axis = -1;
  /// As in `ReduceOptions`.
  std::optional<double> ignore{};
  /// Bucket i runs from `edges[i]` up to `edges[i + 1]`. Two or more, borrowed, that never fall.
  std::span<const int64_t> edges{};
};

POOLPACK_API Status envelope_shape(const Shape& input, const EnvelopeOptions& options,
                                   Shape& output);

/// Each bucket's minimum and maximum, in one pass over the input.
POOLPACK_API Status envelope(const ConstTensor& input, const EnvelopeOptions& options,
                             const Tensor& min, const Tensor& max, const Context& context = {});
/// The same, and the `int32` positions along the axis of the first such elements: -1 if none.
POOLPACK_API Status arg_envelope(const ConstTensor& input, const EnvelopeOptions& options,
                                 const Tensor& min, const Tensor& max, const Tensor& min_indices,
                                 const Tensor& max_indices, const Context& context = {});

/// Each has the shape that `envelope_shape` gives. What is absent is not computed.
struct EnvelopeOutputs {
  Tensor min{};
  Tensor max{};
  /// Both or neither.
  std::optional<Tensor> min_indices{};
  std::optional<Tensor> max_indices{};
  /// `float32` for that and the 16-bit floats, else `float64`. NaN for an empty bucket.
  std::optional<Tensor> mean{};
  std::optional<Tensor> rms{};
  /// `int32`.
  std::optional<Tensor> count{};
};

/// The same, with further statistics of each bucket.
POOLPACK_API Status envelope_statistics(const ConstTensor& input, const EnvelopeOptions& options,
                                        const EnvelopeOutputs& outputs,
                                        const Context& context = {});

}  // namespace poolpack
