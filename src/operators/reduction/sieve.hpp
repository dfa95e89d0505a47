#pragma once

#include "configs/fold_kernels.hpp"
#include "configs/search_kernels.hpp"
#include "operators/base/selector.hpp"
#include "operators/memory/plan.hpp"

namespace poolpack::detail {

/// Offers a selector those elements of a run that it could keep, and hardly any others.
///
/// The best k elements lie in the k pieces whose extremes are best. So one quick pass finds those,
/// and only they are filtered.
class Sieve {
 public:
  /// For lines of `length` elements, which come in runs of at most `longest`.
  Sieve(const Call& call, Plan& plan, const Ranking& ranking, int64_t k, int64_t length,
        int64_t longest);

  /// `origin` is the position of the run's first element.
  void sift(const Task& task, const std::byte* elements, size_t length, size_t origin,
            Selector& selector) const;

 private:
  struct Run {
    const std::byte* elements;
    /// The same, with the worst element for each that is ignored.
    const std::byte* cleaned;
    size_t length;
    size_t origin;
    /// A key below which it has nothing of use.
    int64_t floor;
  };

  /// Whether earlier runs have left a bar that so little passes that pieces would be no quicker.
  [[nodiscard]] bool is_bar_high(const Task& task, const Run& run, const Selector& selector) const;
  [[nodiscard]] Run without_gaps(const Task& task, Run run, int64_t bar) const;
  /// False if the pieces' extremes do not tell, as when one of the best has `gap_key` or less.
  bool filter_best_pieces(const Task& task, const Run& run, int64_t gap_key,
                          Selector& selector) const;
  void filter_all(const Task& task, const Run& run, Selector& selector) const;
  void filter(const Task& task, const Run& run, size_t at, size_t count, Selector& selector) const;

  const Ranking& ranking_;
  const RankKernels& kernels_;
  const FoldKernels& extremes_;
  size_t k_;
  /// 0 if runs are too short for pieces.
  size_t piece_ = 0;
  Slot passed_;
  Slot cleaned_;
  Slot piece_extremes_;
  Slot best_pieces_;
};

}  // namespace poolpack::detail
