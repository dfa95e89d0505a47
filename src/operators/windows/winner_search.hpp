#pragma once

#include "operators/windows/winner_finder.hpp"

namespace poolpack::detail {

/// A task's way to the input. It stages a chunk once for searches that follow each other.
class SearchInput {
 public:
  SearchInput(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch);

  Block read(const Box& chunk);
  /// Room for a chunk's elements as `ignore` changes them. It may be where `read` has put them.
  Block spare(const Block& chunk);

 private:
  TensorAccess access_;
  Buffer copy_;
  Box held_{};
};

/// Finds a tile's winners chunk by chunk.
class ChunkSearch {
 public:
  ChunkSearch(const WinnerJob& job, const WinnerPlan& plan, SearchInput& input, Scratch& scratch);

  /// Fills the board from those of its chunks whose numbers lie in `share`.
  void search(const Board& board, const Range& share = {0, INT64_MAX}) const;

 private:
  /// Finds the winners of the chunks as `prepare` makes them.
  void find(const Board& board, const Range& share, FunctionRef<Block(const Block&)> prepare) const;

  /// Whether some value of the board matches `bits`.
  [[nodiscard]] bool holds(const Board& board, uint64_t bits) const;
  void search_present(const Board& board, const Range& share) const;

  const WinnerJob& job_;
  const Tiling& tiling_;
  /// Whether a chunk may have no tap of some window.
  bool may_miss_;
  SearchInput& input_;
  WinnerFinder finder_;
  SpareBoard rivals_;

  // For `ignore`.
  SpareBoard witnesses_;
  /// Whether to try without it first. A winner that does not match is right as it is.
  mutable bool hopeful_;
};

}  // namespace poolpack::detail
