// The three drivers under every pooling and reduction. They take checked arguments and a result
// that is not empty.
#pragma once

#include <atomic>
#include <optional>

#include "operators/base/call.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/geometry/geometry.hpp"
#include "operators/memory/tensor_access.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack::detail {

struct WindowJob {
  const ConstTensor& input;
  Geometry geometry;
  /// Leaves out positions of the first two of three axes.
  const ConstTensor* mask = nullptr;
  std::optional<Clamp> clamp{};
  /// The bits of the element that takes no part.
  std::optional<uint64_t> ignored{};

  /// The loosest spacing of the input and some outputs, which may be null.
  [[nodiscard]] Spacing spacing(const Call& call,
                                const std::initializer_list<const Tensor*>& outputs) const {
    Spacing loosest = Placement(call, input, geometry.inputs()).spacing;
    for (const Tensor* output : outputs) {
      if (output != nullptr)
        loosest = std::max(loosest, Placement(call, *output, geometry.outputs()).spacing);
    }
    return loosest;
  }

  /// Whether it is a reduction with so few results that tiles would leave threads idle.
  [[nodiscard]] bool is_long_reduction(const Call& call) const {
    for (size_t axis = 0; axis < geometry.rank; ++axis) {
      if (!geometry[axis].is_kept() && !geometry[axis].is_whole()) return false;
    }
    const int64_t results = geometry.outputs().volume();
    const int64_t elements = geometry.inputs().volume();
    return mask == nullptr && results <= tuning::most_shared_results &&
           elements >= 2 * tuning::reduction_shares * results &&
           elements * static_cast<int64_t>(size_of(input.type)) >=
               call.scaled(tuning::least_shared_bytes);
  }
};

/// Writes each window's minimum, maximum or both, in one pass over the input.
Status window_extremes(const Call& call, const WindowJob& job, const Tensor* min,
                       const Tensor* max);

enum class Summary : uint8_t { average, average_with_padding, l2 };

Status window_sums(const Call& call, const WindowJob& job, Summary summary, const Tensor& output);

struct Winners {
  /// May be null. It may be float32 for a float16 input.
  const Tensor* values;
  /// Made up by the geometry's weights; int32 or uint8.
  const Tensor& indices;
  /// If not null, set to true should any winner be NaN.
  std::atomic<bool>* found_nan = nullptr;
  /// Whether a zero sets it too.
  bool or_zero = false;
};

/// The winners of the `opposite` order may come from the same pass over the input.
Status window_winners(const Call& call, const WindowJob& job, Order order, const Winners& winners,
                      const Winners* opposite = nullptr);

}  // namespace poolpack::detail
