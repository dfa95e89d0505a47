#pragma once

#include "operators/geometry/taps.hpp"
#include "operators/windows/winner_packed.hpp"

namespace poolpack::detail {

/// Finds the winners within one chunk, by a visit to each tap or from packed entries.
class WinnerFinder {
 public:
  WinnerFinder(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch);

  /// Whether `find` can go on from the winners of the chunks before.
  [[nodiscard]] bool accumulates() const { return plan_.in_order && !by_runs(); }

  /// Whether an ignored NaN wins only where a window has little else.
  [[nodiscard]] bool skips_nans() const { return skips_nans_; }
  /// An output that has no tap in the chunk may be left as it is.
  void find(const Block& chunk, const Board& board, bool accumulate) const;

 private:
  [[nodiscard]] bool by_runs() const {
    return plan_.method == Method::arg_runs || plan_.method == Method::arg_buckets;
  }
  void search_runs(const Lines& runs) const;
  void make_ramp(Scratch& scratch);
  void find_in_rows(const TapSource& source, const Board& board, bool accumulate) const;
  void find_in_runs(const Block& plane, const Board& board) const;
  void find_in_buckets(const Block& plane, const Board& board) const;

  const WinnerJob& job_;
  const WinnerPlan& plan_;
  const ArgKernels& kernels_;
  const Window& row_;
  Windows windows_;
  /// Runs give only positions. Their elements are fetched if anything will look at them.
  bool needs_values_;
  bool skips_nans_;
  /// What an index gains from one output to the next.
  Steps index_steps_{};
  Steps ramp_steps_{};
  uint32_t* ramp_ = nullptr;
  Buffer gathered_;
  std::optional<PackedFinder> packed_;
};

}  // namespace poolpack::detail
