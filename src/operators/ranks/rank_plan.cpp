#include "operators/ranks/rank_plan.hpp"

#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {

RankPlan::RankPlan(const Call& call, const RankJob& job)
    : stencil_(job.stencil),
      reader_(call, job.input, stencil_.geometry, job.ignored),
      output_(call, job.output, stencil_.geometry.outputs()),
      tiles_{stencil_.geometry.outputs(), {}},
      inner_(tiles_.whole) {}

void RankPlan::spare_inner_copies(const Call& call, const ConstTensor& input, const Sizes& least) {
  Box inside = stencil_.geometry.inside();
  Box inner = inner_;
  for (const size_t axis : axes::spatial) {
    const Window& window = stencil_.geometry[axis];
    const Range uncut = window.uncut(inner[axis], inside[axis]);
    inner[axis] = {round_up(uncut.begin, least[axis]),
                   window.outputs - round_up(window.outputs - uncut.end, least[axis])};
    inside[axis] = {0, inside[axis].size()};
  }
  if (stencil_.geometry.border != Border::none && !Placement(call, input, inside).staged)
    inner_ = inner;
}

Box RankPlan::reach_of(const Sizes& tile) const {
  Box reach = Box::of(axes::count, tile);
  for (const size_t axis : axes::spatial) {
    const Window& window = stencil_.geometry[axis];
    reach[axis].end = std::min(window.reach_of(tile[axis]), window.inputs);
  }
  return reach;
}

void RankPlan::cut(const Call& call, const Sizes& part) {
  part_ = part;
  Sizes& tile = tiles_.cell;
  for (size_t axis = 0; axis < axes::count; ++axis)
    tile[axis] = std::min(part[axis] * stencil_.phases[axis], tiles_.whole[axis].end);

  // Small parts share a tile, and the channels of a cache line do even if they are not small.
  const auto item = static_cast<int64_t>(keys().item);
  for (size_t axis = axes::count; axis-- > 0;) {
    const int64_t most = cache_budget(tuning::tile_bytes / 2 / item);
    int64_t factor = most / std::max(reach_of(tile).volume(), tiles_.largest().volume());
    if (axis == axes::channels) factor = std::max(factor, cache_line / item / tile[axis]);
    tile[axis] = std::min(tile[axis] * std::max<int64_t>(factor, 1), tiles_.whole[axis].end);
  }
  // Only what is staged has a limit, and channels are the first to give way to it.
  const int64_t most_staged = memory_budget(tuning::rank_tile_outputs * int64_t{sizeof(double)}) /
                              static_cast<int64_t>(output_.item());
  while (output_.is_staged() && tiles_.largest().volume() > std::max<int64_t>(most_staged, 1)) {
    int64_t& longest = tile[axes::channels] > part[axes::channels]
                           ? tile[axes::channels]
                           : *std::ranges::max_element(tile);
    longest = divide_up(longest, 2);
  }

  reader_.stage(*this, reach_of(tile));
  output_.stage(*this, tiles_.largest());
  share_out(call, tiles_.count());
}

Status RankPlan::run(const Task& first) const {
  first.for_each_tile(tiles_, [&](const Task& task, const Box& tile) {
    const Block results = output_.open(task, tile);
    const auto write_some = [&](const Box& box) { write_box(task, results.part(box)); };
    const Box inner = inner_.within(tile);
    write_some(inner.empty() ? tile : inner);
    if (!inner.empty()) for_each_margin(tile, inner, write_some);
    output_.close(task, results);
  });
  return {};
}

void RankPlan::write_box(const Task& task, const Block& results) const {
  const Box& box = results.box;
  const KeySource source(reader_, task, stencil_.geometry.reach(box));
  Grid phases{box, {}};
  phases.cell.fill(1);
  for (size_t axis = 0; axis < axes::count; ++axis)
    phases.whole[axis].end = std::min(box[axis].end, box[axis].begin + stencil_.phases[axis]);
  phases.for_each([&](const Box& phase) { write_phase(task, source, results, phase); });
}

// `phase` is the first of its outputs.
void RankPlan::write_phase(const Task& task, const KeySource& source, const Block& tile,
                           const Box& phase) const {
  Block outputs = tile.part(phase);
  for (size_t axis = 0; axis < axes::count; ++axis) {
    outputs.box[axis] = {0,
                         divide_up(tile.box[axis].end - phase[axis].begin, stencil_.phases[axis])};
    outputs.steps[axis] *= static_cast<size_t>(stencil_.phases[axis]);
  }
  Grid{outputs.box, part_}.for_each([&](const Box& box) {
    RankPart part{source, {{}, stencil_.pitch, {}}, outputs.part(box)};
    Sizes sizes{};
    for (size_t axis = 0; axis < axes::count; ++axis) {
      const Window& window = stencil_.geometry[axis];
      const int64_t output = phase[axis].begin + box[axis].begin * stencil_.phases[axis];
      part.inputs.origin[axis] = output * window.stride - window.before;
      sizes[axis] = box[axis].size();
    }
    part.output.box = Box::of(axes::count, sizes);
    part.inputs.box = stencil_.plane_of(sizes);
    write(task, part);
  });
}

}  // namespace poolpack::detail
