#include "operators/memory/plan.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "configs/platform.hpp"

#ifdef POOLPACK_POISON_SCRATCH
#include <sanitizer/asan_interface.h>
#endif

namespace poolpack::detail {
namespace {

#ifdef POOLPACK_POISON_SCRATCH
constexpr int64_t gap_bytes = 4 * cache_line;
#else
constexpr int64_t gap_bytes = 0;
#endif

constinit thread_local PlanKeeper* keeper = nullptr;

/// Null for more than the address space has.
void* allocate(int64_t bytes) {
  return bytes > PTRDIFF_MAX / 2 ? nullptr : std::malloc(static_cast<size_t>(bytes));
}

/// A small call takes no longer than counting and walking its tiles would.
bool is_one_tile(const Grid& tiles) {
  for (size_t axis = 0; axis < tiles.whole.rank; ++axis) {
    if (tiles.whole[axis].empty() || tiles.whole[axis].size() > tiles.cell[axis]) return false;
  }
  return true;
}

Slot append(int64_t& end, int64_t count, size_t item, size_t slack, bool shared) {
  if (count == 0) return {};
  const Slot slot{end, count * static_cast<int64_t>(item) + static_cast<int64_t>(slack), shared};
  end += round_up(slot.bytes, cache_line) + gap_bytes;
  return slot;
}

}  // namespace

Plan::~Plan() {
  while (owned_ != nullptr) std::free(std::exchange(owned_, *static_cast<void**>(owned_)));
}

Slot Plan::reserve(int64_t count, size_t item, size_t slack) {
  return noted(append(slice_bytes_, count, item, slack, false));
}

Slot Plan::reserve_shared(int64_t count, size_t item, size_t slack) {
  return noted(append(shared_bytes_, count, item, slack, true));
}

void Plan::share_out(const Call& call, size_t tiles) {
  threads_ = std::max(threads_, std::min(call.threads(), tiles));
}

void* Plan::own_bytes(int64_t bytes) {
  constexpr int64_t header = alignof(std::max_align_t);
  void* const block = allocate(header + bytes);
  if (block == nullptr) {
    is_whole_ = false;
    return nullptr;
  }
  *static_cast<void**>(block) = std::exchange(owned_, block);
  return static_cast<std::byte*>(block) + header;
}

int64_t Plan::arena_bytes() const {
  return cache_line + shared_bytes_ + static_cast<int64_t>(threads_) * slice_bytes_;
}

Status Plan::run_in(const Call& call, void* arena) const {
  std::byte* const start = static_cast<std::byte*>(arena) +
                           (0 - reinterpret_cast<uintptr_t>(arena)) % uintptr_t{cache_line};
#ifdef POOLPACK_POISON_SCRATCH
  const auto bytes = static_cast<size_t>(arena_bytes());
  ASAN_POISON_MEMORY_REGION(arena, bytes);
  for (size_t thread = 0; thread < threads_; ++thread) {
    for (const Slot& slot : std::span(slots_.data(), slot_count_)) {
      const Buffer buffer = Task(call, *this, start, thread)[slot];
      ASAN_UNPOISON_MEMORY_REGION(buffer.data, static_cast<size_t>(buffer.bytes));
    }
  }
  const Status status = run({call, *this, start, 0});
  ASAN_UNPOISON_MEMORY_REGION(arena, bytes);
  return status;
#else
  return run({call, *this, start, 0});
#endif
}

Status Plan::run_once(const Call& call) const {
  const int64_t bytes = arena_bytes();
  if (!is_whole_ || (Probe::active != nullptr && !Probe::active->may_run(bytes)))
    return call.out_of_memory();
  if (bytes <= tuning::stack_arena_bytes) {
    std::byte arena[tuning::stack_arena_bytes];
    return run_in(call, arena);
  }
  void* const arena = allocate(bytes);
  if (arena == nullptr) return call.out_of_memory();
  const Status status = run_in(call, arena);
  std::free(arena);
  return status;
}

PlanKeeper::PlanKeeper() { keeper = this; }
PlanKeeper::~PlanKeeper() { keeper = nullptr; }

void* room_to_keep_plan(size_t bytes) {
  return keeper != nullptr ? keeper->room_for(bytes) : nullptr;
}

Status hand_on_plan(const Call& call, Plan& plan, bool is_kept) {
  const Status status = keeper != nullptr ? keeper->take(call, plan, is_kept) : plan.run_once(call);
  if (!is_kept) plan.~Plan();
  return status;
}

void Task::for_each_range(size_t count,
                          FunctionRef<void(const Task&, size_t, size_t)> visit) const {
  const size_t threads = std::min(plan_.threads_, count);
  if (threads <= 1) return visit(*this, 0, count);
  // Each thread starts with a range of its own, and then claims whichever is next.
  const size_t ranges = std::min(count, tuning::ranges_per_thread * threads);
  const auto bound = [&](uint64_t range) { return static_cast<size_t>(range * count / ranges); };
  std::atomic<size_t> next = threads;
  call_.parallel_for(threads, [&](size_t thread) {
    const Task task(call_, plan_, shared_, thread);
    for (size_t range = thread; range < ranges; range = take_ticket(next))
      visit(task, bound(range), bound(range + 1));
  });
}

void Task::for_each_tile(const Grid& tiles,
                         FunctionRef<void(const Task&, const Box&)> visit) const {
  if (is_one_tile(tiles)) return visit(*this, tiles.whole);
  for_each_range(tiles.count(), [&](const Task& task, size_t first, size_t end) {
    tiles.for_each(first, end, [&](const Box& tile) { visit(task, tile); });
  });
}

}  // namespace poolpack::detail
