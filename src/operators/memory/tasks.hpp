// How every operator runs: its tiles are shared out among tasks, each with a worker and a scratch.
#pragma once

#include "operators/base/call.hpp"
#include "operators/memory/box.hpp"
#include "operators/memory/scratch.hpp"

namespace poolpack::detail {

/// Calls `task(scratch, first, end)` for ranges that together cover `count` tiles.
Status run_tasks(const Call& call, size_t count, FunctionRef<void(Scratch&, size_t, size_t)> task);

/// Each task makes a `Worker(call, arguments..., scratch)`, which takes all the memory that it will
/// need, and calls its `run(tile)` for some of the tiles, in order.
template <class Worker, class... Arguments>
Status run_tiles(const Call& call, const Grid& tiles, Arguments&&... arguments) {
  return run_tasks(call, tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    Worker worker(call, arguments..., scratch);
    if (!scratch.failed()) tiles.for_each(first, end, [&](const Box& tile) { worker.run(tile); });
  });
}

}  // namespace poolpack::detail
