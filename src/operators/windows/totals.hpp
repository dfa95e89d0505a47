// Sums that the kernels cannot finish by themselves go on in float64: those of several chunks, of
// masked or rescaled elements, and of more taps than the kernels can divide by.
#pragma once

#include "operators/windows/sum_job.hpp"

namespace poolpack::detail {

/// A double for each output of a tile. Sums that are doubles already also keep what each addition
/// loses to rounding, so integers stay exact and the error of floats does not grow with their
/// count.
class Totals {
 public:
  using Visit = FunctionRef<void(std::byte* line, size_t at, size_t length)>;

  /// For up to `count` outputs, and sums of this type.
  Totals(const Call& call, DataType sum_type, int64_t count, Scratch& scratch);

  void clear(const Box& tile);
  /// For some of the tile's outputs.
  void add(const Block& sums) const;
  void add(const Box& outputs, double amount) const;
  /// For all of them.
  void add(const Totals& other) const;

  /// Visits the lines of a block of the tile, with the number of each one's first total.
  void for_each_line(const Block& block, Visit visit) const;
  [[nodiscard]] const Block& block() const { return block_; }
  [[nodiscard]] double* values() const { return values_; }
  /// Null unless the sums are doubles.
  [[nodiscard]] const double* losses() const { return losses_; }

 private:
  void add_doubles(const double* sums, size_t at, size_t length) const;

  const Call& call_;
  DataType sum_type_;
  double* values_;
  double* losses_;
  Block block_{};
};

/// A tile's totals and, where a mask or `ignore` decides it, how many elements are in each.
struct Tally {
  Tally(const Call& call, const SumJob& job, Scratch& scratch);

  void clear(const Box& tile);
  void add(const Tally& other) const;
  /// Writes the results, clamped. It spoils the totals.
  void finish(const Call& call, const SumJob& job, const Block& output) const;

  Totals sums;
  std::optional<Totals> counts;
  /// With `ignore`: whether each window has an element left.
  uint8_t* flags;
};

}  // namespace poolpack::detail
