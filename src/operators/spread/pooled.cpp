// variance_pool and std_pool.
#include "operators/base/built.hpp"
#include "operators/geometry/options.hpp"
#include "operators/geometry/spatial.hpp"
#include "operators/memory/bordered_access.hpp"
#include "operators/spread/long_series.hpp"
#include "operators/windows/tiling.hpp"

namespace poolpack {
namespace detail {
namespace {

/// The passes that take a chunk to its outputs. Along an axis that is cut, `inputs` is moved to the
/// positions of the chunk's own windows.
AxisPasses passes_for(const Tiling& tiling, const Chunk& chunk, Box& inputs) {
  AxisPasses passes;
  for (const size_t axis : axes::spatial) {
    const Window& window = chunk.geometry[axis];
    if (tiling.geometry()[axis].is_kept() && (axis != axes::width || passes.count != 0)) continue;
    int64_t inner = 1;
    for (size_t later = axis + 1; later < axes::count; ++later)
      inner = std::min(inner * std::min(chunk.geometry[later].inputs, max_elements), max_elements);
    if (tiling.is_cut(axis)) inputs[axis] = {0, window.inputs};
    passes.add({axis, window, tiling.is_cut(axis) ? Range{0, window.outputs} : chunk.outputs[axis],
                inner});
  }
  return passes;
}

class PooledSpreadPlan final : public SpreadPlan {
 public:
  PooledSpreadPlan(const Call& call, const PooledSpreadJob& job)
      : SpreadPlan(job.input.type, job.ignored, job.output.type, job.spread),
        tiling_(tiling_for(call, job.geometry)),
        input_(call, job.input, job.geometry.inside(), job.geometry.border),
        output_(call, *this, job.output, job.geometry.outputs(), tiling_.tiles.largest()),
        fold_(call, *this, job.spread, tiling_.largest_chunk(), largest_passes()) {
    input_.stage(*this, tiling_.largest_chunk());
    reserve_doubles(tiling_.largest_chunk(), tiling_.tiles.largest());
    if (tiling_.is_chunked()) {
      for (Slot* slot : {&partial_, &core_, &totals_})
        *slot = reserve_moments(*this, tiling_.tiles.largest().volume());
    }
    share_out(call, tiling_.tiles.count());
  }

 private:
  static Tiling tiling_for(const Call& call, const Geometry& geometry) {
    size_t passes = 0;
    bool has_long_windows = false;
    for (const size_t axis : axes::spatial) {
      passes += geometry[axis].is_kept() ? 0 : 1;
      has_long_windows |= geometry[axis].trimmed().size > MomentFold::most_short_taps;
    }
    constexpr size_t staged = sizeof(double);
    TileNeeds needs{
        .item = passes > 1 ? moment_bytes : sizeof(double),
        .state = sizeof(double),
        .per_input = staged + per_input +
                     MomentFold::scratch_per_input(std::max<size_t>(passes, 1), has_long_windows),
        .per_output = staged + per_output,
        .copies = true};
    Tiling tiling(call, geometry, needs);
    if (tiling.is_chunked()) {
      needs.per_output += 3 * moment_bytes;
      return {call, geometry, needs};
    }
    // A block that two tiles share is begun twice.
    for (const size_t axis : axes::spatial) {
      const Window& window = tiling.geometry()[axis];
      int64_t& cell = tiling.tiles.cell[axis];
      const int64_t period = WindowBlocks(window).period();
      if (cell < window.outputs && cell >= 2 * period) cell -= cell % period;
    }
    return tiling;
  }

  [[nodiscard]] AxisPasses largest_passes() const {
    Box inputs = tiling_.largest_chunk();
    AxisPasses passes =
        passes_for(tiling_, {tiling_.geometry(), inputs, tiling_.tiles.largest()}, inputs);
    for (AxisPass& pass : std::span(passes.list.data(), passes.count))
      pass.outputs = {0, tiling_.tiles.cell[pass.axis]};
    return passes;
  }

  Status run(const Task& first) const override {
    first.for_each_tile(tiling_.tiles, [&](const Task& task, const Box& tile) {
      const Block output = output_.open(task, tile);
      write(task, output, [&](Attempt& attempt, const Block& results) {
        if (tiling_.is_chunked()) return total(task, attempt, results);
        if (const Box reach = tiling_.reach(tile); !reach.empty())
          return fold(task, {tiling_.geometry(), reach, tile}, attempt, {results});
        fill_block(task.call(), results, encode(DataType::float64, not_a_number));
      });
      output_.close(task, output);
    });
    return {};
  }

