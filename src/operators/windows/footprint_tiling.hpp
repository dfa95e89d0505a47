#pragma once

#include "operators/windows/tap_set.hpp"

namespace poolpack::detail {

/// Cuts the outputs into tiles, and a window too large for memory into parts that a tile folds one
/// after the other. A patch is the padded input of one tile and one part.
struct FootprintTiling {
  FootprintTiling(const TapSet& taps, size_t item);

  /// The patch's length on an axis, for so many outputs.
  [[nodiscard]] int64_t patch_length(size_t axis, int64_t outputs) const {
    return (outputs - 1) * geometry[axis].stride + halo(axis) + 1;
  }
  [[nodiscard]] int64_t halo(size_t axis) const {
    return (parts.cell[axis] - 1) * geometry[axis].dilation;
  }
  [[nodiscard]] Box largest_patch() const;

  const Geometry& geometry;
  Grid tiles;
  /// Of those taps that some window has inside the input.
  Grid parts;

 private:
  bool halve_tile_cheaply(int64_t least_channels);
  void halve_longest_side();
};

}  // namespace poolpack::detail
