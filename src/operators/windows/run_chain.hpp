// Folds a set of runs, as Horner's rule sums a polynomial. The running result is widened from each
// length of run to the next shorter one, and each run joins it as a single tap when what is left of
// the widening is its own length. So a run costs one tap, a length two more, and all that is kept
// between the steps is two lines that stay in the first-level cache.
#pragma once

#include <span>
#include <utility>

#include "operators/memory/plan.hpp"

namespace poolpack::detail {

class RunChain {
 public:
  struct Run {
    uint32_t length;
    /// From a window's corner to the first tap, in bytes.
    uint32_t offset;
  };
  using Kernel = void (*)(const Rows&);

  /// A run's taps are `spacing` elements apart, and there are `longest` at most. No call will ask
  /// for more than `most_outputs`. One step widens its result `fan` times at most. If that and all
  /// lengths are powers of two, no tap counts twice.
  RunChain(Plan& plan, size_t item, int64_t spacing, int64_t longest, int64_t most_outputs,
           size_t fan)
      : item_(item),
        fan_(fan),
        spacing_(static_cast<size_t>(spacing)),
        overhang_((longest - 1) * spacing),
        piece_(
            std::max(divide_up(cache_budget(tuning::run_chain_bytes), static_cast<int64_t>(item)),
                     tuning::halos_in_tile * overhang_)) {
    for (Slot& line : lines_) line = plan.reserve(std::min(piece_, most_outputs) + overhang_, item);
  }

  /// The elements beyond its outputs that a fold works on.
  [[nodiscard]] int64_t overhang() const { return overhang_; }

  /// Output i is the fold of the window whose corner is element i of the input. The runs are in
  /// order of falling length.
  void fold(const Task& task, Kernel kernel, std::span<const Run> runs, const std::byte* input,
            std::byte* output, int64_t count, bool accumulate) const {
    for (int64_t done = 0; done < count; done += piece_) {
      const size_t offset = static_cast<size_t>(done) * item_;
      fold_piece(task, kernel, runs, input + offset, output + offset,
                 static_cast<size_t>(std::min(piece_, count - done)), accumulate);
    }
  }

 private:
  void fold_piece(const Task& task, Kernel kernel, std::span<const Run> runs,
                  const std::byte* input, std::byte* output, size_t count, bool accumulate) const {
    std::array<const void*, 16> taps;
    std::byte* earlier = task[lines_[0]].data;
    std::byte* line = task[lines_[1]].data;
    auto run = runs.begin();
    // `earlier` has still to be widened over `owed` taps, and `line` will have to be over `width`.
    for (size_t owed = 0, width = run->length;;) {
      Rows step{taps.data(),
                0,
                0,
                0,
                width == 1 ? output : line,
                0,
                count + (width - 1) * spacing_,
                1,
                width == 1 && accumulate};
      const auto add = [&](const std::byte* tap) {
        if (step.taps == taps.size()) {
          kernel(step);
          step.taps = 0;
          step.accumulate = true;
        }
        taps[step.taps++] = tap;
      };
      for (size_t shift = 0; shift < owed; shift += width)
        add(earlier + std::min(shift, owed - width) * spacing_ * item_);
      for (; run != runs.end() && run->length == width; ++run) add(input + run->offset);
      kernel(step);
      if (width == 1) return;

      std::swap(earlier, line);
      owed = width;
      width = std::max<size_t>(run != runs.end() ? run->length : 1, (owed + fan_ - 1) / fan_);
    }
  }

  size_t item_;
  size_t fan_;
  size_t spacing_;
  int64_t overhang_;
  int64_t piece_;
  std::array<Slot, 2> lines_;
};

}  // namespace poolpack::detail
