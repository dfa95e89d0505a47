#pragma once

#include "operators/windows/tap_set.hpp"

namespace poolpack::detail {

/// Cuts the outputs into tiles, and a window too large for memory into parts that a tile folds one
/// after the other. A patch is the padded input of one tile and one part.
struct FootprintTiling {
  /// The plan owns the flags of `set`. So many tilings, `sharers`, share the working memory.
  static FootprintTiling for_extremes(const TapSet& set, size_t item, int64_t sharers = 1);
  /// Its parts depend on nothing but the windows, and their sums of 16-bit integers fit 32 bits.
  /// `item` is the bytes of a sum, for the cache's sake.
  static FootprintTiling for_sums(const TapSet& set, size_t item);

  /// The patch's length on an axis, for so many outputs.
  [[nodiscard]] int64_t patch_length(size_t axis, int64_t outputs) const {
    return (outputs - 1) * geometry()[axis].stride + halo(axis) + 1;
  }
  [[nodiscard]] int64_t halo(size_t axis) const {
    return (parts.cell[axis] - 1) * geometry()[axis].dilation;
  }
  [[nodiscard]] const Geometry& geometry() const { return taps.geometry(); }
  [[nodiscard]] Box largest_patch() const;
  [[nodiscard]] Box largest_chunk() const { return largest_patch().within(geometry().inputs()); }
  [[nodiscard]] bool is_chunked() const { return parts.count() > 1; }

  TapSet taps;
  Grid tiles;
  /// Of those taps that some window has inside the input.
  Grid parts;

 private:
  explicit FootprintTiling(const TapSet& set);

  void cut_windows(int64_t most_runs, int64_t most_positions);
  void cut_outputs(size_t item, int64_t most_positions);
  bool halve_tile_cheaply(int64_t least_channels);
  bool halve_tile();
};

}  // namespace poolpack::detail
