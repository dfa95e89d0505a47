// The first best element of each window, and its index.
#include "operators/memory/tasks.hpp"
#include "operators/windows/winner_search.hpp"

namespace poolpack::detail {
namespace {

/// Does one job, or two that read the same chunks.
class WinnerWorker {
 public:
  WinnerWorker(const Call& /*call*/, std::span<const WinnerJob> jobs, const WinnerPlan& plan,
               Scratch& scratch)
      : input_(jobs[0], plan, scratch) {
    for (size_t i = 0; i < jobs.size(); ++i) parts_[i].emplace(jobs[i], plan, input_, scratch);
  }

  void run(const Box& tile) const {
    for (const std::optional<Part>& part : parts_) {
      if (part) part->output.write(tile, [&](const Board& board) { part->search.search(board); });
    }
  }

 private:
  struct Part {
    Part(const WinnerJob& job, const WinnerPlan& plan, SearchInput& input, Scratch& scratch)
        : search(job, plan, input, scratch), output(job, plan.tiling.tile, scratch) {}

    ChunkSearch search;
    WinnerOutput output;
  };

  SearchInput input_;
  std::array<std::optional<Part>, 2> parts_;
};

/// Its tiles are the numbers of shares.
class WinnerShareWorker {
 public:
  using Visit = Borrowed<void(const ChunkSearch&, int64_t)>;

  WinnerShareWorker(const Call& /*call*/, const WinnerJob& job, const WinnerPlan& plan, Visit visit,
                    Scratch& scratch)
      : input_(job, plan, scratch), search_(job, plan, input_, scratch), visit_(visit) {}

  void run(const Box& share) const { visit_(search_, share[0].begin); }

 private:
  SearchInput input_;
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
                      const Winners& winners, const Winners* opposite) {
  const Order other = order == Order::max ? Order::min : Order::max;
  const WinnerJob jobs[] = {{call, window_job, order, winners},
                            {call, window_job, other, opposite != nullptr ? *opposite : winners}};
  const WinnerPlan plan(jobs[0], window_job.spacing(call, {}));
  call.note(plan.method);
  if (plan.tiling.chunked) call.note(Method::arg_chunks);
  const bool shares_out =
      call.threads() > 1 && plan.tiling.chunked && plan.tiling.tiles.count() < call.threads();
  const size_t count = opposite != nullptr ? 2 : 1;
  // There is not room for two packed searches.
  const size_t at_once = shares_out || plan.packed ? 1 : count;
  for (size_t i = 0; i < count; i += at_once) {
    POOLPACK_TRY(shares_out ? share_out_chunks(jobs[i], plan)
                            : run_tiles<WinnerWorker>(call, plan.tiling.tiles,
                                                      std::span(jobs + i, at_once), plan));
  }
  return {};
}

}  // namespace poolpack::detail
