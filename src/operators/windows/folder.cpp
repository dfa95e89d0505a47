#include "operators/windows/folder.hpp"

#include "operators/base/element_bits.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// A dense copy of a block in `room`, repeated along the axes on which `box` is longer.
Block repeat(Block block, const Box& box, const Buffer& room) {
  for (size_t axis = 0; axis < box.rank; ++axis) {
    if (block.box[axis].size() != box[axis].size()) block.steps[axis] = 0;
  }
  block.box = box;
  const Block copy = room.block(block.item, box);
  copy_block(block, copy);
  return copy;
}

template <class Sum, class Total>
void add_as(const Block& sums, const Block& totals) {
  for_each_pair<Sum, Total>(sums, totals,
                            [](Sum sum, Total& total) { total += static_cast<Total>(sum); });
}

}  // namespace

Block as_keys(const Fold& fold, const Block& terms, const Buffer& room) {
  if (fold.keys == nullptr) return terms;
  note_path("keys");
  const Block keys = room.block(terms.item, terms.box);
  for_lines(terms, keys, [&](const Lines& lines) { fold.keys->to_keys(lines, fold.order); });
  return keys;
}

void add_to_totals(const Block& sums, DataType sum_type, const Block& totals, DataType type) {
  const bool wide = sum_type == DataType::float64;
  if (type == DataType::int64)
    (wide ? add_as<double, int64_t> : add_as<int32_t, int64_t>)(sums, totals);
  else
    (wide ? add_as<double, double> : add_as<float, double>)(sums, totals);
}

Folder::Folder(const Call& call, Plan& plan, const Tiling& tiling, const Fold& fold,
               Spacing spacing, Use use)
    : tiling_(tiling), fold_(fold), spacing_(std::max(spacing, Spacing::dense_rows)) {
  if (fold.keys != nullptr) keys_ = plan.reserve(tiling.largest_chunk().volume(), fold.item());
  const Box tile = tiling.tiles.largest();
  if (tiling.is_chunked()) {
    scratch_ = plan.reserve(tiling.chunk_scratch(fold.item()));
    states_ = plan.reserve(tile.volume(), fold.item());
    repeated_ = plan.reserve(tile.volume(), std::max(fold.item(), sizeof(double)));
    return;
  }
  // Planes lie end to end only if they are read whole.
  Box planes = tiling.geometry().inputs();
  planes[axes::outer] = tile[axes::outer];
  if (!tiling.reach(tile).contains(planes)) spacing = spacing_;
  const auto plan_fold = [&](std::optional<TileFold>& planned, bool divides) {
    return planned.emplace(call, fold, tiling.geometry(), tile, spacing, divides).scratch_bytes();
  };
  scratch_ = plan.reserve(std::max(use != Use::averages ? plan_fold(to_states_, false) : 0,
                                   use != Use::states ? plan_fold(to_averages_, true) : 0));
}

void Folder::run(const Task& task, ReadTerms read, const Block& results) const {
  if (to_states_) {
    const Block terms = as_keys(fold_, read(tiling_.reach(results.box)), task[keys_]);
    to_states_->run(task.call(), task[scratch_], terms, results, nullptr);
  } else {
    fill_block(task.call(), results, fold_.identity);
    accumulate(task, read, results, [&](const Block& states, const Block& into) {
      for_lines(states, into, [&](const Lines& lines) {
        fold_.kernels->rows({&lines.input, 1, 0, lines.input_step, lines.output, lines.output_step,
                             lines.length, lines.count, true});
      });
    });
  }
  if (fold_.keys != nullptr) for_lines(results, results, fold_.keys->from_keys);
}

bool Folder::average(const Task& task, const Block& terms, const Counts& counts,
                     const Block& results) const {
  return to_averages_->run(task.call(), task[scratch_], terms, results, &counts);
}

void Folder::total(const Task& task, ReadTerms read, const Block& totals, DataType type) const {
  fill_block(task.call(), totals, type == DataType::int64 ? 0 : encode(type, -0.0));
  accumulate(task, read, totals, [&](const Block& sums, const Block& into) {
    add_to_totals(sums, fold_.sum_type, into, type);
  });
}

// The chunks that all outputs have in common come first, and go into the first output alone.
void Folder::accumulate(const Task& task, ReadTerms read, const Block& results, Merge merge) const {
  note_path("chunks");
  Box first = results.box;
  for (const size_t axis : axes::spatial) {
    if (tiling_.is_cut(axis)) first[axis].end = first[axis].begin + 1;
  }
  const auto sweep = [&](bool common) {
    tiling_.for_each_chunk(results.box, [&](const Chunk& chunk) {
      const auto slides = [&](size_t axis) { return tiling_.is_cut(axis) && !chunk.common[axis]; };
      if (std::ranges::none_of(axes::spatial, slides) != common) return;
      const Box& outputs = common ? first : chunk.outputs;
      Block states = fold_chunk(task, chunk, as_keys(fold_, read(chunk.inputs), task[keys_]));
      if (states.box.volume() != outputs.volume())
        states = repeat(states, outputs, task[repeated_]);
      merge(states, results.part(outputs));
    });
  };
  sweep(true);
  if (!first.contains(results.box))
    copy_block(repeat(results.part(first), results.box, task[repeated_]), results);
  sweep(false);
}

Block Folder::fold_chunk(const Task& task, const Chunk& chunk, Block terms) const {
  Box outputs = chunk.outputs;
  Sizes sizes{};
  for (size_t axis = 0; axis < axes::count; ++axis) {
    if (tiling_.is_cut(axis)) {
      terms.box[axis] = {0, chunk.geometry[axis].inputs};
      outputs[axis] = {0, chunk.geometry[axis].outputs};
    }
    sizes[axis] = outputs[axis].size();
  }
  const Block states = task[states_].block(fold_.item(), outputs);
  TileFold(task.call(), fold_, chunk.geometry, Box::of(axes::count, sizes), spacing_, false)
      .run(task.call(), task[scratch_], terms, states, nullptr);
  return states;
}

}  // namespace poolpack::detail
