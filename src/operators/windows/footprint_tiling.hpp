#pragma once

#include "operators/windows/tap_set.hpp"

namespace poolpack::detail {

// For the bound on working memory: a task holds up to eight buffers as large as a patch.
inline constexpr int64_t most_patch_bytes = 3 << 20;
inline constexpr int64_t most_runs_in_part = 1 << 16;

/// Cuts the outputs into tiles, and a window too large for memory into parts that a tile folds one
/// after the other. A patch is the padded input of one tile and one part.
struct FootprintTiling {
  FootprintTiling(const TapSet& taps, size_t item)
      : geometry(taps.geometry()), tiles{geometry.outputs(), {}}, parts(tiles) {
    for (size_t axis = 0; axis < axes::count; ++axis) {
      const Window& window = geometry[axis];
      const Taps first = window.taps(0, {0, window.inputs});
      const Taps last = window.taps(window.outputs - 1, {0, window.inputs});
      parts.whole[axis] = {last.number, first.number + first.count};
      parts.cell[axis] = parts.whole[axis].size();
      tiles.cell[axis] = window.outputs;
    }
    for (size_t axis = 0; taps.most_runs(parts.cell) > cache_budget(most_runs_in_part);) {
      if (parts.cell[axis] == 1) ++axis;
      halve(parts.cell[axis]);
    }

    const auto elements = [&](int64_t bytes) {
      return divide_up(cache_budget(bytes), static_cast<int64_t>(item));
    };
    while (largest_patch().volume() > elements(tuning::tile_bytes / 2)) {
      if (halve_tile_cheaply(elements(tuning::least_run_bytes))) continue;
      if (largest_patch().volume() <= elements(most_patch_bytes)) break;
      halve_longest_side();
    }
  }

  /// The patch's length on an axis, for so many outputs.
  [[nodiscard]] int64_t patch_length(size_t axis, int64_t outputs) const {
    return (outputs - 1) * geometry[axis].stride + halo(axis) + 1;
  }
  [[nodiscard]] int64_t halo(size_t axis) const {
    return (parts.cell[axis] - 1) * geometry[axis].dilation;
  }

  [[nodiscard]] Box largest_patch() const {
    Box patch{axes::count, {}};
    for (size_t axis = 0; axis < patch.rank; ++axis)
      patch[axis].end = patch_length(axis, tiles.cell[axis]);
    return patch;
  }

  const Geometry& geometry;
  Grid tiles;
  /// Of those taps that some window has inside the input.
  Grid parts;

 private:
  static void halve(int64_t& length) { length = divide_up(length, 2); }

  /// Outer axes give way first, which keeps runs long, but only while the halo stays a small share.
  bool halve_tile_cheaply(int64_t least_channels) {
    for (size_t axis = 0; axis < axes::count; ++axis) {
      const int64_t half = tiles.cell[axis] / 2;
      const int64_t least = axis == axes::channels ? least_channels : 1;
      if (half < least || half * geometry[axis].stride / tuning::halos_in_tile < halo(axis))
        continue;
      halve(tiles.cell[axis]);
      return true;
    }
    return false;
  }

  void halve_longest_side() {
    const Box patch = largest_patch();
    size_t longest = 0;
    for (size_t axis = 1; axis < patch.rank; ++axis) {
      if (patch[axis].end > patch[longest].end) longest = axis;
    }
    halve((2 * halo(longest) >= patch[longest].end - 1 ? parts : tiles).cell[longest]);
  }
};

}  // namespace poolpack::detail
