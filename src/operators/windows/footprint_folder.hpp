// Maxima and minima of windows that are not boxes. A tile's terms are copied into a patch that is
// padded with the identity. Every tap is then a fixed offset into one flat array, whatever the
// axes, the channels and the dilations, and a result is made for each position of the patch. Those
// that are no output are left behind.
#pragma once

#include <algorithm>

#include "configs/fold_kernels.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/windows/folder.hpp"
#include "operators/windows/footprint_tiling.hpp"
#include "operators/windows/run_chain.hpp"

namespace poolpack::detail {

class FootprintFolder {
 public:
  FootprintFolder(const Call& call, Plan& plan, const TapSet& taps, const Fold& fold, DataType type)
      : fold_(fold),
        taps_(plan, taps),
        tiling_(taps_, fold.item()),
        largest_(Block::dense(nullptr, fold.item(), tiling_.largest_patch())),
        patch_(plan.reserve(largest_.box.volume(), fold.item())),
        folded_(plan.reserve(largest_.box.volume(), fold.item())),
        runs_(plan.reserve(taps.most_runs(tiling_.parts.cell), sizeof(RunChain::Run))),
        chain_(plan, fold.item(),
               tiling_.halo(axes::width) == 0
                   ? 0
                   : taps.geometry()[axes::width].dilation * largest_.box[axes::channels].end,
               tiling_.parts.cell[axes::width], largest_.box.volume()) {
    if (fold.kernels->bare != fold.kernels->rows)
      is_plain_ = call.kernels<ExtremeKernels>(type).is_plain;
  }

  [[nodiscard]] const Grid& tiles() const { return tiling_.tiles; }
  [[nodiscard]] Box largest_chunk() const { return largest_.box.within(taps_.geometry().inputs()); }

  void run(const Task& task, ReadTerms read, const Block& results) const {
    note_path(tiling_.parts.count() > 1 ? "footprint parts" : "footprint");
    const Geometry& geometry = taps_.geometry();
    // The outputs, each where its window's corner is in the patch.
    Block folded{task[folded_].data, fold_.item(), results.box, largest_.steps};
    for (const size_t axis : axes::spatial)
      folded.steps[axis] *= static_cast<size_t>(geometry[axis].stride);

    bool started = false;
    bool plain = is_plain_ != nullptr;
    tiling_.parts.for_each([&](const Box& part) {
      const Block patch{task[patch_].data, fold_.item(), place_patch(results.box, part),
                        largest_.steps};
      const Box inside = patch.box.within(geometry.inputs());
      if (inside.empty()) return;
      const std::span<const RunChain::Run> runs = list_runs(task, part);
      if (runs.empty()) return;
      for_each_margin(patch.box, inside, [&](const Box& margin) {
        fill_block(task.call(), patch.part(margin), fold_.identity);
      });
      const Block entered = patch.part(inside);
      enter(read(inside), entered);
      if (plain)
        for_lines(entered, entered, [&](const Lines& lines) { plain = plain && is_plain_(lines); });
      fold_patch(task, plain ? fold_.kernels->bare : fold_.kernels->rows, runs, folded, started);
      started = true;
    });
    if (fold_.keys != nullptr)
      for_lines(folded, results, fold_.keys->from_keys);
    else
      copy_block(folded, results);
  }

 private:
  [[nodiscard]] Box place_patch(const Box& tile, const Box& part) const {
    Box patch = tile;
    for (const size_t axis : axes::spatial) {
      const Window& window = taps_.geometry()[axis];
      const int64_t begin = window.reach(tile[axis]).begin + part[axis].begin * window.dilation;
      patch[axis] = {begin, begin + tiling_.patch_length(axis, tile[axis].size())};
    }
    return patch;
  }

  [[nodiscard]] std::span<const RunChain::Run> list_runs(const Task& task, const Box& part) const {
    auto* const runs = task.array<RunChain::Run>(runs_);
    size_t count = 0;
    taps_.for_each_run(part, [&](const Box& run) {
      size_t offset = 0;
      for (const size_t axis : axes::spatial) {
        const int64_t distance =
            (run[axis].begin - part[axis].begin) * taps_.geometry()[axis].dilation;
        offset += static_cast<size_t>(distance) * largest_.steps[axis];
      }
      runs[count++] = {static_cast<uint32_t>(run[axes::width].size()),
                       static_cast<uint32_t>(offset)};
      return true;
    });
    std::ranges::sort(runs, runs + count, std::greater(), &RunChain::Run::length);
    return {runs, count};
  }

  void enter(const Block& terms, const Block& patch) const {
    if (fold_.keys == nullptr) return copy_block(terms, patch);
    for_lines(terms, patch, [&](const Lines& lines) { fold_.keys->to_keys(lines, fold_.order); });
  }

  /// Inner axes are folded as one stretch, gaps and all, for as long as the gaps cost less than
  /// starting anew.
  void fold_patch(const Task& task, RunChain::Kernel kernel, std::span<const RunChain::Run> runs,
                  const Block& folded, bool accumulate) const {
    const auto item = static_cast<int64_t>(folded.item);
    const int64_t longest_gap = chain_.overhang() + cache_budget(tuning::least_run_bytes) / item;
    Box starts = folded.box;
    int64_t length = 1;
    for (; starts.rank != 0; --starts.rank) {
      const int64_t more = starts[starts.rank - 1].size() - 1;
      if (more == 0) continue;
      const int64_t step = static_cast<int64_t>(folded.steps[starts.rank - 1]) / item;
      if (step - length > longest_gap) break;
      length += more * step;
    }
    StridedLoop(starts, {&folded.steps}, StridedLoop::Run::none)
        .for_each([&](const LineBatch& batch) {
          for (size_t line = 0; line < batch.lines; ++line) {
            const size_t offset = batch.offset[0] + line * batch.step[0];
            chain_.fold(task, kernel, runs, task[patch_].data + offset, folded.data + offset,
                        length, accumulate);
          }
        });
  }

  Fold fold_;
  /// Null unless the terms may need care.
  bool (*is_plain_)(const Lines&) = nullptr;
  TapSet taps_;
  FootprintTiling tiling_;
  /// Every patch has its steps, so that the runs' offsets hold for all.
  Block largest_;
  Slot patch_;
  Slot folded_;
  Slot runs_;
  RunChain chain_;
};

}  // namespace poolpack::detail
