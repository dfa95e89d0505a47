// reduce_variance and reduce_std. They use nothing of the window engine, and so link without it.
#include "operators/axes/reduce_job.hpp"
#include "operators/axes/reduced_axes.hpp"
#include "operators/base/built.hpp"
#include "operators/spread/spread_plan.hpp"

namespace poolpack {
namespace detail {
namespace {

/// The elements in a chunk, and in its rows. These set the order of sums.
constexpr int64_t spread_chunk = 16 << 10;
constexpr int64_t spread_row = 520;

class ReducedSpreadPlan final : public SpreadPlan {
 public:
  ReducedSpreadPlan(const Call& call, const ReduceJob& job, const Spread& spread)
      : SpreadPlan(job.input.type, job.ignored, job.output.type, spread),
        // The strides must have no say in the order, so no seam keeps axes apart.
        tiling_(job.axes(0), {memory_budget(spread_chunk), memory_budget(spread_row),
                              cache_budget(spread_chunk / 2)}),
        input_(call, *this, job, tiling_),
        output_(call, *this, job.output, tiling_.axes.results(tiling_.axes.whole),
                tiling_.largest_results(), Spacing::dense),
        passes_(passes_for(tiling_.largest_chunk())),
        fold_(call, *this, spread, tiling_.largest_chunk(), passes_),
        totals_(reserve_moments(*this, tiling_.is_chunked() ? tiling_.most_lines() : 0)) {
    if (input_.has_mask()) expect_gaps();
    reserve_doubles(tiling_.largest_chunk(), tiling_.largest_results());
    if (tiling_.axes.whole.rank == 1 && !tiling_.is_chunked() &&
        rows_side_by_side(passes_.list[0]) == 1)
      lone_result_ = tiling_.largest_results();
    tiling_.share_out(call, *this, moment_bytes);
  }

 private:
  /// The longest axes go first, which leaves the fewest moments.
  [[nodiscard]] AxisPasses passes_for(const Box& chunk) const {
    const Box largest = tiling_.largest_chunk();
    AxisPasses passes;
    for (AxisSet left = tiling_.axes.reduced; left != 0;) {
      auto axis = static_cast<size_t>(std::countr_zero(left));
      for (size_t other = axis + 1; other < chunk.rank; ++other) {
        if ((left >> other & 1) != 0 && largest[other].end > largest[axis].end) axis = other;
      }
      int64_t inner = tiling_.axes.inner(axis);
      for (size_t later = axis + 1; later < chunk.rank; ++later)
        inner *= (left >> later & 1) != 0 ? largest[later].end : 1;
      left &= ~(1U << axis);
      passes.add({axis, Window::whole(chunk[axis].size()), {0, 1}, inner});
    }
    return passes;
  }

  Status run(const Task& first) const override {
    if (lone_result_) {
      const Block output = output_.open(first, *lone_result_);
      if (write_line(first, input_.read(first, tiling_.axes.whole, 0), output.data)) {
        output_.close(first, output);
        return {};
      }
    }
    tiling_.for_each_tile(first, [&](const Task& task, const Box& tile) {
      const Block output = output_.open(task, tiling_.axes.results(tile));
      write(task, output, [&](Attempt& attempt, const Block& results) {
        if (tiling_.is_chunked()) return total(task, tile, attempt, results);
        fold(task, tile, attempt, {results});
      });
      output_.close(task, output);
    });
    return {};
  }

  void fold(const Task& task, const Box& chunk, Attempt& attempt, const Field& output) const {
    const Block elements = input_.read(task, chunk, ignored().value_or(0));
    const bool needs_flags = input_.has_mask() && !ignored();
    Field doubles = doubles_of(task, elements, attempt, needs_flags ? input_.flags(task) : nullptr);
    for (size_t axis = 0; axis < chunk.rank; ++axis)
      doubles.block.box[axis] = {0, chunk[axis].size()};
    if (tiling_.is_chunked())
      fold_.run(task, doubles, passes_for(chunk), output);
    else
      fold_.run(task, doubles, passes_, output);
  }

  void total(const Task& task, const Box& tile, Attempt& attempt, const Block& results) const {
    const auto moments_at = [&](const std::byte* partial) {
      // Blocks do not track constness; a merge only reads these.
      return Field{Block::dense(const_cast<std::byte*>(partial), sizeof(double), results.box),
                   Held::moments, static_cast<size_t>(results.box.volume()) * sizeof(double)};
    };
    std::memset(task[totals_].data, 0, static_cast<size_t>(totals_.bytes));
    const Field totals = Field::moments(task[totals_], results.box);
    tiling_.fold_chunks(
        task, tile,
        [&](const Task& worker, const Box& chunk, std::byte* partial) {
          fold(worker, chunk, attempt, moments_at(partial));
        },
        [&](const std::byte* partial, bool) { fold_.merge(moments_at(partial), totals); });
    fold_.finish(task, totals, results);
  }

  AxisTiling tiling_;
  MaskedInput input_;
  TensorAccess output_;
  /// Of a tile that is not chunked.
  AxisPasses passes_;
  MomentFold fold_;
  Slot totals_;
  /// Of one short line, for which the way through tiles and passes costs more than its elements.
  std::optional<Box> lone_result_;
};

Status reduce_spread(const char* name, SpreadKind kind, const ConstTensor& input,
                     const ReduceOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  ReducedAxes reduction;
  Spread spread{};
  POOLPACK_TRY(reduction.check(call, input, options, {.ddof = true}));
  POOLPACK_TRY(find_spread(call, kind, options.ddof, {}, spread));
  POOLPACK_TRY(check_type(call, "the output", output.type, wide_float_types));
  POOLPACK_TRY(check_output(call, "the output", output, output.type, reduction.shape,
                            {&input, reduction.mask}));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};
  if (reduction.taps == 0) return write_no_spread(call, output);
  const ReduceJob job{input, output, reduction.reduced, reduction.mask,
                      ignored_bits(input.type, options.ignore)};
  return plan_and_run<ReducedSpreadPlan>(call, job, spread);
}

}  // namespace
}  // namespace detail

Status reduce_variance(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                       const Context& context) {
  POOLPACK_REQUIRE_BUILT(reduce_variance);
  return detail::reduce_spread("reduce_variance", detail::SpreadKind::variance, input, options,
                               output, context);
}

Status reduce_std(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                  const Context& context) {
  POOLPACK_REQUIRE_BUILT(reduce_std);
  return detail::reduce_spread("reduce_std", detail::SpreadKind::deviation, input, options, output,
                               context);
}

}  // namespace poolpack
