// The plans under the poolings. They take checked arguments, and a result that is not empty.
#pragma once

#include <optional>

#include "operators/base/element_bits.hpp"
#include "operators/geometry/spatial.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/bordered_access.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack::detail {

class TapSet;

struct PoolJob {
  const ConstTensor& input;
  const Tensor& output;
  Geometry geometry;
  std::optional<Clamp> clamp{};
  /// The bits of the element that takes no part.
  std::optional<uint64_t> ignored{};
  bool counts_padding = false;
};

Status pool_extremes(const Call& call, const PoolJob& job, Order order);
/// Each window must have a tap of the set inside the input.
Status pool_extremes(const Call& call, const PoolJob& job, Order order, const TapSet& taps);
Status pool_averages(const Call& call, const PoolJob& job);
Status pool_averages_with_alpha(const Call& call, const PoolJob& job);
Status pool_norms(const Call& call, const PoolJob& job);

/// What those plans share: the way to a job's tensors, and what is done to each tile of results.
class PoolPlan : public Plan {
 protected:
  PoolPlan(const Call& call, const PoolJob& job, Spacing loosest = Spacing::sliced)
      : type_(job.input.type),
        ignored_(job.ignored),
        input_(call, job.input, job.geometry.inside(), job.geometry.border, loosest),
        output_(call, job.output, job.geometry.outputs(), loosest) {
    if (job.clamp) clamp_ = {encode(type_, job.clamp->low), encode(type_, job.clamp->high)};
  }

  [[nodiscard]] bool is_staged() const { return input_.is_staged() || output_.is_staged(); }
  [[nodiscard]] Spacing spacing() const { return std::max(input_.spacing(), output_.spacing()); }

  /// Completes the plan. `chunk` is the most that is read at once.
  void stage(const Call& call, const Grid& tiles, const Box& chunk) {
    tiles_ = tiles;
    input_.stage(*this, chunk);
    output_.stage(*this, tiles.largest());
    share_out(call, tiles.count());
  }

  virtual void write(const Task& task, const Block& results) const = 0;

  [[nodiscard]] bool clamps() const { return clamp_.has_value(); }
  void clamp(const Call& call, const Block& results) const {
    if (!clamp_) return;
    const auto kernel = call.kernels<ElementKernels>(type_).clamp;
    for_lines(results, results,
              [&](const Lines& lines) { kernel(lines, clamp_->first, clamp_->second); });
  }

  DataType type_;
  std::optional<uint64_t> ignored_;
  BorderedAccess input_;
  TensorAccess output_;

 private:
  Status run(const Task& first) const override {
    first.for_each_tile(tiles_, [&](const Task& task, const Box& tile) {
      const Block results = output_.open(task, tile);
      write(task, results);
      output_.close(task, results);
    });
    return {};
  }

  std::optional<std::pair<uint64_t, uint64_t>> clamp_;
  Grid tiles_;
};

}  // namespace poolpack::detail
