#pragma once

#include "operators/fold/fold.hpp"
#include "operators/geometry/regions.hpp"
#include "operators/memory/scratch.hpp"

namespace poolpack::detail {

/// What each sum of an average is divided by: the product of its windows' counts along the axes.
/// Where they vary from one narrow pixel to the next, a table spares a kernel call for each.
class Divider {
 public:
  using Visit = FunctionRef<void(const Range& pixels, const Divisors&)>;

  /// What it will be asked for. It takes tables for a row of a tile, or for a whole one.
  enum class Use : uint8_t { rows, blocks, given_counts };

  /// `counted` holds the positions whose taps count, and `tile` is the largest box of outputs.
  Divider(const Call& call, const Geometry& geometry, const Fold& fold, const Box& counted,
          const Box& tile, Use use, Scratch& scratch);

  [[nodiscard]] const Box& counted() const { return counted_; }
  /// Visits the runs of outputs along an axis that have the same count.
  void for_each_count(size_t axis, Range outputs,
                      FunctionRef<void(const Range&, int64_t)> visit) const;

  /// Visits the parts of a row of pixels, where the outer axes' counts multiply to `factor`.
  void for_each_part(const Range& pixels, int64_t channels, int64_t factor, Visit visit) const;

  /// Turns a dense block of sums into averages. False if a sum may have been NaN or infinite.
  bool divide(const Block& sums, const Block& output) const;

  /// The same, by counts that the caller has written to `given_counts`.
  [[nodiscard]] Block given_counts(const Box& outputs) const;
  /// Adds to those counts the padding that is counted. `spare` has room for a table of them.
  void count_padding(const Box& outputs, const Buffer& spare) const;
  bool divide_by_given_counts(const Block& sums, const Block& output) const;

 private:
  /// Writes the counts of a box of outputs, from the axis `first` on, in row-major order.
  void tabulate(const Box& outputs, size_t first, const Box& counted, const Buffer& table) const;
  bool divide_by_rows(const Block& sums, const Block& output) const;
  bool divide_by_table(const Block& sums, const Block& output) const;

  const Call& call_;
  const Geometry& geometry_;
  const Fold& fold_;
  Box counted_;
  /// Whether the tables cover a whole block, and not one row.
  bool by_blocks_ = false;
  /// For each element of a row: its count. For each of a row or a block: its divisor, and the
  /// reciprocal of that.
  Buffer columns_;
  Buffer counts_;
  float* reciprocals_ = nullptr;

  /// What the tables hold.
  mutable Box listed_{};
  mutable int64_t factor_ = 0;
};

}  // namespace poolpack::detail
