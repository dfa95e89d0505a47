// Folds a set of runs, as Horner's rule sums a polynomial. The running result is widened from each
// length of run to the next shorter one, and each run joins it as a single tap when what is left of
// the widening is its own length. So a run costs one tap, a length two more, and all that is kept
// between the steps is two lines that stay in the first-level cache.
#pragma once

#include <span>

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
  /// for more than `most_outputs`.
  RunChain(Plan& plan, size_t item, int64_t spacing, int64_t longest, int64_t most_outputs);

  /// The elements beyond its outputs that a fold works on.
  [[nodiscard]] int64_t overhang() const { return overhang_; }

  /// Output i is the best of the window whose corner is element i of the input. The runs are in
  /// order of falling length.
  void fold(const Task& task, Kernel kernel, std::span<const Run> runs, const std::byte* input,
            std::byte* output, int64_t count, bool accumulate) const;

 private:
  void fold_piece(const Task& task, Kernel kernel, std::span<const Run> runs,
                  const std::byte* input, std::byte* output, size_t count, bool accumulate) const;

  size_t item_;
  size_t spacing_;
  int64_t overhang_;
  int64_t piece_;
  std::array<Slot, 2> lines_;
};

}  // namespace poolpack::detail
