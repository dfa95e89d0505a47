#include "operators/memory/tasks.hpp"

#include <algorithm>
#include <atomic>

namespace poolpack::detail {

Status run_tasks(const Call& call, size_t count, FunctionRef<void(Scratch&, size_t, size_t)> task) {
  const size_t threads = std::min(call.threads(), count);
  const size_t tasks = std::min(count, threads > 1 ? tuning::tasks_per_thread * threads : 1);
  std::atomic<bool> starved = false;
  call.parallel_for(tasks, [&](size_t index) {
    const auto bound = [&](uint64_t i) { return static_cast<size_t>(i * count / tasks); };
    Probe* const probe = Probe::current();
    Scratch scratch;
    if (probe != nullptr && probe->rehearses) scratch.doom();
    task(scratch, bound(index), bound(index + 1));
    if (scratch.failed()) starved = true;
    if (probe != nullptr && probe->most_scratch < scratch.held())
      probe->most_scratch = scratch.held();
  });
  return starved ? call.out_of_memory() : Status{};
}

}  // namespace poolpack::detail
