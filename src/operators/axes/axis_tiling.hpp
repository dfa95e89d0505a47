// How an operator along axes walks its input. A tile is some whole lines along the reduced axes, so
// tiles are independent. It is read in chunks, from its start on.
#pragma once

#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {

/// Bit a stands for axis a.
using AxisSet = uint32_t;

inline size_t extent(const Box& box, size_t axis) { return static_cast<size_t>(box[axis].size()); }

/// For a box of [outer, axis, inner].
inline Box with_axis(Box box, Range range) {
  box[1] = range;
  return box;
}

/// A shape whose neighbouring axes are joined if they are both reduced or both kept.
struct JoinedAxes {
  /// Axes of size 1 are left out, and those of `seams` stay apart from the ones before them.
  static JoinedAxes of(const Shape& shape, AxisSet reduced, AxisSet seams);
  /// Exactly [outer, axis, inner].
  static JoinedAxes around(const Shape& shape, size_t axis);

  [[nodiscard]] bool is_reduced(size_t axis) const { return (reduced >> axis & 1) != 0; }
  [[nodiscard]] size_t last_reduced() const;
  /// The product of the kept axes after one.
  [[nodiscard]] int64_t inner(size_t axis) const;
  /// A box with one position along each reduced axis.
  [[nodiscard]] Box results(Box box) const;

  Box whole;
  AxisSet reduced;
};

/// All in elements.
struct ChunkLimits {
  /// What suits the cache, for elements of `item` bytes.
  static ChunkLimits for_cache(size_t item);
  /// One thread needs no chunks for a single axis that it reads where it lies. A remote input has
  /// longer rows.
  void suit_storage(const Call& call, const ConstTensor& input, const JoinedAxes& axes);

  /// A chunk's extent along the reduced axes follows from these two and from the sizes of the axes
  /// from the first reduced one on. It has at most `chunk` elements, in rows of at most `row`.
  int64_t chunk;
  int64_t row;
  /// A smaller chunk takes in more lines, until it has so many.
  int64_t tile;
};

class AxisTiling {
 public:
  AxisTiling(const JoinedAxes& joined, const ChunkLimits& limits);

  /// Reserves what `fold_chunks` needs, for so many bytes from each line of a chunk. Threads take a
  /// tile each, or if there are too few of those, a chunk each.
  /// `may_share_chunks` is false where a tile reads too little of the axis to have several.
  void share_out(const Call& call, Plan& plan, size_t partial_bytes, bool may_share_chunks = true);

  [[nodiscard]] Box largest_chunk() const { return Box::of(axes.whole.rank, chunk_); }
  [[nodiscard]] Box largest_results() const { return axes.results(largest_chunk()); }
  [[nodiscard]] int64_t most_lines() const { return lines_; }
  [[nodiscard]] bool is_chunked() const { return is_chunked_; }

  using Visit = FunctionRef<void(const Task&, const Box&)>;
  void for_each_tile(const Task& task, Visit visit) const;
  /// In any order.
  void for_each_chunk(const Task& task, const Box& tile, Visit visit) const;
  /// Calls `fold(task, chunk, partial)` for a tile's chunks in any order, and then `merge(partial,
  /// is_first)` in row-major order. So a result cannot depend on the threads.
  void fold_chunks(const Task& task, const Box& tile,
                   FunctionRef<void(const Task&, const Box&, std::byte*)> fold,
                   FunctionRef<void(const std::byte*, bool)> merge) const;

  JoinedAxes axes;
  /// An operator whose lines have several results may cut these further, before `share_out`.
  Grid tiles;

 private:
  Sizes chunk_{};
  int64_t lines_ = 1;
  bool is_chunked_ = false;
  bool shares_chunks_ = false;
  /// The partial results of as many chunks as are folded between two merges.
  Slot partials_;
  size_t partial_bytes_ = 0;
};

}  // namespace poolpack::detail
