// Turns a loop over a box into as few kernel calls as its operands' steps allow.
#pragma once

#include <initializer_list>

#include "configs/kernel_table.hpp"
#include "operators/box.hpp"
#include "poolpack/backend.hpp"

namespace poolpack::detail {

inline constexpr size_t max_operands = 5;
using PerOperand = std::array<size_t, max_operands>;

/// One kernel call's share of a box: `lines` runs of `length` positions.
struct Slab {
  size_t length;
  size_t lines;
  PerOperand offset;
  /// From one position of a run to the next, and from one line to the next.
  PerOperand unit;
  PerOperand step;
};

class Sweep {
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
  Sweep(const Box& box, std::initializer_list<const Steps*> operands, Run run = Run::contiguous);

  /// Visits the slabs in row-major order.
  void for_each(FunctionRef<void(const Slab&)> visit) const;

 private:
  struct Loop {
    size_t count;
    PerOperand step;
  };

  /// Innermost first: the run, the lines, and the rest.
  std::array<Loop, max_axes + 1> loops_;
  size_t depth_ = 1;
};

/// Walks two blocks of the same size side by side.
void for_lines(const Block& input, const Block& output, FunctionRef<void(const Lines&)> visit);

void fill_block(const Backend& backend, const Block& block, uint32_t bits);
void copy_block(const Block& input, const Block& output);

/// A block of halves as dense floats in `buffer`.
Block widen_block(const Kernels& kernels, const Block& halves, std::byte* buffer);

/// Copies pixels that lie apart into a dense block, which has `gather_slack` bytes to spare. A
/// pixel is the last axis.
void gather_block(const Kernels& kernels, const Block& input, const Block& output);

}  // namespace poolpack::detail
