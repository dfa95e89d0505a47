#pragma once

#include "operators/fold/plan.hpp"
#include "operators/geometry/taps.hpp"

namespace poolpack::detail {

/// Carries out a plan, with one task's scratch.
class FoldRunner {
 public:
  FoldRunner(const Call& call, const Plan& plan, Scratch& scratch);

  /// Folds the taps that lie in `input` into every output of `output`. Only an idempotent fold of a
  /// chunked tiling can `accumulate` onto what is there.
  void run(const Block& input, const Block& output, bool accumulate = false) const;

 private:
  void run_turned(const Block& input, const Block& output) const;
  void run_piece(const Block& input, const Block& output, bool accumulate) const;
  void run_slide(const Block& input, const Block& output) const;
  void run_pass(const Pass& pass, const FoldKernels& kernels, const Block& input,
                const Block& output, bool accumulate) const;
  void fold_rows(const FoldKernels& kernels, const TapSource& source, const Windows& windows,
                 const Block& output, bool accumulate) const;
  void fold_runs(const FoldKernels& kernels, const Block& plane, const Windows& windows,
                 const Block& output) const;

  const Call& call_;
  const Plan& plan_;
  std::array<Buffer, 2> results_;
  Buffer turned_input_;
  Buffer turned_output_;
  Buffer gathered_;
  double* totals_;
};

/// Adds a block of float32 sums to a dense block of as many doubles.
void add_to_totals(const Kernels& kernels, const Block& sums, double* totals);

}  // namespace poolpack::detail
