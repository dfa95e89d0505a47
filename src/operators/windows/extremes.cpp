#include "operators/fold/runner.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/windows/chunk_reader.hpp"
#include "operators/windows/clamp.hpp"
#include "operators/windows/drivers.hpp"

namespace poolpack::detail {
namespace {

/// One of the two results, and how to make it.
struct Extreme {
  Extreme(const Call& call, const WindowJob& job, const Tiling& tiling, Order order,
          const Tensor& output)
      : tensor(output),
        plan(call, job.geometry, tiling, Fold::best(call, job.input.type, order),
             job.spacing(call, {&output})) {}

  const Tensor& tensor;
  Plan plan;
};

using Extremes = std::array<std::optional<Extreme>, 2>;

/// Ignored elements are replaced with the identity. So a window has no element left only if its
/// result is the identity, and that settles it unless the identity is among the data too.
class ExtremesWorker {
 public:
  ExtremesWorker(const Call& call, const WindowJob& job, const Tiling& tiling,
                 const Extremes& extremes, Scratch& scratch)
      : call_(call),
        job_(job),
        type_(job.input.type),
        reader_(call, job, tiling, job.ignored.value_or(extremes[0]->plan.fold.identity), scratch) {
    for (size_t i = 0; i < extremes.size(); ++i) {
      if (extremes[i]) results_[i].emplace(call, *extremes[i], tiling, scratch);
    }
    if (!job.ignored) return;
    copy_ = scratch.buffer(tiling.chunk.volume(), size_of(type_));
    marks_ = scratch.buffer(tiling.tile.volume(), size_of(type_));
    flags_ = scratch.take<uint8_t>(tiling.tile.volume());
  }

  void run(const Box& tile) {
    for_each_result([&](Result& result) {
      result.block = result.access.open(tile);
      result.met = {};
    });
    const bool any = reader_.for_each_chunk(tile, [&](const Block& chunk, bool starts) {
      for_each_result([&](Result& result) {
        result.runner.run(without_ignored(chunk, result), result.block, !starts);
      });
    });
    for_each_result([&](Result& result) {
      if (!any) fill_block(call_, result.block, result.identity);
      finish(result);
      result.access.close(result.block);
    });
  }

 private:
  struct Result {
    Result(const Call& call, const Extreme& extreme, const Tiling& tiling, Scratch& scratch)
        : runner(call, extreme.plan, scratch),
          access(call, extreme.tensor, tiling.tiles.whole, tiling.tile, scratch),
          identity(extreme.plan.fold.identity) {}

    FoldRunner runner;
    TensorAccess access;
    uint64_t identity;
    Block block{};
    Replaced met{};
  };

  void for_each_result(FunctionRef<void(Result&)> visit) {
    for (std::optional<Result>& result : results_) {
      if (result) visit(*result);
    }
  }

  Block without_ignored(const Block& chunk, Result& result) const {
    if (!job_.ignored || job_.ignored == result.identity) return chunk;
    const Block copy = copy_.block(chunk.item, chunk.box);
    const Replaced some = replace_block(call_, type_, chunk, copy, *job_.ignored, result.identity);
    result.met = {result.met.any || some.any, result.met.ambiguous || some.ambiguous};
    return copy;
  }

  void finish(const Result& result) const {
    const Block& block = result.block;
    const bool may_be_empty = result.met.any || job_.ignored == result.identity ||
                              job_.mask != nullptr || job_.geometry.has_edges();
    if (!job_.ignored || !may_be_empty) return apply_clamp(call_, job_, block);
    if (!result.met.ambiguous && !job_.clamp) {
      replace_block(call_, type_, block, block, result.identity, *job_.ignored);
      return;
    }

    const Block marks = marks_.block(block.item, block.box);
    const bool any =
        replace_block(call_, type_, block, marks, result.identity, result.identity).any;
    if (any && result.met.ambiguous) mark_inhabited(result, marks);
    apply_clamp(call_, job_, block);
    if (!any) return;
    presence_block(call_, type_, marks, marks, result.identity);
    flag_block(call_, marks, flags_);
    blank_block(call_, block, flags_, *job_.ignored);
  }

