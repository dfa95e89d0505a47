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
                                std::initializer_list<const Tensor*> outputs) const {
    Spacing loosest = Placement(call, input, geometry.inputs()).spacing;
    for (const Tensor* output : outputs) {
      if (output != nullptr)
        loosest = std::max(loosest, Placement(call, *output, geometry.outputs()).spacing);
    }
    return loosest;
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
};

Status window_winners(const Call& call, const WindowJob& job, Order order, const Winners& winners);

}  // namespace poolpack::detail
