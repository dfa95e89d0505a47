// What each sum of an average is divided by: the product of its windows' counts along the axes.
#pragma once

#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

class Counts {
 public:
  Counts(const Geometry& geometry, bool counts_padding);

  [[nodiscard]] uint32_t at(size_t axis, int64_t output) const {
    return static_cast<uint32_t>(geometry_[axis].taps(output, counted_[axis]).count);
  }
  /// No product is larger.
  [[nodiscard]] int64_t most() const { return most_; }
  /// Those of some outputs that all have the count `full`.
  [[nodiscard]] Range uncut(size_t axis, const Range& outputs) const {
    return geometry_[axis].uncut(outputs, counted_[axis]);
  }
  [[nodiscard]] uint32_t full(size_t axis) const {
    return static_cast<uint32_t>(geometry_[axis].size);
  }
  /// Whether padding counts for some of these outputs.
  [[nodiscard]] bool has_padding(const Box& outputs) const;

  /// Writes the count of each of some outputs `repeats` times, as a `type` of sums.
  void list(size_t axis, const Range& outputs, size_t repeats, DataType type, void* counts) const;
  /// Adds each output's product, times `sign`, to a dense block of that type.
  void add_to(const Block& block, DataType type, int sign) const;

 private:
  template <class Visit>
  void for_each_count(size_t axis, const Range& outputs, Visit visit) const;

  Geometry geometry_;
  /// The positions whose taps count.
  std::array<Range, axes::count> counted_{};
  int64_t most_ = 1;
};

/// Calls `visit` with a zero of a type of sums. Integers are unsigned, and so wrap.
template <class Visit>
void with_sum_type(DataType type, Visit visit) {
  if (type == DataType::float32) return visit(float{});
  if (type == DataType::float64) return visit(double{});
  if (size_of(type) == 2) return visit(uint16_t{});
  return size_of(type) == 4 ? visit(uint32_t{}) : visit(uint64_t{});
}

}  // namespace poolpack::detail
