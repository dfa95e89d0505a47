// The three drivers under every pooling and reduction. They take checked arguments and a result
// that is not empty.
#pragma once

#include <optional>

#include "operators/call.hpp"
#include "operators/element.hpp"
#include "operators/geometry.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack::detail {

struct WindowJob {
  const ConstTensor& input;
  Geometry geometry;
  /// Leaves out positions of the first two of three axes.
  const ConstTensor* mask = nullptr;
  std::optional<Clamp> clamp{};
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
