#pragma once

#include "operators/geometry/regions.hpp"
#include "operators/memory/scratch.hpp"

namespace poolpack::detail {

/// What each sum of an average is divided by: the product of its windows' counts along the axes.
/// Along the row axis, a table spares narrow pixels a kernel call for each count.
class Divider {
 public:
  using Visit = FunctionRef<void(Range pixels, const Divisors&)>;

  /// `counted` holds the positions whose taps count, and `tile` is the largest box of outputs.
  Divider(const Call& call, const Geometry& geometry, const Box& counted, DataType sum_type,
          const Box& tile, Scratch& scratch);

  /// Visits the runs of outputs along an axis that have the same count.
  void for_each_count(size_t axis, Range outputs, FunctionRef<void(Range, int64_t)> visit) const;

  /// Visits the parts of a row of pixels, where the outer axes' counts multiply to `factor`.
  void for_each_part(Range pixels, int64_t channels, int64_t factor, Visit visit) const;

  /// Turns a block of sums into averages. False if a sum may have been NaN or infinite.
  bool divide(DivideKernel kernel, const Block& sums, const Block& output) const;

 private:
  void list_columns(Range pixels, int64_t channels) const;

  const Call& call_;
  const Geometry& geometry_;
  Box counted_;
  DataType sum_type_;
  /// For each element of a row: its count, that times the factor, and the reciprocal.
  Buffer columns_;
  Buffer counts_;
  float* reciprocals_ = nullptr;

  /// What the tables hold.
  mutable Range pixels_{0, 0};
  mutable int64_t channels_ = 0;
  mutable int64_t factor_ = 0;
  mutable int64_t least_ = 0;
  mutable int64_t most_ = 0;
};

}  // namespace poolpack::detail
