#include "operators/windows/winner_search.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// Packing costs far more than replacing, and one NaN anywhere would waste all of a long search.
bool is_worth_a_try(const WinnerJob& job, const WinnerPlan& plan) {
  return !plan.packed && !(plan.tiling.chunked && job.ignores_nan());
}

}  // namespace

SearchInput::SearchInput(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch)
    : access_(job.call, job.input, job.geometry.inputs(), plan.tiling.chunk, scratch),
      copy_(job.ignored && !access_.is_staged()
                ? scratch.buffer(plan.tiling.chunk.volume(), size_of(job.type))
                : access_.staging()) {}

Block SearchInput::read(const Box& chunk) {
  if (held_.contains(chunk) && chunk.contains(held_)) return access_.open(chunk);
  held_ = chunk;
  return access_.read(chunk);
}

Block SearchInput::spare(const Block& chunk) {
  held_.rank = 0;
  return copy_.block(chunk.item, chunk.box);
}

ChunkSearch::ChunkSearch(const WinnerJob& job, const WinnerPlan& plan, SearchInput& input,
                         Scratch& scratch)
    : job_(job),
      tiling_(plan.tiling),
      may_miss_((!plan.in_order && !plan.packed) ||
                job.geometry[job.geometry.row_axis()].edges != nullptr),
      input_(input),
      finder_(job, plan, scratch),
      rivals_(job, tiling_.chunked && !finder_.accumulates() ? tiling_.tile.volume() : 0, scratch),
      witnesses_(job, job.ignored ? tiling_.tile.volume() : 0, scratch),
      hopeful_(!job.ignored || job.ignored == job.identity || finder_.skips_nans() ||
               is_worth_a_try(job, plan)) {}

void ChunkSearch::search(const Board& board, const Range& share) const {
  if (!hopeful_) return search_present(board, share);
  find(board, share, [](const Block& chunk) { return chunk; });
  if (!job_.ignored || !holds(board, *job_.ignored)) return;
  if (*job_.ignored == job_.identity) return board.settle(job_, board);
  hopeful_ = finder_.skips_nans();
  search_present(board, share);
}

bool ChunkSearch::holds(const Board& board, uint64_t bits) const {
  return replace_block(job_.call, job_.type, board.values, board.values, bits, bits).any;
}

/// The identity stands in for ignored elements. Where it wins and may also be data, a second search
/// finds the first element that is present.
void ChunkSearch::search_present(const Board& board, const Range& share) const {
  Replaced seen{};
  const auto without = [&](uint64_t ignored, const Block& chunk) {
    const Block copy = input_.spare(chunk);
    const Replaced some = replace_block(job_.call, job_.type, chunk, copy, ignored, job_.identity);
    seen = {seen.any || some.any, seen.ambiguous || some.ambiguous};
    return copy;
  };
  find(board, share, [&](const Block& chunk) { return without(*job_.ignored, chunk); });
  if (!seen.any || !holds(board, job_.identity)) return;
  if (!seen.ambiguous) return board.settle(job_, board);

  const Board witnesses = witnesses_.of(board.values.box);
  find(witnesses, share, [&](const Block& chunk) {
    const Block marks = input_.spare(chunk);
    presence_block(job_.call, job_.type, chunk, marks, *job_.ignored);
    return without(0, marks);
  });
  board.settle(job_, witnesses);
}

void ChunkSearch::find(const Board& board, const Range& share,
                       FunctionRef<Block(const Block&)> prepare) const {
  const Box& tile = board.values.box;
  if (may_miss_) board.clear(job_);
  int64_t count = 0;
  tiling_.for_each_chunk(job_.geometry, tile, [&](const Box& box) {
    const int64_t number = count++;
    if (number < share.begin || number >= share.end) return;
    const Block chunk = prepare(input_.read(box));
    const bool first = number == share.begin;
    if (first || finder_.accumulates()) return finder_.find(chunk, board, !first);
    const Board rivals = rivals_.of(tile);
    if (may_miss_) rivals.clear(job_);
    finder_.find(chunk, rivals, false);
    board.merge(job_, rivals);
  });
}

}  // namespace poolpack::detail
