// A call has two halves. Planning picks its kernels and sizes its working memory, and touches no
// element. Running takes the plan and one arena, and allocates nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "operators/base/call.hpp"
#include "operators/memory/box.hpp"

namespace poolpack::detail {

/// A buffer's place in the arena. The default has no bytes, and gives a null buffer.
struct Slot {
  int64_t offset = 0;
  int64_t bytes = 0;
  /// Whether all threads have the same one, or each its own.
  bool shared = false;

  explicit operator bool() const { return bytes != 0; }
};

class Task;

/// A plan borrows the elements of its tensors and nothing else: no option, shape or `Call`. It does
/// not change as it runs, and may run any number of times.
class Plan {
 public:
  Plan() = default;
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  virtual ~Plan();

  /// Room on each thread for `count` elements of `item` bytes and `slack` bytes more, on a cache
  /// line. A count of 0 takes none.
  Slot reserve(int64_t count, size_t item = 1, size_t slack = 0);
  /// The same, once for all threads.
  Slot reserve_shared(int64_t count, size_t item = 1, size_t slack = 0);
  /// Gives a slice of the arena to as many threads as can work on so many tiles.
  void share_out(const Call& call, size_t tiles);
  /// Memory that lives as long as the plan, for its copy of a list. Empty if there is none to be
  /// had, and the plan then does not run.
  template <class T>
  std::span<T> own(size_t count) {
    T* const entries = static_cast<T*>(own_bytes(static_cast<int64_t>(count) * int64_t{sizeof(T)}));
    return {entries, entries != nullptr ? count : 0};
  }

  /// With the room that it takes to align it.
  [[nodiscard]] int64_t arena_bytes() const;
  /// Whether it got all the memory that it owns.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] bool owns_memory() const { return owned_ != nullptr; }

  /// `arena` has `arena_bytes()`, whose contents do not matter.
  Status run_in(const Call& call, void* arena) const;
  /// The same, in an arena that lasts as long.
  Status run_once(const Call& call) const;

 private:
  friend class Task;

  virtual Status run(const Task& task) const = 0;

  void* own_bytes(int64_t bytes);
  /// A list of the slots lets AddressSanitizer see the gaps between them.
  Slot noted(const Slot& slot) {
#ifdef POOLPACK_POISON_SCRATCH
    if (slot) slots_.at(slot_count_++) = slot;
#endif
    return slot;
  }

  int64_t shared_bytes_ = 0;
  int64_t slice_bytes_ = 0;
  size_t threads_ = 1;
  /// Each owned block starts with a pointer to the one before.
  void* owned_ = nullptr;
  bool is_whole_ = true;
#ifdef POOLPACK_POISON_SCRATCH
  std::array<Slot, 64> slots_{};
  size_t slot_count_ = 0;
#endif
};

/// One thread's part in a run.
class Task {
 public:
  [[nodiscard]] const Call& call() const { return call_; }

  [[nodiscard]] Buffer operator[](const Slot& slot) const {
    if (!slot) return {};
    return {(slot.shared ? shared_ : slice_) + slot.offset, slot.bytes};
  }
  template <class T>
  [[nodiscard]] T* array(const Slot& slot) const {
    return reinterpret_cast<T*>((*this)[slot].data);
  }

  // These two are for the task that a plan is run with. They share their work among the threads,
  // and return when it is done. The first thread's slice is this task's own.

  /// Calls `visit(task, first, end)` for ranges that together cover `count`.
  void for_each_range(size_t count, FunctionRef<void(const Task&, size_t, size_t)> visit) const;
  void for_each_tile(const Grid& tiles, FunctionRef<void(const Task&, const Box&)> visit) const;

 private:
  friend class Plan;

  Task(const Call& call, const Plan& plan, std::byte* shared, size_t thread)
      : call_(call),
        plan_(plan),
        shared_(shared),
        slice_(shared + plan.shared_bytes_ + static_cast<int64_t>(thread) * plan.slice_bytes_) {}

  const Call& call_;
  const Plan& plan_;
  std::byte* shared_;
  std::byte* slice_;
};

/// While one lives, it gets the plans of the operators that its thread calls, to run when it likes.
class PlanKeeper {
 public:
  PlanKeeper();
  PlanKeeper(const PlanKeeper&) = delete;
  PlanKeeper& operator=(const PlanKeeper&) = delete;

  /// A place for the next plan, on a cache line. Null leaves that plan to its operator.
  virtual void* room_for(size_t bytes) = 0;
  /// Gives the operator's status. A plan that `is_kept` lies in the room, and is now the keeper's
  /// to destroy.
  virtual Status take(const Call& call, Plan& plan, bool is_kept) = 0;

 protected:
  ~PlanKeeper();
};

// The parts of `plan_and_run` that need not know the plan's type.
void* room_to_keep_plan(size_t bytes);
Status hand_on_plan(const Call& call, Plan& plan, bool is_kept);

/// How every operator ends, once its arguments are checked: it makes one plan, and runs it, unless
/// there is a keeper.
template <class SomePlan, class... Arguments>
Status plan_and_run(const Call& call, Arguments&&... arguments) {
  static_assert(alignof(SomePlan) <= cache_line);
  alignas(SomePlan) std::byte room[sizeof(SomePlan)];
  void* const kept = room_to_keep_plan(sizeof room);
  Plan* const plan =
      new (kept != nullptr ? kept : room) SomePlan(call, std::forward<Arguments>(arguments)...);
  return hand_on_plan(call, *plan, kept != nullptr);
}

}  // namespace poolpack::detail
