#include "operators/windows/footprint_tiling.hpp"

namespace poolpack::detail {
namespace {

// For the bound on working memory: a task holds up to eight buffers as large as a patch of
// extremes, and twenty of up to 8 bytes an element for sums and their counts.
constexpr int64_t most_patch_bytes = 3 << 20;
constexpr int64_t most_summed_patch = 1 << 17;
constexpr int64_t most_runs_in_part = 1 << 16;
/// So many roundings of float64 stay within a relative error of 1e-12.
constexpr int64_t most_summed_runs = 1 << 12;
/// The channels of a pixel that is never cut. A part leaves room for them.
constexpr int64_t whole_pixel = 4;

void halve(int64_t& length) { length = divide_up(length, 2); }

}  // namespace

FootprintTiling::FootprintTiling(const TapSet& set)
    : taps(set), tiles{set.geometry().outputs(), {}}, parts(tiles) {
  for (size_t axis = 0; axis < axes::count; ++axis) {
    const Window& window = geometry()[axis];
    const Taps first = window.taps(0, {0, window.inputs});
    const Taps last = window.taps(window.outputs - 1, {0, window.inputs});
    parts.whole[axis] = {last.number, first.number + first.count};
    parts.cell[axis] = parts.whole[axis].size();
    tiles.cell[axis] = window.outputs;
  }
}

FootprintTiling FootprintTiling::for_extremes(const TapSet& set, size_t item, int64_t sharers) {
  FootprintTiling tiling(set);
  const int64_t patch = cache_budget(most_patch_bytes / sharers / static_cast<int64_t>(item));
  tiling.cut_windows(cache_budget(most_runs_in_part), patch / whole_pixel);
  tiling.cut_outputs(item, patch);
  return tiling;
}

FootprintTiling FootprintTiling::for_sums(const TapSet& set, size_t item) {
  FootprintTiling tiling(set);
  tiling.cut_windows(memory_budget(most_summed_runs),
                     memory_budget(most_summed_patch / whole_pixel));
  tiling.cut_outputs(item, cache_budget(most_summed_patch));
  return tiling;
}

Box FootprintTiling::largest_patch() const {
  Box patch{axes::count, {}};
  for (size_t axis = 0; axis < patch.rank; ++axis)
    patch[axis].end = patch_length(axis, tiles.cell[axis]);
  return patch;
}

void FootprintTiling::cut_windows(int64_t most_runs, int64_t most_positions) {
  for (size_t axis = 0; taps.most_runs(parts.cell) > most_runs;) {
    if (parts.cell[axis] == 1) ++axis;
    halve(parts.cell[axis]);
  }
  const auto positions = [&] {
    return Box::of(3, {halo(axes::depth) + 1, halo(axes::height) + 1, halo(axes::width) + 1})
        .volume();
  };
  while (positions() > std::max<int64_t>(most_positions, 1))
    halve(parts.cell[std::ranges::max(axes::spatial, {}, [&](size_t axis) { return halo(axis); })]);
}

void FootprintTiling::cut_outputs(size_t item, int64_t most_positions) {
  const auto elements = [&](int64_t bytes) {
    return divide_up(cache_budget(bytes), static_cast<int64_t>(item));
  };
  while (largest_patch().volume() > std::min(elements(tuning::tile_bytes / 2), most_positions)) {
    if (halve_tile_cheaply(std::max(elements(tuning::least_run_bytes), whole_pixel))) continue;
    if (largest_patch().volume() <= most_positions || !halve_tile()) return;
  }
}

/// Outer axes give way first, which keeps runs long, but only while the halo stays a small share.
bool FootprintTiling::halve_tile_cheaply(int64_t least_channels) {
  for (size_t axis = 0; axis < axes::count; ++axis) {
    const int64_t half = tiles.cell[axis] / 2;
    const int64_t least = axis == axes::channels ? least_channels : 1;
    if (half < least || half * geometry()[axis].stride / tuning::halos_in_tile < halo(axis))
      continue;
    halve(tiles.cell[axis]);
    return true;
  }
  return false;
}

/// Where that shrinks the patch most. False if nothing is left to halve.
bool FootprintTiling::halve_tile() {
  size_t best = 0;
  double least_kept = 1;
  for (size_t axis = 0; axis < axes::count; ++axis) {
    const int64_t outputs = tiles.cell[axis];
    if (axis == axes::channels && outputs <= whole_pixel) continue;
    const double kept = static_cast<double>(patch_length(axis, divide_up(outputs, 2))) /
                        static_cast<double>(patch_length(axis, outputs));
    if (kept >= least_kept) continue;
    least_kept = kept;
    best = axis;
  }
  halve(tiles.cell[best]);
  return least_kept < 1;
}

}  // namespace poolpack::detail
