#pragma once

#include "operators/fold/plan.hpp"
#include "operators/fold/slide_runner.hpp"
#include "operators/geometry/taps.hpp"

namespace poolpack::detail {

/// Carries out a plan, with one task's scratch.
class FoldRunner {
 public:
  FoldRunner(const Call& call, const Plan& plan, Scratch& scratch);

  /// Folds the taps that lie in `input` into every output of `output`. Only an idempotent fold of a
  /// chunked tiling can `accumulate` onto what is there.
  void run(const Block& input, const Block& output, bool accumulate = false) const;

  /// Sums into `sums`, which has room for a piece, and from there writes averages. A slide does
  /// without. False if a float32 sum may have been NaN or infinite.
  bool average(const Block& input, const Block& output, const Divider& divider,
               const Buffer& sums) const;

 private:
  bool convey(const Block& input, const Block& output, const Box& counted) const;
  void run_turned(const Block& input, const Block& output) const;
  void run_piece(const Block& input, const Block& output, bool accumulate) const;
  void run_passes(const Block& input, const Block& output, bool accumulate) const;
  /// A pass, with its window moved to the taps that lie in `input`.
  [[nodiscard]] Pass aligned(Pass pass, const Box& input, const Box& output) const;
  void add_rest(Pass pass, const FoldKernels& kernels, const Block& origin,
                const Block& output) const;
  void run_pass(const Pass& pass, const FoldKernels& kernels, const Block& input,
                const Block& output, bool accumulate) const;
  void fold_rows(const FoldKernels& kernels, const TapSource& source, const Windows& windows,
                 const Block& output, bool accumulate) const;
  void fold_runs(const FoldKernels& kernels, const Block& plane, const Windows& windows,
                 const Block& output) const;

  const Call& call_;
  const Plan& plan_;
  ConveyorRunner conveyor_;
  mutable std::optional<SlideRunner> slide_;
  mutable bool conveys_;
  std::array<Buffer, 3> results_;
  Buffer turned_input_;
  Buffer turned_output_;
  Buffer gathered_;
  double* totals_;
};

}  // namespace poolpack::detail
