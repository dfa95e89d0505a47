// The two sorting networks of a plan. Windows that have all their taps take one that finds only the
// wanted ranks. The others take one that sorts further, and choose by their count.
#pragma once

#include "operators/ranks/keys.hpp"
#include "operators/ranks/network_program.hpp"
#include "operators/ranks/stencil.hpp"

namespace poolpack::detail {

/// Which of the compiled networks has a window's shape and quantile, if any does.
std::optional<size_t> compiled_square(const Stencil& stencil, const Quantile& quantile);

/// How many windows below each other are worth sharing an interpreted network.
int64_t shared_windows(const Window& down, int64_t outputs, const Keys& keys);

/// A measure of an interpreted network's speed: its lanes, as far as stores keep up with them.
int64_t useful_lanes(const Keys& keys);

class NetworkSet {
 public:
  /// Where a tap lies, in bytes from its window's corner.
  using Offset = FunctionRef<size_t(int64_t z, int64_t y, int64_t x)>;

  /// An interpreted network has `windows` at most. Without `may_have_gaps` there is none for gaps.
  NetworkSet(Plan& plan, const Stencil& stencil, const Keys& keys, const Quantile& quantile,
             int64_t windows, bool may_have_gaps, Offset offset);

  /// The job needs only its keys, its results and their sizes.
  void sort_whole(const Task& task, NetworkJob job) const;
  /// So do the gaps only their flags, their coding and their counts.
  void sort_gapped(const Task& task, NetworkJob job, NetworkGaps gaps) const;

 private:
  void assemble(Plan& plan, const Stencil& stencil, RankPair places, size_t windows,
                bool may_have_gaps, Offset offset);
  template <class Key>
  void find_thresholds(Plan& plan, const Quantile& quantile, size_t lanes);
  void complete(const Task& task, NetworkJob& job, const NetworkProgram& program) const;

  NetworkKernels kernels_{};
  uint32_t tap_count_ = 0;
  std::array<uint32_t, most_network_taps> taps_{};
  const void* thresholds_ = nullptr;
  NetworkProgram whole_{};
  NetworkProgram gapped_{};
  Slot wires_;
};

/// Whether a window may be cut, or hold a missing element or a NaN.
bool may_have_gaps(const Stencil& stencil, const Keys& keys);

/// Makes some keys the padding of a network with gaps, whose flags lie so many bytes after them.
void mark_padding(const Call& call, const Block& keys, size_t flags);

}  // namespace poolpack::detail
