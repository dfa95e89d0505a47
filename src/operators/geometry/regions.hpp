// Outputs, grouped by how the edges of the input cut their windows.
#pragma once

#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

/// A window for each axis.
using Windows = std::array<const Window*, max_axes>;

Windows windows_of(const Geometry& geometry);

/// Outputs whose windows are cut alike by the edges of the input. `taps` are the first output's.
struct Region {
  Box outputs;
  std::array<Taps, max_axes> taps;

  [[nodiscard]] int64_t tap_count() const;
};

void for_each_region(const Windows& windows, const Box& outputs, const Box& available,
                     FunctionRef<void(const Region&)> visit, Likeness likeness = Likeness::taps);

}  // namespace poolpack::detail
