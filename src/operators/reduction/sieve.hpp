#pragma once

#include "configs/fold_kernels.hpp"
#include "configs/search_kernels.hpp"
#include "operators/base/selector.hpp"
#include "operators/memory/block_ops.hpp"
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
        int64_t longest)
      : ranking_(ranking),
        kernels_(call.kernels<SearchKernels>(ranking.type).rank),
        extremes_(call.kernels<ExtremeKernels>(ranking.type)[ranking.order]),
        k_(static_cast<size_t>(k)),
        passed_(plan.reserve(std::min<int64_t>(tuning::top_piece, longest), sizeof(uint32_t))),
        cleaned_(plan.reserve(ranking.ignored ? longest : 0, ranking.item)) {
    // Ranking the pieces and filtering k of them should cost about the same.
    int64_t piece = cache_budget(tuning::least_ranked_piece);
    if (longest / piece < 2 * k) return;
    const int64_t most = std::min(tuning::longest_ranked_bytes / static_cast<int64_t>(ranking.item),
                                  longest / (2 * k));
    while (piece * piece < 4 * length / k && 2 * piece <= most) piece *= 2;
    piece_ = static_cast<size_t>(piece);
    piece_extremes_ = plan.reserve(longest / piece, ranking.item);
    best_pieces_ = plan.reserve(Selector::bytes_for(ranking, k, longest / piece));
  }

  /// `origin` is the position of the run's first element.
  void sift(const Task& task, const std::byte* elements, size_t length, size_t origin,
            Selector& selector) const {
    const Run given{elements, elements, length, origin, Ranking::no_bar};
    const bool has_pieces =
        piece_ != 0 && length / piece_ > k_ && !is_bar_high(task, given, selector);
    // Most no-data values are too poor to be the best of a piece.
    if (has_pieces && ranking_.ignored && ranking_.ignored_key != ranking_.key_of_nan &&
        filter_best_pieces(task, given, *ranking_.ignored_key, selector))
      return;
    const Run run = without_gaps(task, given, selector.bar(origin));
    const int64_t gap_key = ranking_.ignored ? ranking_.worst_key : Ranking::no_bar;
    if (!has_pieces || !filter_best_pieces(task, run, gap_key, selector))
      filter_all(task, run, selector);
  }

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
  [[nodiscard]] bool is_bar_high(const Task& task, const Run& run, const Selector& selector) const {
    if (!selector.has_bar()) return false;
    const size_t count = std::min(tuning::top_piece, run.length);
    const size_t passed = kernels_.filter(run.elements, nullptr, count, selector.bar(run.origin),
                                          ranking_.flip, task.array<uint32_t>(passed_));
    return passed * piece_ < count / 4;
  }

  // The selector refuses ignored elements anyway, but they must not flood it or hide other
  // elements.
  [[nodiscard]] Run without_gaps(const Task& task, Run run, int64_t bar) const {
    if (!ranking_.ignored ||
        (ranking_.ignored_key < bar && ranking_.ignored_key != ranking_.key_of_nan))
      return run;
    std::byte* const cleaned = task[cleaned_].data;
    const Replaced found =
        task.call()
            .kernels<ElementKernels>(ranking_.type)
            .replace({run.elements, 0, cleaned, 0, run.length, 1}, *ranking_.ignored,
                     identity_of(ranking_.type, ranking_.order));
    const bool may_have_worse =
        ranking_.nans_rank_last() && ranking_.ignored_key != ranking_.key_of_nan;
    run.cleaned = cleaned;
    if (!found.ambiguous && !may_have_worse) run.floor = ranking_.worst_key + 1;
    return run;
  }

  /// False if the pieces' extremes do not tell, as when one of the best has `gap_key` or less.
  bool filter_best_pieces(const Task& task, const Run& run, int64_t gap_key,
                          Selector& selector) const {
    const size_t item = ranking_.item;
    const size_t pieces = run.length / piece_;
    std::byte* const extremes = task[piece_extremes_].data;
    extremes_.runs({run.cleaned, piece_ * item, extremes, item, piece_, pieces});
    if (ranking_.nans_rank_last()) {
      // A NaN hides the numbers in its piece.
      uint64_t any = 0;
      extremes_.runs({extremes, 0, &any, 0, pieces, 1});
      if (ranking_.key_at(&any) == ranking_.key_of_nan) return false;
    }

    Selector best(ranking_, k_, task[best_pieces_].data, best_pieces_.bytes);
    best.raise_bar(std::max(selector.bar(run.origin), run.floor));
    filter_all(task, {extremes, extremes, pieces, 0, Ranking::no_bar}, best);
    best.prune();
    if (best.bar(0) <= gap_key) return false;
    selector.raise_bar(best.bar(0));
    // Were the run sorted, the best piece would spare the selector all the others.
    if (k_ > top_lines_limit) best.sort();
    note_path("top of the best pieces");
    for (size_t place = 0; place < best.size(); ++place)
      filter(task, run, best[place].position * piece_, piece_, selector);
    if (const size_t rest = run.length % piece_; rest != 0)
      filter(task, run, run.length - rest, rest, selector);
    return true;
  }

  // The first stretches are short, so that there soon is a bar.
  void filter_all(const Task& task, const Run& run, Selector& selector) const {
    for (size_t at = 0, count = 0; at < run.length; at += count) {
      count = std::min({std::max(k_ + 32, 3 * at), tuning::top_piece, run.length - at});
      filter(task, run, at, count, selector);
      if (!selector.has_bar() && at + count < run.length) selector.prune();
    }
  }

  void filter(const Task& task, const Run& run, size_t at, size_t count, Selector& selector) const {
    const int64_t bar = std::max(selector.bar(run.origin + at), run.floor);
    if (bar > ranking_.best_key && bar > ranking_.key_of_nan) return;
    // Only comparing the run with itself stops the NaNs, where they rank last.
    const std::byte* const from = run.cleaned + at * ranking_.item;
    const bool stops_nans = ranking_.nans_rank_last() && ranking_.key_of_nan < bar;
    auto* const passed = task.array<uint32_t>(passed_);
    const size_t found =
        kernels_.filter(from, stops_nans ? from : nullptr, count, bar, ranking_.flip, passed);
    if (found != 0)
      selector.offer(run.elements + at * ranking_.item, {passed, found}, run.origin + at);
  }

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
