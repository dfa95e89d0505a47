// Counts the elements of each window that are not ignored. Each element becomes a mark, a byte of 0
// or 1, and those are summed as integers, whatever the elements' type.
#pragma once

#include "operators/windows/window_folder.hpp"

namespace poolpack::detail {

class Census {
 public:
  /// What a tiling must allow for, beyond the `needs` of its own fold.
  static TileNeeds adding_to(TileNeeds needs) {
    needs.state += sizeof(int32_t);
    needs.per_input += 1 + needs.item;
    needs.per_output += sizeof(int32_t) + 1;
    needs.copies = true;
    // Copies, marks and counts all want a place in the cache.
    needs.item *= 2;
    return needs;
  }

  /// It borrows the tiling. The counts are `int32`, unless they `may_be_short` and the fold of
  /// bytes has a way in 16 bits.
  Census(const Call& call, Plan& plan, const WindowTiling& tiling, DataType type, uint64_t ignored,
         bool may_be_short);

  /// What is known of one tile.
  struct Tile {
    /// The elements whose marks are at hand.
    Box marked{};
    bool has_ignored = false;
  };

  /// Marks some elements, and gives a dense copy with `substitute` for those that are ignored.
  Block sift(const Task& task, Tile& tile, const Block& elements, uint64_t substitute) const;
  /// Gives a dense block of counts. `read` gives elements, should their marks be gone.
  Block count(const Task& task, Tile& tile, ReadTerms read, const Box& outputs) const;
  /// Gives a flag for each of those counts, as `blank_block` takes them: 1 if it is at least
  /// `least`.
  [[nodiscard]] const uint8_t* flag(const Task& task, const Block& counts, int64_t least) const;

  /// The room for that copy, and for those counts.
  [[nodiscard]] const Slot& copy() const { return copy_; }
  [[nodiscard]] const Slot& counts() const { return counts_; }

 private:
  const CensusKernels& kernels_;
  uint64_t ignored_;
  Fold fold_;
  WindowFolder folder_;
  Slot copy_;
  Slot marks_;
  Slot counts_;
  Slot flags_;
};

}  // namespace poolpack::detail
