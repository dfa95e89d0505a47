// The windows of a pooling as the methods of ranks see them: without dilation. Outputs that lie
// `phases` apart have all their taps on one lattice of inputs, where they are ordinary windows.
#pragma once

#include <optional>

#include "operators/windows/tap_set.hpp"

namespace poolpack::detail {

class Stencil {
 public:
  /// `footprint` may be null, and must outlive it.
  Stencil(const Geometry& given, const TapSet* footprint);

  /// Makes every input along the width a point of the lattice again, so that rows stay contiguous.
  void keep_width_dilated();
  /// Gives a plan's copy a footprint that lives as long.
  void own_footprint(Plan& plan);

  [[nodiscard]] bool is_box() const { return !footprint_; }
  /// The box of a window's taps.
  [[nodiscard]] Box extent() const;
  /// The points of the lattice that so many outputs reach.
  [[nodiscard]] Box plane_of(const Sizes& part) const;
  /// The most windows that an element lies in.
  [[nodiscard]] int64_t overlap() const;

  /// Calls `visit(depth, height, range)` in row-major order, for each run of taps within `part`.
  void for_each_run(const Box& part, FunctionRef<void(int64_t, int64_t, const Range&)> visit) const;

  /// In the input's own positions, without the taps that no output has inside it.
  Geometry geometry;
  /// On the lattice, with the outputs of the first phase. They start at 0.
  Geometry windows;
  Sizes phases{};
  /// From one point of the lattice to the next.
  Sizes pitch{};
  /// Of a window that nothing cuts. If there are none, nothing else here has a meaning.
  int64_t taps = 0;
  int64_t runs = 0;

 private:
  std::optional<TapSet> footprint_;
  /// Where the first tap lies in the footprint.
  Sizes skipped_{};
};

}  // namespace poolpack::detail
