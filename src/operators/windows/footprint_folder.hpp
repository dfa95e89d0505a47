// Windows that are not boxes. A tile's terms are copied into a patch that is padded with the
// identity. Every tap is then a fixed offset into one flat array, whatever the axes, the channels
// and the dilations, and a result is made for each position of the patch. Those that are no output
// are left behind.
#pragma once

#include "operators/windows/folder.hpp"
#include "operators/windows/footprint_tiling.hpp"
#include "operators/windows/run_chain.hpp"

namespace poolpack::detail {

class FootprintFolder {
 public:
  /// `type` is that of the terms.
  FootprintFolder(const Call& call, Plan& plan, const FootprintTiling& tiling, const Fold& fold,
                  DataType type);

  /// These two are as in `Folder`.
  void run(const Task& task, ReadTerms read, const Block& results) const;
  void total(const Task& task, ReadTerms read, const Block& totals, DataType type) const;

 private:
  /// The outputs, each where its window's corner is in the patch.
  [[nodiscard]] Block folded(const Task& task, const Box& tile) const;
  /// False, with nothing done, if no window has a tap of the part. `plain` is cleared once the
  /// terms need care.
  bool fold_part(const Task& task, ReadTerms read, const Box& part, const Block& folded,
                 bool accumulate, bool& plain) const;
  [[nodiscard]] Box place_patch(const Box& tile, const Box& part) const;
  [[nodiscard]] std::span<const RunChain::Run> list_runs(const Task& task, const Box& part) const;
  void enter(const Block& terms, const Block& patch) const;
  void fold_patch(const Task& task, RunChain::Kernel kernel, std::span<const RunChain::Run> runs,
                  const Block& folded, bool accumulate) const;

  Fold fold_;
  bool is_sum_;
  /// Null unless the terms may need care.
  bool (*is_plain_)(const Lines&) = nullptr;
  FootprintTiling tiling_;
  /// Every patch has its steps, so that the runs' offsets hold for all.
  Block largest_;
  Slot patch_;
  Slot folded_;
  Slot runs_;
  RunChain chain_;
};

}  // namespace poolpack::detail
