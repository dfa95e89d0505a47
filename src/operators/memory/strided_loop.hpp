// Turns a loop over a box into as few kernel calls as its operands' steps allow.
#pragma once

#include <initializer_list>
#include <span>

#include "operators/memory/box.hpp"

namespace poolpack::detail {

inline constexpr size_t max_operands = 5;
using PerOperand = std::array<size_t, max_operands>;

/// One kernel call's share of a box: `lines` runs of `length` positions.
struct LineBatch {
  size_t length;
  size_t lines;
  PerOperand offset;
  /// From one position of a run to the next, and from one line to the next.
  PerOperand unit;
  PerOperand step;
};

class StridedLoop {
 public:
  /// What the kernel can take as a run.
  enum class Run : uint8_t {
    /// The last axis, and those before it for as long as every operand stays contiguous.
    contiguous,
    /// The same, but only the last operand needs to be contiguous.
    strided,
    /// Nothing: each position is a line.
    none,
  };

  /// `box` must not be empty.
  StridedLoop(const Box& box, std::span<const Steps* const> operands, Run run);
  StridedLoop(const Box& box, const std::initializer_list<const Steps*>& operands,
              Run run = Run::contiguous)
      : StridedLoop(box, std::span(operands.begin(), operands.size()), run) {}

  /// Visits the batches in row-major order. Their offsets count from `origin`.
  void for_each(FunctionRef<void(const LineBatch&)> visit, const PerOperand& origin = {}) const;

 private:
  struct Loop {
    size_t count;
    PerOperand step;
  };

  /// Innermost first: the run, the lines, and the rest.
  std::array<Loop, max_axes + 1> loops_;
  size_t depth_ = 1;
};

}  // namespace poolpack::detail
