// The first best element of each window, and its index.
#include "operators/memory/tasks.hpp"
#include "operators/windows/winner_search.hpp"

namespace poolpack::detail {
namespace {

class WinnerWorker {
 public:
  WinnerWorker(const Call& /*call*/, const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch)
      : search_(job, plan, scratch), output_(job, plan.tiling.tile, scratch) {}

  void run(const Box& tile) const {
    output_.write(tile, [&](const Board& board) { search_.search(board); });
  }

 private:
  ChunkSearch search_;
  WinnerOutput output_;
};

/// Its tiles are the numbers of shares.
class WinnerShareWorker {
 public:
  using Visit = Borrowed<void(const ChunkSearch&, int64_t)>;

  WinnerShareWorker(const Call& /*call*/, const WinnerJob& job, const WinnerPlan& plan, Visit visit,
                    Scratch& scratch)
      : search_(job, plan, scratch), visit_(visit) {}

  void run(const Box& share) const { visit_(search_, share[0].begin); }

 private:
  ChunkSearch search_;
  Visit visit_;
};

/// For fewer tiles than threads: each thread searches a share of a tile's chunks. Merging is exact,
/// so the number of shares leaves no trace.
Status share_out_chunks(const WinnerJob& job, const WinnerPlan& plan) {
  const Call& call = job.call;
  const auto threads = static_cast<int64_t>(call.threads());
  Scratch scratch;
  const WinnerOutput output(job, plan.tiling.tile, scratch);
  const SpareBoard boards(job, threads * plan.tiling.tile.volume(), scratch);
  if (scratch.failed()) return call.out_of_memory();

  Status status;
  plan.tiling.tiles.for_each([&](const Box& tile) {
    int64_t chunks = 0;
    plan.tiling.for_each_chunk(job.geometry, tile, [&](const Box&) { ++chunks; });
    const int64_t shares = std::clamp<int64_t>(chunks, 1, threads);
    if (!status.ok()) return;
    output.write(tile, [&](const Board& board) {
      const auto board_of = [&](int64_t i) { return i == 0 ? board : boards.of(tile, i); };
      const auto search_share = [&](const ChunkSearch& search, int64_t i) {
        search.search(board_of(i), {i * chunks / shares, (i + 1) * chunks / shares});
      };
      status =
          run_tiles<WinnerShareWorker>(call, {Box::of(1, {shares}), {1}}, job, plan, search_share);
      for (int64_t i = 1; i < shares && status.ok(); ++i) board.merge(job, board_of(i));
    });
  });
  return status;
}

}  // namespace

Status window_winners(const Call& call, const WindowJob& window_job, Order order,
                      const Winners& winners) {
  const WinnerJob job(call, window_job, order, winners);
  const WinnerPlan plan(job, window_job.spacing(call, {}));
  call.note(plan.method);
  if (plan.tiling.chunked) call.note(Method::arg_chunks);
  if (call.threads() > 1 && plan.tiling.chunked && plan.tiling.tiles.count() < call.threads())
    return share_out_chunks(job, plan);
  return run_tiles<WinnerWorker>(call, plan.tiling.tiles, job, plan);
}

}  // namespace poolpack::detail
