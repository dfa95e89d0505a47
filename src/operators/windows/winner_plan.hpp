#pragma once

#include "operators/fold/plan.hpp"
#include "operators/windows/winner_board.hpp"

namespace poolpack::detail {

struct WinnerPlan {
  WinnerPlan(const WinnerJob& job, Spacing spacing);
  WinnerPlan(const WinnerPlan&) = delete;
  WinnerPlan& operator=(const WinnerPlan&) = delete;

  Method method = Method::arg_direct;
  Tiling tiling;
  /// Whether each chunk has taps of every window, all of which follow those of the chunk before.
  bool in_order = true;
  /// For `arg_packed`: how to fold the entries.
  std::optional<Plan> packed;

 private:
  void plan_fold(const WinnerJob& job);

  FoldKernels entry_kernels_{};
};

}  // namespace poolpack::detail