  void fold(const Task& task, const Chunk& chunk, Attempt& attempt, const Field& output) const {
    Field doubles = doubles_of(task, input_.read(task, chunk.inputs), attempt);
    const AxisPasses passes = passes_for(tiling_, chunk, doubles.block.box);
    fold_.run(task, doubles, passes, output);
  }

  /// Chunks that all windows of the tile have in common are totalled once for them, as the core.
  void total(const Task& task, Attempt& attempt, const Block& results) const {
    note_path("spread in chunks");
    const auto cleared = [&](const Slot& slot, const Box& box) {
      std::memset(task[slot].data, 0, static_cast<size_t>(room_for_moments(box.volume())));
      return Field::moments(task[slot], box);
    };
    const auto once_along = [](Box box, auto is_shared) {
      for (const size_t axis : axes::spatial) {
        if (is_shared(axis)) box[axis] = {0, 1};
      }
      return box;
    };
    const auto add_to = [&](Field totals, Field more, const Box& box) {
      for (const size_t axis : axes::spatial) {
        if (more.block.box[axis].size() == 1) more.block.steps[axis] = 0;
      }
      totals.block = totals.block.part(box);
      fold_.merge(more, totals);
    };

    const Field totals = cleared(totals_, results.box);
    const Field core =
        cleared(core_, once_along(results.box, [&](size_t axis) { return tiling_.is_cut(axis); }));
    tiling_.for_each_chunk(results.box, [&](const Chunk& chunk) {
      if (chunk.inputs.empty()) return;
      const Field partial = Field::moments(
          task[partial_], once_along(chunk.outputs, [&](size_t i) { return chunk.common[i]; }));
      fold(task, chunk, attempt, partial);
      const bool is_core = std::ranges::all_of(
          axes::spatial, [&](size_t axis) { return chunk.common[axis] == tiling_.is_cut(axis); });
      add_to(is_core ? core : totals, partial, is_core ? core.block.box : chunk.outputs);
    });
    add_to(totals, core, results.box);
    fold_.finish(task, totals, results);
  }

  Tiling tiling_;
  BorderedAccess input_;
  TensorAccess output_;
  MomentFold fold_;
  Slot partial_;
  Slot core_;
  Slot totals_;
};

Status pool_spread(const char* name, SpreadKind kind, const ConstTensor& input,
                   const PoolOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  Spread spread{};
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  POOLPACK_TRY(check_input(call, "the input", input, value_types, spatial.slices()));
  POOLPACK_TRY(refuse_options(call, options, {.ddof = true}));
  POOLPACK_TRY(find_spread(call, kind, options.ddof, options.min_count, spread));
  POOLPACK_TRY(check_type(call, "the output", output.type, wide_float_types));
  POOLPACK_TRY(check_output(call, "the output", output, output.type, spatial.output_shape(),
                            {&input}, spatial.slices()));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};
  if (element_count(input.shape) == 0) return write_no_spread(call, output);

  const Geometry geometry = spatial.geometry().simplified();
  const auto lacks_taps = [](const Window& window) { return window.trimmed().size < 1; };
  if (geometry.reaching(geometry.outputs()).empty() ||
      std::ranges::any_of(geometry.windows, lacks_taps))
    return write_no_spread(call, output);
  const PooledSpreadJob job{input, output, geometry, ignored_bits(input.type, options.ignore),
                            spread};
  if (is_long_series(geometry)) return pool_long_series(call, job);
  return plan_and_run<PooledSpreadPlan>(call, job);
}

}  // namespace
}  // namespace detail

Status variance_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                     const Context& context) {
  POOLPACK_REQUIRE_BUILT(variance_pool);
  return detail::pool_spread("variance_pool", detail::SpreadKind::variance, input, options, output,
                             context);
}

Status std_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                const Context& context) {
  POOLPACK_REQUIRE_BUILT(std_pool);
  return detail::pool_spread("std_pool", detail::SpreadKind::deviation, input, options, output,
                             context);
}

}  // namespace poolpack
