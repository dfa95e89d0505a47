#include "operators/windows/census.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

Fold fold_of_marks(const Call& call, const WindowTiling& tiling, bool may_be_short) {
  if (tiling.has_whole_boxes())
    return Fold::sum(call, DataType::uint8, tiling.boxes()->geometry(),
                     may_be_short ? 1 : max_elements);
  return may_be_short && !tiling.is_chunked() ? Fold::sum_in_shorts(call, DataType::uint8)
                                              : Fold::sum(call, DataType::uint8, false);
}

}  // namespace

Census::Census(const Call& call, Plan& plan, const WindowTiling& tiling, DataType type,
               uint64_t ignored, bool may_be_short)
    : kernels_(call.kernels<CensusKernels>(type)),
      ignored_(ignored),
      fold_(fold_of_marks(call, tiling, may_be_short)),
      folder_(call, plan, tiling, fold_, DataType::uint8, Spacing::dense),
      copy_(plan.reserve(tiling.largest_chunk().volume(), size_of(type))),
      marks_(plan.reserve(tiling.largest_chunk().volume(), 1, line_slack)),
      counts_(plan.reserve(tiling.tiles().largest().volume(), fold_.result_item(), line_slack)),
      flags_(plan.reserve(tiling.tiles().largest().volume(), 1, line_slack)) {}

Block Census::sift(const Task& task, Tile& tile, const Block& elements, uint64_t substitute) const {
  const Block copy = task[copy_].block(elements.item, elements.box);
  std::byte* marks = task[marks_].data;
  for_lines(elements, copy, [&](const Lines& lines) {
    tile.has_ignored |= kernels_.sift(lines, ignored_, substitute, marks);
    marks += lines.length * lines.count;
  });
  tile.marked = elements.box;
  return copy;
}

Block Census::count(const Task& task, Tile& tile, ReadTerms read, const Box& outputs) const {
  note_path("census");
  const Block counts = task[counts_].block(fold_.result_item(), outputs);
  const auto read_marks = [&](const Box& box) {
    if (!tile.marked.contains(box) || !box.contains(tile.marked)) sift(task, tile, read(box), 0);
    return task[marks_].block(1, box);
  };
  folder_.run(task, read_marks, counts);
  return counts;
}

const uint8_t* Census::flag(const Task& task, const Block& counts, int64_t least) const {
  (counts.item == sizeof(int16_t) ? kernels_.flag_shorts : kernels_.flag_words)(
      counts.data, static_cast<size_t>(counts.box.volume()), static_cast<uint32_t>(least),
      task[flags_].data);
  return task.array<uint8_t>(flags_);
}

}  // namespace poolpack::detail
