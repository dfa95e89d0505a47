#include "operators/ranks/network_layout.hpp"

#include <numeric>

#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {

NetworkLayout::NetworkLayout(const Stencil& stencil, size_t item, int64_t lanes, int64_t windows) {
  using namespace axes;
  const Geometry& all = stencil.windows;
  const Window& across = all[width];
  const int64_t common = std::gcd(across.stride, across.dilation);
  strips = std::min(across.stride / common, across.size);
  shift = across.dilation / common;
  if ((across.size - 1) / strips * shift > cache_budget(tuning::most_network_halo))
    strips = across.size;
  halo = (across.size - 1) / strips * shift;

  const auto keys_of = [&](const Sizes& sizes) {
    Box box = stencil.plane_of(sizes);
    box[width].end = (sizes[width] + halo) * strips;
    return box.volume();
  };
  // Each axis starts with enough outputs to repay its halo, and then takes what the cache has left.
  part.fill(1);
  for (const size_t axis : {depth, height})
    part[axis] = std::min(1 + tuning::halos_in_tile * all[axis].halo() / all[axis].stride,
                          all[axis].outputs);
  part[height] = std::max(part[height], std::min(windows, all[height].outputs));
  part[width] = std::min(1 + tuning::halos_in_tile * halo, across.outputs);
  const int64_t budget = cache_budget(tuning::network_part_bytes / static_cast<int64_t>(item));
  const auto grow = [&](size_t axis, int64_t least, int64_t unit) {
    const int64_t outputs = all[axis].outputs;
    const int64_t present = keys_of(part);
    ++part[axis];
    const int64_t each = std::max<int64_t>(keys_of(part) - present, 1);
    const int64_t most =
        std::max(part[axis] - 1 + std::max<int64_t>(budget - present, 0) / each, least);
    part[axis] = std::min(round_up(balanced(outputs, most), unit), outputs);
  };
  const int64_t least_lanes = tuning::narrow_network_vectors * lanes;
  grow(channels, lanes, lanes);
  grow(width, divide_up(least_lanes, part[channels]), divide_up(lanes, part[channels]));
  const int64_t row_lanes = (part[width] + halo) * part[channels];
  const bool has_whole_rows =
      part[width] == across.outputs && part[channels] == all[channels].outputs;
  if (has_whole_rows && row_lanes < least_lanes)
    part[outer] = std::min(divide_up(least_lanes, row_lanes), all[outer].outputs);
  grow(height, 1, windows);
  grow(depth, 1, 1);
  if (has_whole_rows && row_lanes < least_lanes) grow(outer, 1, 1);

  key_bytes = keys_of(part) * static_cast<int64_t>(item);
  if (key_bytes > tuning::most_network_part_bytes) return;
  const Box plane = stencil.plane_of(part);
  const int64_t strip_bytes = round_up(part[outer] * row_lanes, lanes) * static_cast<int64_t>(item);
  steps[channels] = item;
  steps[width] = static_cast<size_t>(part[channels]) * item;
  steps[outer] = static_cast<size_t>(row_lanes) * item;
  strip_step = static_cast<size_t>(strip_bytes);
  steps[height] = static_cast<size_t>(strips) * strip_step;
  steps[depth] = length_of(plane[height]) * steps[height];
  const int64_t rows = plane[depth].end * plane[height].end + (windows - 1) * all[height].stride;
  key_bytes = round_up(rows * strips * strip_bytes, cache_line) + cache_line;
  result_bytes = (part[height] + windows - 1) * strip_bytes;
}

}  // namespace poolpack::detail
