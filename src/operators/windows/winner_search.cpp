#include "operators/windows/winner_search.hpp"

namespace poolpack::detail {

ChunkSearch::ChunkSearch(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch)
    : job_(job),
      tiling_(plan.tiling),
      may_miss_(!plan.in_order || job.geometry[job.geometry.row_axis()].edges != nullptr),
      input_(job.call, job.input, job.geometry.inputs(), tiling_.chunk, scratch),
      finder_(job, plan, scratch),
      rivals_(job, tiling_.chunked && !finder_.accumulates() ? tiling_.tile.volume() : 0, scratch) {
}

void ChunkSearch::search(const Board& board, Range share) const {
  find(board, share, [](const Block& chunk) { return chunk; });
}

void ChunkSearch::find(const Board& board, Range share,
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