  /// Folds the tile again, with 1 for every element that takes part.
  void mark_inhabited(const Result& result, const Block& marks) const {
    reader_.for_each_chunk(marks.box, [&](const Block& chunk, bool starts) {
      const Block copy = copy_.block(chunk.item, chunk.box);
      presence_block(call_, type_, chunk, copy, *job_.ignored);
      if (result.identity != 0) replace_block(call_, type_, copy, copy, 0, result.identity);
      result.runner.run(copy, marks, !starts);
    });
  }

  const Call& call_;
  const WindowJob& job_;
  DataType type_;
  ChunkReader reader_;
  std::array<std::optional<Result>, 2> results_;
  Buffer copy_;
  Buffer marks_;
  uint8_t* flags_ = nullptr;
};

Status run_extremes(const Call& call, const WindowJob& job, const Tensor* min, const Tensor* max) {
  const Placement input(call, job.input, job.geometry.inputs());
  const bool in_place = !input.staged && job.mask == nullptr && !job.ignored;
  // One run that is read in place, and only once, gains nothing from chunks.
  const bool in_one_go = job.geometry.rank == 2 && job.geometry[0].is_whole() &&
                         job.geometry[1].inputs == 1 && in_place &&
                         (min == nullptr || max == nullptr);
  const Tiling tiling(call, job.geometry,
                      {.item = size_of(job.input.type),
                       .run_bytes = in_place ? tuning::extreme_run_bytes_in_place
                                             : tuning::extreme_run_bytes_staged,
                       .chunk_taps = in_one_go ? never_chunk : tuning::extreme_chunk_taps,
                       .most_bytes = in_one_go ? 0 : tuning::most_extreme_chunk_bytes});
  if (tiling.chunked) call.note(Method::chunks);

  Extremes extremes;
  if (max != nullptr) extremes[0].emplace(call, job, tiling, Order::max, *max);
  if (min != nullptr) extremes[max != nullptr ? 1 : 0].emplace(call, job, tiling, Order::min, *min);
  return run_tiles<ExtremesWorker>(call, tiling.tiles, job, tiling, extremes);
}

/// Reduces segments of the longest reduced axis, which threads can share, and then their results.
Status reduce_by_segments(const Call& call, const WindowJob& job, Order order,
                          const Tensor& output) {
  Geometry segments = job.geometry;
  Window& longest = *std::ranges::max_element(segments.axes, {}, &Window::size);
  const int64_t size = divide_up(longest.inputs, tuning::reduction_shares);
  longest = {longest.inputs, divide_up(longest.inputs, size), size, size};
  Geometry rest = job.geometry;
  for (size_t axis = 0; axis < rest.rank; ++axis) {
    if (!rest[axis].is_kept()) rest[axis] = Window::whole(segments[axis].outputs);
  }

  Scratch scratch;
  const int64_t count = segments.outputs().volume();
  const Tensor partial{scratch.buffer(count, size_of(output.type)).data, output.type, {count}};
  if (scratch.failed()) return call.out_of_memory();
  const auto reduce = [&](const WindowJob& step, const Tensor* to) {
    return run_extremes(call, step, order == Order::min ? to : nullptr,
                        order == Order::max ? to : nullptr);
  };
  POOLPACK_TRY(
      reduce({.input = job.input, .geometry = segments, .ignored = job.ignored}, &partial));
  return reduce({partial, rest, nullptr, job.clamp, job.ignored}, &output);
}

}  // namespace

Status window_extremes(const Call& call, const WindowJob& job, const Tensor* min,
                       const Tensor* max) {
  if (call.threads() == 1 || (min != nullptr && max != nullptr) || !job.is_long_reduction(call))
    return run_extremes(call, job, min, max);
  return max != nullptr ? reduce_by_segments(call, job, Order::max, *max)
                        : reduce_by_segments(call, job, Order::min, *min);
}

}  // namespace poolpack::detail
