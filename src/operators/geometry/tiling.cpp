#include "operators/geometry/tiling.hpp"

namespace poolpack::detail {
namespace {

/// Neighbouring tiles read the same halo. So many outputs keep that to a small part of the input.
int64_t outputs_for_halo(const Window& window) {
  const int64_t halo = window.span() - window.stride;
  const bool long_and_hardly_overlapping = window.span() > 64 && window.span() < 4 * window.stride;
  if (halo <= 0 || window.adaptive || long_and_hardly_overlapping) return 1;
  return divide_up(tuning::halos_in_tile * std::min(halo, int64_t{1} << 60), window.stride);
}

}  // namespace

Tiling::Tiling(const Call& call, const Geometry& geometry, const TileLimits& limits)
    : tiles{geometry.outputs(), {}}, tile(tiles.whole), chunk(geometry.reach(tile)) {
  const size_t rank = geometry.rank;
  const auto item = static_cast<int64_t>(limits.item);
  const int64_t budget = call.scaled(limits.bytes);
  const int64_t chunk_taps = std::max<int64_t>(call.scaled(limits.chunk_taps), 2);
  for (size_t axis = 0; axis < rank; ++axis)
    chunk[axis] = {0, std::max<int64_t>(chunk[axis].size(), 1)};
  const auto extent = [&](size_t axis) { return std::max(tile[axis].end, chunk[axis].end); };
  const auto bytes_of = [&](size_t first, size_t end, int64_t bytes) {
    for (size_t axis = first; axis < end; ++axis)
      bytes = std::min(bytes, max_elements) * extent(axis);
    return bytes;
  };

  // Outer axes give way first, which keeps runs long.
  const bool fits = bytes_of(0, rank, item) <= call.scaled(tuning::small_call_bytes);
  for (size_t axis = 0; axis < rank && !fits; ++axis) {
    const Window& window = geometry[axis];
    const int64_t inner = bytes_of(axis + 1, rank, item);
    const int64_t fitting = budget / bytes_of(0, axis, inner);
    const int64_t for_runs =
        std::min(divide_up(call.scaled(limits.run_bytes), inner),
                 std::max(tuning::run_stretch * fitting,
                          divide_up(call.scaled(tuning::least_run_bytes), inner)));
    const int64_t allowed = std::max(fitting, for_runs);
    const bool gaps =
        window.stride - window.span() > call.scaled(tuning::skipped_gap_bytes) / inner;

    if (gaps || extent(axis) > allowed) {
      int64_t count =
          gaps ? 1
               : std::max(std::max<int64_t>(allowed - window.span(), 0) / window.stride + 1,
                          outputs_for_halo(window));
      // One long bucket must not make all tiles small.
      const bool ragged = window.edges != nullptr && limits.chunk_taps != never_chunk;
      if (window.edges != nullptr) count = std::max<int64_t>(allowed / window.stride, 1);
      count = balanced(window.outputs, std::min(count, window.outputs));
      // Whole cache lines, so that no vector is wasted at a seam.
      if (inner == item && count * item > tuning::cache_line)
        count = std::min(round_up(count, tuning::cache_line / item), window.outputs);
      tile[axis].end = count;
      chunk[axis].end = std::min(chunk[axis].end, window.reach_of(count));
      const int64_t longest = std::max(allowed * (ragged ? tuning::ragged_stretch : 1), chunk_taps);
      if ((count == 1 || ragged) && chunk[axis].end > longest) {
        chunk[axis].end = balanced(chunk[axis].end, longest);
        chunked = true;
      }
    }
  }

  // The cost of cut windows is quadratic, so even a test's chunks are not tiny.
  const int64_t most_bytes = std::max(call.scaled(limits.most_bytes), 2 * tuning::kib);
  if (limits.most_bytes != 0 && !fits) bound_memory(geometry, item, most_bytes);

  int64_t taps = 1;
  for (size_t axis = rank; axis-- > 0;) {
    if (taps * std::min(geometry[axis].size, chunk[axis].end) > limits.most_taps) {
      chunk[axis].end = limits.most_taps / taps;
      chunked = true;
    }
    taps *= std::min(geometry[axis].size, chunk[axis].end);
    tiles.cell[axis] = tile[axis].end;
  }
  for (size_t axis = 0; axis < rank && !chunked; ++axis) {
    const Window& window = geometry[axis];
    // Leaving out a few elements that no window reaches would break a copy into many short ones.
    if (tile[axis].end == window.outputs && 3 * window.inputs <= 4 * chunk[axis].end)
      chunk[axis].end = window.inputs;
  }
}

void Tiling::bound_memory(const Geometry& geometry, int64_t item, int64_t most_bytes) {
  const size_t channels = geometry.channel_axis();
  for (;;) {
    Box extents = tile;
    for (size_t axis = 0; axis <= channels; ++axis)
      extents[axis].end = std::max(tile[axis].end, chunk[axis].end);
    if (extents.volume() <= std::max<int64_t>(most_bytes / item, 1)) return;

    // Halve the tile where that shrinks its chunk the most. Failing that, cut the longest axis.
    size_t halved = max_axes;
    size_t longest = 0;
    double best_gain = tuning::least_gain_of_halving;
    for (size_t axis = 0; axis <= channels; ++axis) {
      if (extents[axis].end > extents[longest].end) longest = axis;
      if (axis == channels && tile[axis].end * item < 2 * tuning::cache_line) continue;
      const int64_t half = divide_up(tile[axis].end, 2);
      const int64_t rest = std::max(half, std::min(chunk[axis].end, geometry[axis].reach_of(half)));
      const double gain = static_cast<double>(extents[axis].end) / static_cast<double>(rest);
      if (gain <= best_gain) continue;
      best_gain = gain;
      halved = axis;
    }

    const size_t axis = halved != max_axes ? halved : longest;
    const int64_t half = divide_up(extents[axis].end, 2);
    tile[axis].end = halved != max_axes
                         ? divide_up(tile[axis].end, 2)
                         : std::clamp<int64_t>(half / geometry[axis].stride, 1, tile[axis].end);
    chunk[axis].end = std::min(chunk[axis].end, geometry[axis].reach_of(tile[axis].end));
    if (halved == max_axes && chunk[axis].end > half) {
      chunk[axis].end = half;
      chunked = true;
    }
  }
}

void Tiling::for_each_chunk(const Geometry& geometry, const Box& of,
                            FunctionRef<void(const Box&)> visit, const Share& share) const {
  Grid chunks{geometry.reach(of), {}};
  for (size_t axis = 0; axis < of.rank; ++axis) {
    const Window& window = geometry[axis];
    chunks.cell[axis] = chunk[axis].end;
    if (tile[axis].end == window.outputs && chunk[axis].end == window.inputs)
      chunks.whole[axis].end = window.inputs;
  }
  if (chunks.whole.empty()) return;
  if (!chunked) return visit(chunks.whole);
  const uint64_t count = chunks.count();
  const auto bound = [&](size_t index) { return static_cast<size_t>(index * count / share.count); };
  chunks.for_each(bound(share.index), bound(share.index + 1), [&](const Box& box) {
    // A large dilation leaves chunks between the taps.
    for (size_t axis = 0; axis < of.rank; ++axis) {
      if (geometry[axis].dilation > 1 && geometry[axis].touching(of[axis], box[axis]).empty())
        return;
    }
    visit(box);
  });
}

}  // namespace poolpack::detail
