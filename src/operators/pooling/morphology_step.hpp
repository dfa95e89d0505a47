// One of the two steps of an opening or a closing: the extremes of boxes, or of a footprint.
#pragma once

#include "operators/windows/window_folder.hpp"

namespace poolpack::detail {

class MorphologyStep {
 public:
  struct Job {
    DataType type;
    Order order;
    Geometry geometry;
    /// Null for boxes.
    const TapSet* taps;
    Spacing spacing;
    /// The elements that the plan holds for each input and each output of a tile.
    size_t per_input;
    size_t per_output;
    /// No tile need be larger.
    Box most;
  };

  MorphologyStep(const Call& call, Plan& plan, const Job& job)
      : fold_(Fold::best(call, job.type, job.order)),
        identity_(identity_of(job.type, job.order)),
        tiling_(tile(call, plan, job)),
        folder_(call, plan, tiling_, fold_, job.type, job.spacing) {}
  MorphologyStep(const MorphologyStep&) = delete;
  MorphologyStep& operator=(const MorphologyStep&) = delete;

  [[nodiscard]] uint64_t identity() const { return identity_; }
  [[nodiscard]] const Grid& tiles() const { return tiling_.tiles(); }
  [[nodiscard]] Box largest_chunk() const { return tiling_.largest_chunk(); }

  /// A folder's kernels were chosen for its tiles, and may count on their whole axes, or on a pair
  /// of rows. This gives any box those, out of `room`.
  [[nodiscard]] Box foldable(Box box, const Box& room) const {
    for (size_t axis = 0; tiling_.boxes() != nullptr && axis < axes::count; ++axis) {
      const int64_t cell = tiles().cell[axis];
      const int64_t pair = axis == axes::height ? std::min<int64_t>(cell, 2) : 1;
      const int64_t least = cell == tiles().whole[axis].size() ? cell : pair;
      if (box[axis].size() >= least) continue;
      const int64_t begin = std::min(box[axis].begin, room[axis].end - least);
      box[axis] = {begin, begin + least};
    }
    return box;
  }

  /// The results' box is `foldable`, and no larger than a tile.
  void fold(const Task& task, ReadTerms read, const Block& results) const {
    folder_.run(task, read, results);
  }

 private:
  [[nodiscard]] WindowTiling tile(const Call& call, Plan& plan, const Job& job) const {
    constexpr int64_t steps = 2;
    const size_t item = fold_.item();
    if (job.taps != nullptr) return FootprintTiling::for_extremes({plan, *job.taps}, item, steps);
    const size_t copies = job.per_input + (fold_.keys != nullptr ? 1 : 0);
    TileNeeds needs{item, item, copies * item, job.per_output * item, true};
    needs.sharers = steps;
    Tiling tiling(call, job.geometry, needs);
    for (size_t axis = 0; axis < axes::count; ++axis)
      tiling.tiles.cell[axis] = std::min(tiling.tiles.cell[axis], job.most[axis].size());
    return tiling;
  }

  Fold fold_;
  uint64_t identity_;
  WindowTiling tiling_;
  WindowFolder folder_;
};

}  // namespace poolpack::detail
