// `ignore` for extremes and their positions. Gaps are replaced with the element that loses to all
// others, so only a result that equals this one needs a second look.
#pragma once

#include <atomic>

#include "operators/base/element_bits.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/plan.hpp"

namespace poolpack::detail {

class GapFiller {
 public:
  /// What the chunks of a tile held, on whichever threads.
  struct Found {
    std::atomic<bool> gaps = false;
    std::atomic<bool> real_losers = false;
  };

  GapFiller(Plan& plan, DataType type, Order order, uint64_t ignored, const Box& largest)
      : type_(type),
        ignored_(ignored),
        loser_(identity_of(type, order)),
        copy_(plan.reserve(largest.volume(), size_of(type))) {}

  [[nodiscard]] uint64_t ignored() const { return ignored_; }

  [[nodiscard]] Block without_gaps(const Task& task, const Block& block, Found& found) const {
    const Block copy = task[copy_].block(block.item, block.box);
    const Replaced replaced = replace_block(task.call(), type_, block, copy, ignored_, loser_);
    if (replaced.any) found.gaps = true;
    if (replaced.ambiguous) found.real_losers = true;
    return copy;
  }

  /// 0 for each gap, and 1 for the others.
  [[nodiscard]] Block presence(const Task& task, const Block& block) const {
    return presence_of(task, block, ignored_);
  }

  /// Flags the results that are beyond doubt, and returns whether that is all of them.
  bool flag_winners(const Task& task, const Block& results, uint8_t* flags) const {
    flag_block(task.call(), presence_of(task, results, loser_), flags);
    return std::memchr(flags, 0, static_cast<size_t>(results.box.volume())) == nullptr;
  }

 private:
  [[nodiscard]] Block presence_of(const Task& task, const Block& block, uint64_t absent) const {
    const Block copy = task[copy_].block(block.item, block.box);
    presence_block(task.call(), type_, block, copy, absent);
    return copy;
  }

  DataType type_;
  uint64_t ignored_;
  uint64_t loser_;
  Slot copy_;
};

}  // namespace poolpack::detail
