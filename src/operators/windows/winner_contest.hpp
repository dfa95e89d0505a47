// Winners of overlapping windows, at a cost that grows with the logarithm of their sides. Elements
// enter with a key and a ticket, as kernels/contest.hpp describes. Axis by axis, a few rounds then
// leave at each position the winner of the window that starts there.
#pragma once

#include "operators/windows/winner_plan.hpp"

namespace poolpack::detail {

class Contest {
 public:
  Contest(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch);

  void search(const Board& board) const;

 private:
  /// Fills the board from the `taps` of its windows. Returns false if all lie in the padding.
  [[nodiscard]] bool run_heat(const Box& taps, const Board& board) const;
  void enter(const Block& elements, const Block& keys) const;
  /// Takes the entries along an axis, and leaves one for each of `outputs`.
  void play(Block& keys, size_t axis, Range padded, int64_t taps, Range outputs) const;
  void award(const Block& keys, uint32_t base, const Board& board) const;
  void number_positions() const;

  const WinnerJob& job_;
  const Heats& heats_;
  const ContestKernels& kernels_;
  /// The largest heat's input with its padding. Every heat is laid out as that is.
  Box field_;
  size_t lane_;
  /// From a key to its ticket, in bytes.
  size_t plane_;
  TensorAccess input_;
  Buffer entries_;
  Buffer elements_;
  /// What each position of the field adds to an index.
  uint32_t* labels_;
  SpareBoard rivals_;
};

}  // namespace poolpack::detail
