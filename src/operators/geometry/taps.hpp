// From windows to the row pointers that kernels take.
#pragma once

#include "configs/kernel_table.hpp"
#include "operators/geometry/regions.hpp"
#include "operators/memory/strided_loop.hpp"

namespace poolpack::detail {

/// A block whose row axis may be de-interleaved: pixel x is then pixel x / phases of phase
/// x % phases, so that the taps of neighbouring outputs are neighbours too.
struct TapSource {
  Block block;
  int64_t phases = 1;
  size_t phase_step = 0;

  /// The scratch that `deinterleaved` needs for a box.
  static int64_t bytes_for(Box box, size_t item, int64_t stride);
  static TapSource deinterleaved(const Kernels& kernels, const Block& block, const Window& window,
                                 const Buffer& buffer);

  /// From one output's taps to the next one's, along each axis.
  [[nodiscard]] Steps output_steps(const Windows& windows) const;
  /// The bytes that a position along an axis adds to an address.
  [[nodiscard]] size_t offset(size_t axis, int64_t position) const;
};

/// A pass's worth of one window's taps.
struct TapGroup {
  std::array<const void*, first_pass_taps> rows;
  /// What each adds to a winner's index.
  std::array<uint32_t, first_pass_taps> labels;
  /// 0 for a window that has no tap in the source.
  size_t count;
  /// How many taps came before these, and how many the window has in the source.
  int64_t done;
  int64_t total;

  [[nodiscard]] bool is_last() const { return done + static_cast<int64_t>(count) == total; }
};

/// The one nest of loops under all windows: over regions, over groups of their taps in row-major
/// order, and over batches of lines. Operand 0 of a batch is the source: its offset is to be added
/// to the group's rows. The `operands` follow. The first `blocks` of them have offsets from the
/// corner of `outputs`; the rest, like the group's labels, count from its region's first output.
class WindowLoop {
 public:
  using Visit = FunctionRef<void(const TapGroup&, const LineBatch&)>;

  WindowLoop(const TapSource& source, const Windows& windows, const Box& outputs,
             const std::initializer_list<const Steps*>& operands, size_t blocks = max_operands);

  /// For kernels that fold rows. A line is a run of outputs, unless `run` is `none`.
  void for_each_group(Visit visit, StridedLoop::Run run = StridedLoop::Run::contiguous) const;
  /// For kernels that fold runs. Each output is a line, and its one group has only its first tap.
  void for_each_start(Visit visit) const;

 private:
  void visit_regions(Visit visit, StridedLoop::Run run, bool only_first) const;

  const TapSource& source_;
  const Windows& windows_;
  const Box& outputs_;
  Steps source_steps_;
  std::array<const Steps*, max_operands> operands_{};
  size_t count_ = 1;
  size_t blocks_;
};

/// Visits each channel of a block as a dense block of one channel, de-interleaved into `buffer` if
/// it must be.
void for_each_plane(const Kernels& kernels, const Block& block, const Buffer& buffer,
                    FunctionRef<void(const Block&)> visit);

}  // namespace poolpack::detail
