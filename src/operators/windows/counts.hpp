// How many taps each window has: the product of its counts along the axes, or what is left of a
// footprint. An average's sums are divided by these.
#pragma once

#include "operators/windows/tap_set.hpp"

namespace poolpack::detail {

class Counts {
 public:
  /// It borrows `taps`, which may be null.
  Counts(const Geometry& geometry, bool counts_padding, const TapSet* taps = nullptr);
  /// 1 for each output of a geometry, so that its sums stay as they are.
  static Counts ones(const Geometry& geometry);

  /// No count is larger.
  [[nodiscard]] int64_t most() const { return most_; }
  /// Whether padding counts for some of these outputs.
  [[nodiscard]] bool has_padding(const Box& outputs) const;

  /// Adds each output's count, times `sign`, to a dense block of integers of 16 or 32 bits.
  void add_to(const Block& block, int sign) const;
  /// Visits boxes that together are those of some outputs whose counts are below `least`.
  void for_each_short(const Box& outputs, int64_t least, FunctionRef<void(const Box&)> visit) const;

  // The rest is along one axis, and not for a footprint.

  [[nodiscard]] uint32_t at(size_t axis, int64_t output) const {
    return static_cast<uint32_t>(geometry_[axis].taps(output, counted_[axis]).count);
  }
  /// Those of some outputs that all have the count `full`.
  [[nodiscard]] Range uncut(size_t axis, const Range& outputs) const {
    return geometry_[axis].uncut(outputs, counted_[axis]);
  }
  [[nodiscard]] uint32_t full(size_t axis) const {
    return static_cast<uint32_t>(geometry_[axis].size);
  }
  /// Writes the count of each of some outputs `repeats` times, as a `type` of sums.
  void list(size_t axis, const Range& outputs, size_t repeats, DataType type, void* counts) const;

 private:
  /// So many outputs in a row whose windows have the same taps, by their numbers along the axis.
  struct Alike {
    size_t outputs;
    Range taps;
    int64_t count;
  };
  using VisitPiece = FunctionRef<void(const Box&, std::span<const Alike>)>;

  template <class Visit>
  void for_each_alike(size_t axis, const Range& outputs, Visit visit) const;
  /// Cuts some outputs into pieces whose rows all have the same counts, and lists those.
  void for_each_piece(const Box& outputs, VisitPiece visit) const;
  void count_row(Box taps, std::span<Alike> row) const;

  Geometry geometry_;
  const TapSet* taps_;
  /// The positions whose taps count.
  std::array<Range, axes::count> counted_{};
  int64_t most_ = 1;
};

}  // namespace poolpack::detail
