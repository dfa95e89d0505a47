// What the plans of the poolings and of the reductions share: the way from elements to doubles, and
// from a tile's results to its output.
#pragma once

#include <atomic>
#include <limits>
#include <optional>

#include "operators/memory/block_ops.hpp"
#include "operators/spread/moment_fold.hpp"

namespace poolpack::detail {

/// The result of too few elements, and a gap among `gapped` ones.
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

enum class SpreadKind : uint8_t { variance, deviation };

/// Checks `ddof`, and makes the kernels' form of the options.
Status find_spread(const Call& call, SpreadKind kind, std::optional<int64_t> ddof,
                   std::optional<int64_t> min_count, Spread& spread);
/// The plan for an output none of whose windows has an element.
Status write_no_spread(const Call& call, const Tensor& output);

class SpreadPlan : public Plan {
 protected:
  /// The most bytes that it takes for each input and each output of a tile.
  static constexpr size_t per_input = sizeof(double) + 1;
  static constexpr size_t per_output = 2 * sizeof(double);

  /// One go at a tile, on whichever threads.
  struct Attempt {
    /// What the elements are multiplied by.
    double scale;
    std::atomic<bool> saw_huge = false;
    std::atomic<bool> saw_tiny = false;
  };

  SpreadPlan(DataType input, std::optional<uint64_t> ignored, DataType output, const Spread& spread)
      : type_(input), result_type_(output), ignored_(ignored), spread_(spread) {}

  /// Has `doubles_of` give `gapped` elements, even if none is ignored.
  void expect_gaps() { has_gaps_ = true; }
  void reserve_doubles(const Box& largest_input, const Box& largest_output);

  /// `flags`, unless null, has one for each position of the first two axes: 0 leaves it out.
  [[nodiscard]] Field doubles_of(const Task& task, const Block& elements, Attempt& attempt,
                                 const uint8_t* flags = nullptr) const;
  /// Fills a block of the output. `solve(attempt, results)` writes dense doubles for its box.
  void write(const Task& task, const Block& output,
             FunctionRef<void(Attempt&, const Block&)> solve) const;

  /// A short way to the one result of a dense line. Returns false if that takes `write`.
  [[nodiscard]] bool write_line(const Task& task, const Block& elements, void* output) const;

  /// Whether `write` may ask for other scales than 1.
  [[nodiscard]] bool may_rescale() const { return type_ == DataType::float64; }
  [[nodiscard]] std::optional<uint64_t> ignored() const { return ignored_; }

 private:
  DataType type_;
  DataType result_type_;
  std::optional<uint64_t> ignored_;
  bool has_gaps_ = ignored_.has_value();
  Spread spread_;
  Slot doubles_;
  Slot presence_;
  Slot results_;
  Slot rescaled_;
};

}  // namespace poolpack::detail
