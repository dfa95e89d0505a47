// Folds the windows of a tiling's tiles: at once, or chunk by chunk.
#pragma once

#include <optional>

#include "operators/memory/plan.hpp"
#include "operators/windows/tile_fold.hpp"
#include "operators/windows/tiling.hpp"

namespace poolpack::detail {

/// Gives the terms in a box of the input. They stay valid until the next call.
using ReadTerms = FunctionRef<Block(const Box&)>;

/// The terms as keys in `room`, if the fold wants those.
Block as_keys(const Fold& fold, const Block& terms, const Buffer& room);

class Folder {
 public:
  /// What it will be asked for.
  enum class Use : uint8_t { states, averages, both };

  /// It borrows the tiling, which its plan owns too. `spacing` is as for `TileFold`.
  Folder(const Call& call, Plan& plan, const Tiling& tiling, const Fold& fold, Spacing spacing,
         Use use = Use::states);

  /// Writes a tile's states, or its extremes. The tiling may be chunked only if they are exact.
  void run(const Task& task, ReadTerms read, const Block& results) const;
  /// For a tiling with no chunks. False if an average may be NaN or infinite.
  [[nodiscard]] bool average(const Task& task, const Block& terms, const Counts& counts,
                             const Block& results) const;

  /// For a chunked tiling: writes a tile's sums to a dense block of `int64` or `float64`.
  void total(const Task& task, ReadTerms read, const Block& totals, DataType type) const;

 private:
  using Merge = FunctionRef<void(const Block& states, const Block& into)>;

  void accumulate(const Task& task, ReadTerms read, const Block& results, Merge merge) const;
  Block fold_chunk(const Task& task, const Chunk& chunk, Block terms) const;

  const Tiling& tiling_;
  Fold fold_;
  Spacing spacing_;
  /// Empty if the tiling is chunked. Each chunk then has one of its own.
  std::optional<TileFold> to_states_;
  std::optional<TileFold> to_averages_;
  Slot scratch_;
  Slot keys_;
  /// For chunks: their states, and a copy of those for each output that has them in common.
  Slot states_;
  Slot repeated_;
};

/// Adds a block of sums to one of totals, which are `int64` or `float64`.
void add_to_totals(const Block& sums, DataType sum_type, const Block& totals, DataType type);

}  // namespace poolpack::detail
