// Winners at the price of maxima. Elements are packed with their positions into entries, as
// `Packing` describes, and those go through whatever plan suits a plain maximum of the windows.
#pragma once

#include "operators/fold/runner.hpp"
#include "operators/windows/winner_plan.hpp"

namespace poolpack::detail {

class PackedFinder {
 public:
  PackedFinder(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch);

  /// Fills the whole board from one chunk.
  void find(const Block& chunk, const Board& board) const;

 private:
  /// Numbers a chunk's positions, and the corners of a tile's windows.
  void label(Box chunk, const Box& tile) const;
  /// Folds the entries of a chunk into dense results for a tile.
  void fold(const Box& chunk, const Box& tile, const Buffer& results) const;
  /// Returns false if some float64 has won only by its ticket.
  bool award(const Block& chunk, uint32_t ticket, const Board& board) const;
  /// Makes entries of the ranks of float64 elements, which leave room for a ticket.
  void pack_ranks(const Block& elements, uint32_t ticket) const;

  const WinnerJob& job_;
  const WinnerPlan& plan_;
  FoldRunner runner_;
  size_t entry_bytes_;
  /// For a chunk that is not dense.
  Buffer elements_;
  Buffer entries_;
  Buffer results_;
  /// For float64: the results without tickets, and room to sort in.
  Buffer maxima_;
  uint32_t* order_;
  /// An index is its winner's label, less that of its window's corner if taps have weights.
  uint32_t* labels_;
  uint32_t* corners_;
  mutable Sizes labelled_{};
};

}  // namespace poolpack::detail
