// The plans under the poolings. They take checked arguments, and a result that is not empty.
#pragma once

#include <optional>

#include "operators/base/element_bits.hpp"
#include "operators/geometry/spatial.hpp"
#include "operators/memory/bordered_access.hpp"
#include "operators/pooling/pool_output.hpp"
#include "operators/windows/counts.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack::detail {

struct PoolJob {
  const ConstTensor& input;
  const Tensor& output;
  /// Its first and last window on each axis have a tap.
  Geometry geometry;
  /// The positions of the output, and those of them that the geometry has.
  Box whole = geometry.outputs();
  Box live = whole;
  /// Null unless there is a footprint.
  const TapSet* taps = nullptr;
  std::optional<Clamp> clamp{};
  /// The bits of the element that takes no part.
  std::optional<uint64_t> ignored{};
  /// At most the taps of a window.
  std::optional<int64_t> min_count{};
  /// The bits for a window that has too few elements, or none.
  uint64_t no_result = 0;
  bool counts_padding = false;

  /// Whether it takes a count of the elements to tell which windows have enough.
  [[nodiscard]] bool needs_census() const { return ignored && min_count > 1; }
};

Status pool_extremes(const Call& call, const PoolJob& job, Order order);
Status pool_averages(const Call& call, const PoolJob& job);
Status pool_averages_with_alpha(const Call& call, const PoolJob& job);
Status pool_sums(const Call& call, const PoolJob& job);
Status pool_norms(const Call& call, const PoolJob& job);

/// What those plans share: the way to a job's tensors, and what is done to each tile of results.
class PoolPlan : public Plan {
 protected:
  PoolPlan(const Call& call, const PoolJob& job, Spacing loosest = Spacing::sliced);

  [[nodiscard]] bool is_staged() const { return input_.is_staged() || output_.is_staged(); }
  [[nodiscard]] Spacing spacing() const { return std::max(input_.spacing(), output_.spacing()); }
  [[nodiscard]] const TapSet* taps() const { return taps_ ? &*taps_ : nullptr; }

  /// Completes the plan. `chunk` is the most that is read at once.
  void stage(const Call& call, const Grid& tiles, const Box& chunk);

  /// What it gives the windows that have too few taps does not matter.
  virtual void write(const Task& task, const Block& results) const = 0;
  Status run(const Task& first) const override;

  [[nodiscard]] bool clamps() const { return clamp_.has_value(); }
  void clamp(const Call& call, const Block& results) const;
  /// Writes `bits` for the windows that have too few taps, ignored or not.
  void blank_short_windows(const Call& call, const Block& block, uint64_t bits) const;

  DataType type_;
  DataType result_type_;
  std::optional<uint64_t> ignored_;
  std::optional<int64_t> min_count_;
  uint64_t no_result_;
  BorderedAccess input_;
  PoolOutput output_;
  std::optional<TapSet> taps_;
  /// Of the taps inside the input.
  Counts inside_;

 private:
  std::optional<std::pair<uint64_t, uint64_t>> clamp_;
  Grid tiles_;
};

}  // namespace poolpack::detail
