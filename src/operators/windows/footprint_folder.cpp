#include "operators/windows/footprint_folder.hpp"

#include <algorithm>
#include <bit>

#include "configs/fold_kernels.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

FootprintFolder::FootprintFolder(const Call& call, Plan& plan, const FootprintTiling& tiling,
                                 const Fold& fold, DataType type)
    : fold_(fold),
      is_sum_(fold.algebra != Fold::Algebra::idempotent),
      tiling_(tiling),
      largest_(Block::dense(nullptr, fold.item(), tiling.largest_patch())),
      patch_(plan.reserve(largest_.box.volume(), fold.item())),
      folded_(plan.reserve(largest_.box.volume(), fold.item())),
      runs_(plan.reserve(
          is_sum_ ? tiling.parts.largest().volume() : tiling.taps.most_runs(tiling.parts.cell),
          sizeof(RunChain::Run))),
      chain_(plan, fold.item(),
             tiling.halo(axes::width) == 0
                 ? 0
                 : tiling.geometry()[axes::width].dilation * largest_.box[axes::channels].end,
             tiling.parts.cell[axes::width], largest_.box.volume(),
             is_sum_ ? 2 : tuning::run_chain_fan) {
  if (fold.kernels->bare != fold.kernels->rows)
    is_plain_ = call.kernels<ExtremeKernels>(type).is_plain;
}

void FootprintFolder::run(const Task& task, ReadTerms read, const Block& results) const {
  note_path(tiling_.is_chunked() ? "footprint parts" : "footprint");
  const Block states = folded(task, results.box);
  bool started = false;
  bool plain = is_plain_ != nullptr;
  tiling_.parts.for_each(
      [&](const Box& part) { started |= fold_part(task, read, part, states, started, plain); });
  if (!started) fill_block(task.call(), states, fold_.identity);
  if (fold_.keys != nullptr)
    for_lines(states, results, fold_.keys->from_keys);
  else
    copy_block(states, results);
}

void FootprintFolder::total(const Task& task, ReadTerms read, const Block& totals,
                            DataType type) const {
  note_path("footprint parts");
  const Block sums = folded(task, totals.box);
  fill_block(task.call(), totals, encode(type, -0.0));
  tiling_.parts.for_each([&](const Box& part) {
    if (bool plain = false; fold_part(task, read, part, sums, false, plain))
      add_to_totals(sums, fold_.sum_type, totals, type);
  });
}

Block FootprintFolder::folded(const Task& task, const Box& tile) const {
  Block block{task[folded_].data, fold_.item(), tile, largest_.steps};
  for (const size_t axis : axes::spatial)
    block.steps[axis] *= static_cast<size_t>(tiling_.geometry()[axis].stride);
  return block;
}

bool FootprintFolder::fold_part(const Task& task, ReadTerms read, const Box& part,
                                const Block& folded, bool accumulate, bool& plain) const {
  const Block patch{task[patch_].data, fold_.item(), place_patch(folded.box, part), largest_.steps};
  const Box inside = patch.box.within(tiling_.geometry().inputs());
  if (inside.empty()) return false;
  const std::span<const RunChain::Run> runs = list_runs(task, part);
  if (runs.empty()) return false;
  for_each_margin(patch.box, inside, [&](const Box& margin) {
    fill_block(task.call(), patch.part(margin), fold_.identity);
  });
  const Block entered = patch.part(inside);
  enter(read(inside), entered);
  if (plain)
    for_lines(entered, entered, [&](const Lines& lines) { plain = plain && is_plain_(lines); });
  fold_patch(task, plain ? fold_.kernels->bare : fold_.kernels->rows, runs, folded, accumulate);
  return true;
}

Box FootprintFolder::place_patch(const Box& tile, const Box& part) const {
  Box patch = tile;
  for (const size_t axis : axes::spatial) {
    const Window& window = tiling_.geometry()[axis];
    const int64_t begin = window.reach(tile[axis]).begin + part[axis].begin * window.dilation;
    patch[axis] = {begin, begin + tiling_.patch_length(axis, tile[axis].size())};
  }
  return patch;
}

// No tap of a sum may count twice, so its runs are cut into powers of two.
std::span<const RunChain::Run> FootprintFolder::list_runs(const Task& task, const Box& part) const {
  auto* const runs = task.array<RunChain::Run>(runs_);
  size_t count = 0;
  const auto step = [&](size_t axis) {
    return static_cast<size_t>(tiling_.geometry()[axis].dilation) * largest_.steps[axis];
  };
  tiling_.taps.for_each_run(part, [&](const Box& run) {
    size_t offset = 0;
    for (const size_t axis : axes::spatial)
      offset += static_cast<size_t>(run[axis].begin - part[axis].begin) * step(axis);
    for (size_t left = length_of(run[axes::width]), length = 0; left != 0; left -= length) {
      length = is_sum_ ? std::bit_floor(left) : left;
      runs[count++] = {static_cast<uint32_t>(length), static_cast<uint32_t>(offset)};
      offset += length * step(axes::width);
    }
    return true;
  });
  // Offsets rise in row-major order whatever the patch, so this settles the order of a sum.
  std::sort(runs, runs + count, [](RunChain::Run a, RunChain::Run b) {
    return a.length != b.length ? a.length > b.length : a.offset < b.offset;
  });
  return {runs, count};
}

void FootprintFolder::enter(const Block& terms, const Block& patch) const {
  if (fold_.keys == nullptr && terms.item == patch.item) return copy_block(terms, patch);
  for_lines(terms, patch, [&](const Lines& lines) {
    if (fold_.keys != nullptr) return fold_.keys->to_keys(lines, fold_.order);
    // A term becomes a wider state as the fold of one row.
    const Span row{0, 1, 0};
    fold_.kernels->first->spans[0]({lines.input, 0, lines.output, 0, lines.length, &row, 1, 1,
                                    Sharing::none, 1, 0, lines.count, lines.input_step,
                                    lines.output_step});
  });
}

/// Inner axes are folded as one stretch, gaps and all, for as long as the gaps cost less than
/// starting anew.
void FootprintFolder::fold_patch(const Task& task, RunChain::Kernel kernel,
                                 std::span<const RunChain::Run> runs, const Block& folded,
                                 bool accumulate) const {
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
          chain_.fold(task, kernel, runs, task[patch_].data + offset, folded.data + offset, length,
                      accumulate);
        }
      });
}

}  // namespace poolpack::detail
