#include "operators/windows/tiling.hpp"

#include "operators/windows/passes.hpp"

namespace poolpack::detail {
namespace {

using namespace axes;

// These decide where windows are cut, and so set the order of their sums.

/// What a tile may take of the 32 MiB of working memory, beside the buffers of a size that is
/// fixed.
constexpr int64_t most_tile_bytes = 28 << 20;
constexpr int64_t fixed_scratch_bytes = 512 << 10;
/// Windows that hardly overlap lose nothing by being cut, so their chunks are to stay in the cache.
constexpr int64_t most_apart_elements = 64 << 10;
/// The channels of the least tile, for such windows and for others.
constexpr int64_t apart_channels = 256;
constexpr int64_t overlapping_channels = 16;
/// The time for cut windows is quadratic, so even a test's chunks are not tiny.
constexpr int64_t least_extent = 8;

bool overlaps(const Window& window) { return window.outputs > 1 && window.halo() > window.stride; }

double volume_of(const Sizes& sizes) {
  double volume = 1;
  for (size_t axis = 0; axis < count; ++axis) volume *= static_cast<double>(sizes[axis]);
  return volume;
}

}  // namespace

Tiling::Tiling(const Call& call, const Geometry& geometry, const TileNeeds& needs)
    : tiles{geometry.outputs(), {}}, geometry_(geometry) {
  for (const size_t axis : spatial) geometry_[axis] = geometry[axis].trimmed();
  for (size_t axis = 0; axis < count; ++axis) resize(axis, geometry[axis].outputs);
  const auto is_small = [&](int64_t elements) {
    return volume_of(extents_) <= static_cast<double>(elements);
  };
  if (is_small(std::min(cache_budget(tuning::tile_bytes) / static_cast<int64_t>(needs.state),
                        memory_budget(most_apart_elements))) &&
      fits(needs))
    return;

  // The least tile that is worth having: as long as its windows, if they overlap.
  const bool any_overlaps = std::ranges::any_of(geometry_.windows, overlaps);
  resize(outer, 1);
  resize(channels, any_overlaps ? overlapping_channels : apart_channels);
  for (const size_t axis : spatial) {
    const Window& window = geometry_[axis];
    resize(axis, overlaps(window) ? divide_up(window.span(), window.stride) : 1);
  }
  if (any_overlaps && !fits(needs)) halve_if_that_fits(needs);
  cut_windows(needs, any_overlaps);
  if (!is_chunked_) grow(call, needs);
}

int64_t Tiling::reach_of(size_t axis, int64_t outputs) const {
  const Window& window = geometry_[axis];
  return std::min(window.reach_of(outputs), axis == width ? window.longest_line() : window.inputs);
}

void Tiling::resize(size_t axis, int64_t outputs) {
  const Window& window = geometry_[axis];
  tiles.cell[axis] = outputs = std::min(outputs, window.outputs);
  extents_[axis] = std::max(outputs, reach_of(axis, outputs));
  // Leaving out a few elements that no window reaches would break a copy into many short ones.
  if (outputs == window.outputs && window.inputs <= 2 * extents_[axis])
    extents_[axis] = std::max(extents_[axis], window.inputs);
}

bool Tiling::fits(const TileNeeds& needs) const {
  double taps = 1;
  for (const size_t axis : spatial)
    taps *= static_cast<double>(std::min(geometry_[axis].most_taps(), extents_[axis]));
  // Chunks have their own results, a copy of those, and up to two totals.
  const size_t per_output = needs.per_output + (is_chunked_ ? 2 * needs.state + 24 : 0);
  const double bytes = volume_of(extents_) * static_cast<double>(needs.per_input) +
                       volume_of(tiles.cell) * static_cast<double>(per_output) +
                       Passes::most_scratch(geometry_, tiles.cell, extents_, needs.state);
  return taps <= static_cast<double>(needs.most_taps) &&
         bytes <= static_cast<double>(memory_budget(most_tile_bytes / needs.sharers));
}

/// More halo still costs less than chunks do.
void Tiling::halve_if_that_fits(const TileNeeds& needs) {
  const Sizes whole = tiles.cell;
  for (const size_t axis : spatial) resize(axis, divide_up(whole[axis], 2));
  if (fits(needs)) return;
  for (const size_t axis : spatial) resize(axis, whole[axis]);
}

void Tiling::cut_windows(const TileNeeds& needs, bool any_overlaps) {
  const auto most = static_cast<double>(memory_budget(most_apart_elements));
  while (!fits(needs) || (!any_overlaps && volume_of(extents_) > most)) {
    const size_t axis = std::ranges::max(spatial, {}, [&](size_t i) { return extents_[i]; });
    if (extents_[axis] <= least_extent) return;
    const Window& window = geometry_[axis];
    cut_[axis] = is_chunked_ = true;
    extents_[axis] = divide_up(extents_[axis], 2);
    // A chunk at either end of the windows then has room for its margins.
    tiles.cell[axis] = std::clamp<int64_t>(extents_[axis] / 2 / window.stride, 1, tiles.cell[axis]);
  }
}

void Tiling::grow(const Call& call, const TileNeeds& needs) {
  const auto try_size = [&](size_t axis, int64_t outputs) {
    const int64_t least = tiles.cell[axis];
    const int64_t all = geometry_[axis].outputs;
    for (outputs = std::min(outputs, all); outputs > least; outputs = outputs * 3 / 4) {
      const int64_t even = std::max(balanced(all, outputs), least);
      // Whole cache lines of channels, and whole pixels of alpha.
      resize(axis, axis == channels ? round_up(even, overlapping_channels) : even);
      if (fits(needs)) return;
    }
    resize(axis, least);
  };
  const auto item = static_cast<int64_t>(needs.item);
  const auto outputs_in = [&](size_t axis, int64_t positions) {
    const Window& window = geometry_[axis];
    return positions >= window.inputs && window.outputs <= positions
               ? window.outputs
               : (positions - window.span()) / window.stride + 1;
  };

  // Long runs come first, then tiles that dwarf their halos, and then as much as the cache holds.
  const int64_t run = cache_budget(tuning::run_bytes) / item;
  try_size(channels, run);
  try_size(width, outputs_in(width, run / extents_[channels]));
  for (const size_t axis : {width, height, depth}) {
    const Window& window = geometry_[axis];
    try_size(axis, tuning::halos_in_tile * std::min(window.halo(), max_elements) / window.stride);
  }
  // The planes of a tile share its lists of uneven windows.
  if (geometry_[width].adaptive && geometry_[height].is_kept())
    try_size(outer, cache_budget(tuning::tile_bytes) / tuning::run_bytes / extents_[depth]);
  // With nothing to keep in the cache, tiles are only for threads.
  const bool streams = !needs.copies && geometry_[depth].is_kept() && call.threads() == 1;
  const int64_t elements =
      cache_budget(streams ? tuning::streamed_tile_bytes : tuning::tile_bytes) / item;
  for (size_t axis = count; axis-- > 0;) {
    const double others = volume_of(extents_) / static_cast<double>(extents_[axis]);
    try_size(axis, outputs_in(axis, static_cast<int64_t>(static_cast<double>(elements) / others)));
    if (tiles.cell[axis] != geometry_[axis].outputs) return;
  }
}

Box Tiling::largest_chunk() const { return Box::of(count, extents_).within(geometry_.inputs()); }

int64_t Tiling::chunk_scratch(size_t item) const {
  return static_cast<int64_t>(Passes::most_scratch(geometry_, tiles.cell, extents_, item)) +
         fixed_scratch_bytes;
}

std::optional<Geometry> Tiling::chunk_windows() const {
  Geometry windows = geometry_;
  for (const size_t axis : spatial) {
    if (!cut_[axis]) continue;
    if (tiles.cell[axis] > 1 || geometry_[axis].dilation > 1) return {};
    windows[axis] = Window::whole(extents_[axis]);
  }
  return windows;
}

Box Tiling::reach(const Box& tile) const {
  Box box = geometry_.reach(tile);
  for (const size_t axis : spatial) {
    const Window& window = geometry_[axis];
    if (tile[axis].size() == window.outputs && extents_[axis] >= window.inputs)
      box[axis] = {0, window.inputs};
  }
  return box;
}

void Tiling::for_each_chunk(const Box& tile, FunctionRef<void(const Chunk&)> visit) const {
  Chunk chunk{geometry_, reach(tile), tile};
  visit_from(depth, tile, chunk, visit);
}

void Tiling::visit_from(size_t axis, const Box& tile, Chunk& chunk,
                        FunctionRef<void(const Chunk&)> visit) const {
  if (axis == channels) return visit(chunk);
  if (!cut_[axis]) return visit_from(axis + 1, tile, chunk, visit);

  const Window& whole = geometry_[axis];
  const Range outputs = tile[axis];
  const int64_t extent = extents_[axis];
  // Visits the taps of `window` that lie in some positions.
  const auto visit_sliding = [&](Window window, Range inputs) {
    inputs = inputs.within({0, whole.inputs});
    const Range reaching = window.reaching(outputs, inputs);
    if (inputs.empty() || reaching.empty()) return;
    window.before = inputs.begin - window.reach(reaching).begin;
    window.inputs = inputs.size();
    window.outputs = reaching.size();
    chunk.geometry[axis] = window.trimmed();
    chunk.inputs[axis] = inputs;
    chunk.outputs[axis] = reaching;
    chunk.common[axis] = false;
    if (chunk.geometry[axis].size > 0) visit_from(axis + 1, tile, chunk, visit);
  };

  const Range reach = whole.reach(outputs);
  const int64_t travel = (outputs.size() - 1) * whole.stride;
  if (whole.dilation > 1) {
    const int64_t taps = (extent - travel - 1) / whole.dilation + 1;
    const int64_t first = std::max<int64_t>(-reach.begin - travel, 0) / whole.dilation;
    for (int64_t tap = first; tap < whole.size; tap += taps) {
      Window some = whole;
      some.size = std::min(taps, whole.size - tap);
      some.before -= tap * whole.dilation;
      if (some.reach(outputs).begin >= whole.inputs) break;
      visit_sliding(some, some.reach(outputs));
    }
    return;
  }

  // All windows of the tile hold the core, which is folded once for them.
  const Range core{std::min(reach.begin + travel, reach.end - travel), reach.end - travel};
  if (travel != 0) visit_sliding(whole, {reach.begin, core.begin});
  const Range inside = core.within({0, whole.inputs});
  for (int64_t begin = inside.begin; begin < inside.end; begin += extent) {
    chunk.inputs[axis] = {begin, std::min(begin + extent, inside.end)};
    chunk.geometry[axis] = Window::whole(chunk.inputs[axis].size());
    chunk.outputs[axis] = outputs;
    chunk.common[axis] = true;
    visit_from(axis + 1, tile, chunk, visit);
  }
  if (travel != 0) visit_sliding(whole, {core.end, reach.end});
}

}  // namespace poolpack::detail
