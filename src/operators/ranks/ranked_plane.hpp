// A part's input as ranks: each element's place among all of the part's, in ascending order.
// Sliding methods so work alike for every type, on no more values than there are elements.
#pragma once

#include "operators/ranks/rank_plan.hpp"

namespace poolpack::detail {

class RankedPlane {
 public:
  struct Ranks {
    /// Of each point of the largest plane. Equal elements have different ones.
    uint32_t* of_points;
    /// The point that has each rank, and the key at each point.
    uint32_t* points;
    const void* keys;
    /// NaNs have the ranks below the first. The second is the count, which padding and missing
    /// elements have for a rank.
    uint32_t first_number;
    uint32_t missing;
    bool has_gaps;
  };

  /// For parts of one channel, of this size at most.
  RankedPlane(Plan& plan, const Stencil& stencil, size_t item, const Sizes& part);

  /// The size of parts that repay their ranking, as far as the bound on memory allows if a method
  /// needs so many more bytes for each point. Nothing if not even one window fits.
  static std::optional<Sizes> part_for(const Stencil& stencil, size_t item, size_t point_bytes);

  [[nodiscard]] int64_t points() const { return plane_.volume(); }
  [[nodiscard]] Ranks rank(const Task& task, const Keys& keys, const RankPart& part) const;

 private:
  Box plane_;
  Slot keys_;
  Slot order_;
  Slot ranks_;
};

}  // namespace poolpack::detail
