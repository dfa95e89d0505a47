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
        ignores_nans_(is_float(type) && key_of(type, ignored) == nan_key(type)),
        copy_(plan.reserve(largest.volume(), size_of(type))) {}

  [[nodiscard]] uint64_t ignored() const { return ignored_; }

  /// Calls `fold(block)`, which writes `results`, so that they are those of the block without gaps.
  void fold_without_gaps(const Task& task, const Block& block, const Block& results, Found& found,
                         FunctionRef<void(const Block&)> fold) const {
    const auto replace = [&](const Block& from, const Block& to) {
      return replace_block(task.call(), type_, from, to, ignored_, loser_);
    };
    // Most no-data values lose by themselves, until a line has nothing else.
    if (!ignores_nans_ && !found.gaps) {
      fold(block);
      const Replaced doubts = replace(results, task[copy_].block(block.item, results.box));
      if (!doubts.any && !doubts.ambiguous) return;
    }
    const Block copy = task[copy_].block(block.item, block.box);
    const Replaced replaced = replace(block, copy);
    if (replaced.any) found.gaps = true;
    if (replaced.ambiguous) found.real_losers = true;
    fold(copy);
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
  bool ignores_nans_;
  Slot copy_;
};

}  // namespace poolpack::detail
