// Folds a block along its reduced axes, last axis first, with the kernels for runs and for rows.
//
// The last axis of all goes as runs. Any other goes as rows, in passes. If those are narrow, row i
// is first folded into row i mod g, for a g that fills the lanes, and so on until one row is left.
// Every choice that orders a sum follows from the block's reduced sizes and the tensor's inner
// ones.
#pragma once

#include "operators/axes/axis_tiling.hpp"
#include "operators/axes/turning.hpp"

namespace poolpack::detail {

/// The lines are the first of `taps` rows each.
struct TappedLines {
  Lines lines;
  size_t taps;
  size_t tap_step;
};

/// Narrow rows share cache lines, so a pass can take more of them than of wide ones, which must
/// not outnumber the ways of a cache. This sets the order of sums.
inline constexpr size_t most_pass_taps = 32;
inline size_t pass_taps(int64_t row_bytes) { return row_bytes < 1024 ? most_pass_taps : 12; }

/// Calls `fold(rows, first_tap)` for each pass of up to `pass` taps.
void for_each_pass(const TappedLines& job, size_t pass, bool accumulate,
                   FunctionRef<void(const Rows&, size_t)> fold);

/// Calls `visit` for the runs along an axis that has only axes of size 1 after it, and for their
/// places in `results`.
void for_runs(const Block& input, size_t axis, const Block& results,
              FunctionRef<void(const Lines&)> visit);

class AxisFold {
 public:
  static AxisFold extremes(const Call& call, DataType type, Order order);
  static AxisFold sums(const Call& call, DataType type);

  void reserve(Plan& plan, const AxisTiling& tiling);

  /// Writes a dense result for each of the block's lines, and returns their type. The sums of
  /// integers are `int32` or `float64`.
  DataType run(const Task& task, const JoinedAxes& axes, const Block& block, void* results) const;
  /// Folds one row of extremes into another.
  void merge(const void* row, void* into, size_t length) const;

 private:
  /// Each stage folds the results of the one before. All after the last are like it.
  struct Stage {
    const FoldKernels* kernels;
    DataType result;
  };

  explicit AxisFold(size_t item) : item_(item) {}

  size_t item_;
  std::array<Stage, 3> stages_{};
  std::array<Slot, 2> scratch_;
};

}  // namespace poolpack::detail
