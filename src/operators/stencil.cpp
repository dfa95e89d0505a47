#include "operators/stencil.hpp"

#include "operators/sweep.hpp"

namespace poolpack::detail {

Windows windows_of(const Geometry& geometry) {
  Windows windows{};
  for (size_t axis = 0; axis < geometry.rank; ++axis) windows[axis] = &geometry[axis];
  return windows;
}

int64_t Region::tap_count() const {
  int64_t count = 1;
  for (size_t axis = 0; axis < outputs.rank; ++axis) count *= taps[axis].count;
  return count;
}

void for_each_region(const Windows& windows, const Box& outputs, const Box& available,
                     FunctionRef<void(const Region&)> visit, Likeness likeness) {
  Region region{outputs, {}};
  const auto move_to = [&](size_t axis, int64_t begin) {
    region.outputs[axis] =
        windows[axis]->alike({begin, outputs[axis].end}, available[axis], likeness);
    region.taps[axis] = windows[axis]->taps(begin, available[axis]);
  };
  for (size_t restart = 0;;) {
    for (size_t axis = restart; axis < outputs.rank; ++axis) move_to(axis, outputs[axis].begin);
    visit(region);
    for (restart = outputs.rank;
         restart > 0 && region.outputs[restart - 1].end == outputs[restart - 1].end;)
      --restart;
    if (restart == 0) return;
    move_to(restart - 1, region.outputs[restart - 1].end);
  }
}

namespace {

/// Each phase starts on a cache line, past the junk that the one before may leave.
int64_t phase_bytes(const Box& phase, size_t item) {
  return round_up(phase.volume() * static_cast<int64_t>(item) + int64_t{gather_slack}, 64);
}

}  // namespace

int64_t Source::bytes_for(Box box, size_t item, int64_t stride) {
  Range& row = box[box.rank - 2];
  const int64_t phases = std::min(stride, row.size());
  row = {0, divide_up(row.size(), stride)};
  return phases * phase_bytes(box, item);
}

Source Source::deinterleaved(const Kernels& kernels, const Block& block, const Window& window,
                             std::byte* buffer) {
  const size_t axis = block.box.rank - 2;
  const Range row = block.box[axis];
  Box box = block.box;
  box[axis] = {0, divide_up(row.size(), window.stride)};
  Source source{Block::dense(buffer, block.item, box), window.stride,
                static_cast<size_t>(phase_bytes(box, block.item))};

  Block from = block;
  Block to = source.block;
  from.steps[axis] *= static_cast<size_t>(window.stride);
  for (int64_t phase = 0; phase < std::min(window.stride, row.size()); ++phase) {
    const bool tapped =
        window.dilation > 1 || (row.begin + phase + window.before) % window.stride < window.size;
    if (!tapped) continue;
    from.data = block.data + static_cast<size_t>(phase) * block.steps[axis];
    to.data = buffer + static_cast<size_t>(phase) * source.phase_step;
    to.box[axis].end = divide_up(row.size() - phase, window.stride);
    gather_block(kernels, from, to);
  }
  source.block.box[axis] = row;
  return source;
}

Steps Source::output_steps(const Windows& windows) const {
  Steps steps = block.steps;
  for (size_t axis = 0; axis + 1 < block.box.rank; ++axis) {
    if (phases == 1 || axis + 2 != block.box.rank)
      steps[axis] *= static_cast<size_t>(windows[axis]->stride);
  }
  return steps;
}

size_t Source::offset(size_t axis, int64_t position) const {
  const auto x = static_cast<size_t>(position - block.box[axis].begin);
  if (phases == 1 || axis + 2 != block.box.rank) return x * block.steps[axis];
  const auto count = static_cast<size_t>(phases);
  return x % count * phase_step + x / count * block.steps[axis];
}

const std::byte* Source::first_tap(const Region& region) const {
  size_t bytes = 0;
  for (size_t axis = 0; axis < block.box.rank; ++axis)
    bytes += offset(axis, region.taps[axis].position);
  return block.data + bytes;
}

void for_each_tap_group(const Source& source, const Windows& windows, const Region& region,
                        FunctionRef<void(const TapGroup&)> visit) {
  const size_t rank = region.outputs.rank;
  // Entry a + 1 of each sums up the axes through a.
  std::array<size_t, max_axes + 1> offsets{};
  std::array<uint32_t, max_axes + 1> labels{};
  Sizes done{};
  TapGroup group{{}, {}, 0, true};

  for (size_t changed = 0;;) {
    for (size_t axis = changed; axis < rank; ++axis) {
      const Taps& taps = region.taps[axis];
      offsets[axis + 1] =
          offsets[axis] + source.offset(axis, taps.position + done[axis] * windows[axis]->dilation);
      labels[axis + 1] = labels[axis] + windows[axis]->label(taps, done[axis]);
    }
    group.rows[group.count] = source.block.data + offsets[rank];
    group.labels[group.count++] = labels[rank];

    for (changed = rank; changed > 0 && ++done[changed - 1] == region.taps[changed - 1].count;
         --changed)
      done[changed - 1] = 0;
    if (changed == 0) return visit(group);
    --changed;
    if (group.count == (group.first ? first_pass_taps : later_pass_taps)) {
      visit(group);
      group.count = 0;
      group.first = false;
    }
  }
}

void for_each_plane(const Kernels& kernels, const Block& block, std::byte* buffer,
                    FunctionRef<void(const Block&)> visit) {
  const size_t axis = block.box.rank - 1;
  if (block.steps[axis - 1] == block.item) return visit(block);
  Box box = block.box;
  for (int64_t channel = block.box[axis].begin; channel < block.box[axis].end; ++channel) {
    box[axis] = {channel, channel + 1};
    const Block plane = Block::dense(buffer, block.item, box);
    gather_block(kernels, block.part(box), plane);
    visit(plane);
  }
}

}  // namespace poolpack::detail
