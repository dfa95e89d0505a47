#pragma once

#include "operators/plan.hpp"
#include "operators/stencil.hpp"

namespace poolpack::detail {

/// Carries out a plan, with one task's scratch.
class Folder {
 public:
  Folder(const Call& call, const Plan& plan, Scratch& scratch);

  /// Folds the taps that lie in `input` into every output of `output`. Only an idempotent fold of a
  /// chunked tiling can `accumulate` onto what is there.
  void run(const Block& input, const Block& output, bool accumulate = false) const;

 private:
  void run_turned(const Block& input, const Block& output) const;
  void run_piece(const Block& input, const Block& output, bool accumulate) const;
  void run_slide(const Block& input, const Block& output) const;
  void run_pass(const Pass& pass, const FoldKernels& kernels, const Block& input,
                const Block& output, bool accumulate) const;
  void fold_rows(const FoldKernels& kernels, const Source& source, const Windows& windows,
                 const Block& output, bool accumulate) const;
  void fold_runs(const FoldKernels& kernels, const Block& plane, const Windows& windows,
                 const Block& output) const;

  const Call& call_;
  const Plan& plan_;
  std::array<std::byte*, 2> results_;
  std::byte* turned_input_;
  std::byte* turned_output_;
  std::byte* gathered_;
  double* totals_;
};

/// Adds a block of float32 sums to a dense block of as many doubles.
void add_to_totals(const Kernels& kernels, const Block& sums, double* totals);

}  // namespace poolpack::detail
