// From a layout and window options to a geometry.
#pragma once

#include "operators/base/checks.hpp"
#include "operators/geometry/geometry.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack::detail {

/// A tensor seen as [outer, spatial axes…, channels]. Channels that come first count as outer.
struct Spatial {
  /// `what` is the option whose entries give the number of spatial axes.
  Status find(const Call& call, const Shape& tensor, const char* what, const List<int64_t>& entries,
              Layout layout);

  [[nodiscard]] int64_t size(size_t i) const { return shape[first + i]; }
  [[nodiscard]] Slices slices() const { return channels_last ? Slices::allowed : Slices::refused; }
  [[nodiscard]] Shape output_shape() const;
  /// Only for a result that is not empty. A border makes the padding more inputs.
  [[nodiscard]] Geometry geometry() const;

  Shape shape;
  size_t first = 0;
  size_t count = 0;
  bool channels_last = false;
  std::array<Window, 3> windows;
  Border border = Border::none;
};

/// Checks the options of a pooling, and gives `spatial` its windows. Some may have no tap inside
/// the input, which may even be empty, but only under a `min_count`.
Status find_windows(const Call& call, const Shape& input, const PoolOptions& options,
                    Spatial& spatial);

}  // namespace poolpack::detail
