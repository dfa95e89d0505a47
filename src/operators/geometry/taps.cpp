#include "operators/geometry/taps.hpp"

#include <utility>

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

namespace {

/// Each phase starts on a cache line, past the junk that the one before may leave.
int64_t phase_bytes(const Box& phase, size_t item) {
  return round_up(phase.volume() * static_cast<int64_t>(item) + int64_t{gather_slack}, 64);
}

}  // namespace

int64_t TapSource::bytes_for(Box box, size_t item, int64_t stride) {
  Range& row = box[box.rank - 2];
  const int64_t phases = std::min(stride, row.size());
  row = {0, divide_up(row.size(), stride)};
  return phases * phase_bytes(box, item);
}

TapSource TapSource::deinterleaved(const Kernels& kernels, const Block& block, const Window& window,
                                   const Buffer& buffer) {
  const size_t axis = block.box.rank - 2;
  const Range row = block.box[axis];
  Box box = block.box;
  box[axis] = {0, divide_up(row.size(), window.stride)};
  POOLPACK_ASSERT(bytes_for(block.box, block.item, window.stride) <= buffer.bytes);
  TapSource source{Block::dense(buffer.data, block.item, box), window.stride,
                   static_cast<size_t>(phase_bytes(box, block.item))};

  Block from = block;
  Block to = source.block;
  from.steps[axis] *= static_cast<size_t>(window.stride);
  for (int64_t phase = 0; phase < std::min(window.stride, row.size()); ++phase) {
    const bool tapped =
        window.dilation > 1 || (row.begin + phase + window.before) % window.stride < window.size;
    if (!tapped) continue;
    from.data = block.data + static_cast<size_t>(phase) * block.steps[axis];
    to.data = buffer.data + static_cast<size_t>(phase) * source.phase_step;
    to.box[axis].end = divide_up(row.size() - phase, window.stride);
    gather_block(kernels, from, to);
  }
  source.block.box[axis] = row;
  return source;
}

Steps TapSource::output_steps(const Windows& windows) const {
  Steps steps = block.steps;
  for (size_t axis = 0; axis + 1 < block.box.rank; ++axis) {
    if (phases == 1 || axis + 2 != block.box.rank)
      steps[axis] *= static_cast<size_t>(windows[axis]->stride);
  }
  return steps;
}

size_t TapSource::offset(size_t axis, int64_t position) const {
  const auto x = static_cast<size_t>(position - block.box[axis].begin);
  if (phases == 1 || axis + 2 != block.box.rank) return x * block.steps[axis];
  const auto count = static_cast<size_t>(phases);
  return x % count * phase_step + x / count * block.steps[axis];
}

namespace {

void for_each_tap_group(const TapSource& source, const Windows& windows, const Region& region,
                        bool only_first, FunctionRef<void(const TapGroup&)> visit) {
  const size_t rank = region.outputs.rank;
  // Entry a + 1 of each sums up the axes through a.
  std::array<size_t, max_axes + 1> offsets{};
  std::array<uint32_t, max_axes + 1> labels{};
  Sizes done{};
  TapGroup group{{}, {}, 0, 0, region.tap_count()};
  if (group.total == 0) return visit(group);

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
    if (changed == 0 || only_first) return visit(group);
    --changed;
    if (group.count == (group.done == 0 ? first_pass_taps : later_pass_taps)) {
      visit(group);
      group.done += static_cast<int64_t>(std::exchange(group.count, 0));
    }
  }
}

}  // namespace

WindowLoop::WindowLoop(const TapSource& source, const Windows& windows, const Box& outputs,
                       const std::initializer_list<const Steps*>& operands, size_t blocks)
    : source_(source),
      windows_(windows),
      outputs_(outputs),
      source_steps_(source.output_steps(windows)),
      operands_{&source_steps_},
      blocks_(std::min(blocks, operands.size())) {
  for (const Steps* steps : operands) operands_[count_++] = steps;
}

void WindowLoop::for_each_group(Visit visit, StridedLoop::Run run) const {
  visit_regions(visit, run, false);
}

void WindowLoop::for_each_start(Visit visit) const {
  visit_regions(visit, StridedLoop::Run::none, true);
}

void WindowLoop::visit_regions(Visit visit, StridedLoop::Run run, bool only_first) const {
  for_each_region(windows_, outputs_, source_.block.box, [&](const Region& region) {
    PerOperand corner{};
    for (size_t axis = 0; axis < outputs_.rank; ++axis) {
      const auto skipped = static_cast<size_t>(region.outputs[axis].begin - outputs_[axis].begin);
      for (size_t i = 1; i <= blocks_; ++i) corner[i] += skipped * (*operands_[i])[axis];
    }
    const StridedLoop loop(region.outputs, std::span(operands_.data(), count_), run);
    for_each_tap_group(source_, windows_, region, only_first, [&](const TapGroup& group) {
      loop.for_each([&](const LineBatch& batch) { visit(group, batch); }, corner);
    });
  });
}

void for_each_plane(const Kernels& kernels, const Block& block, const Buffer& buffer,
                    FunctionRef<void(const Block&)> visit) {
  const size_t axis = block.box.rank - 1;
  if (block.box[axis].size() == 1 && block.steps[axis - 1] == block.item) return visit(block);
  Box box = block.box;
  for (int64_t channel = block.box[axis].begin; channel < block.box[axis].end; ++channel) {
    box[axis] = {channel, channel + 1};
    const Block plane = buffer.block(block.item, box, gather_slack);
    gather_block(kernels, block.part(box), plane);
    visit(plane);
  }
}

}  // namespace poolpack::detail
