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

class ExtremesWorker {
 public:
  ExtremesWorker(const Call& call, const WindowJob& job, const Tiling& tiling,
                 const Extremes& extremes, Scratch& scratch)
      : call_(call),
        job_(job),
        reader_(call, job, tiling, extremes[0]->plan.fold.identity, scratch) {
    for (size_t i = 0; i < extremes.size(); ++i) {
      if (extremes[i]) results_[i].emplace(call, *extremes[i], tiling, scratch);
    }
  }

  void run(const Box& tile) {
    for_each_result([&](Result& result) { result.block = result.access.open(tile); });
    const bool any = reader_.for_each_chunk(tile, [&](const Block& chunk, bool starts) {
      for_each_result([&](Result& result) { result.runner.run(chunk, result.block, !starts); });
    });
    for_each_result([&](Result& result) {
      if (!any) fill_block(call_, result.block, result.identity);
      apply_clamp(call_, job_, result.block);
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
  };

  void for_each_result(FunctionRef<void(Result&)> visit) {
    for (std::optional<Result>& result : results_) {
      if (result) visit(*result);
    }
  }

  const Call& call_;
  const WindowJob& job_;
  ChunkReader reader_;
  std::array<std::optional<Result>, 2> results_;
};

}  // namespace

Status window_extremes(const Call& call, const WindowJob& job, const Tensor* min,
                       const Tensor* max) {
  const Placement input(call, job.input, job.geometry.inputs());
  const bool in_place = !input.staged && job.mask == nullptr;
  // One run that is read in place, and only once, gains nothing from chunks.
  const bool in_one_go = job.geometry.rank == 2 && job.geometry[0].is_whole() &&
                         job.geometry[1].inputs == 1 && in_place &&
                         (min == nullptr || max == nullptr);
  const Tiling tiling(call, job.geometry,
                      {.item = size_of(job.input.type),
                       .run_bytes = in_place ? tuning::extreme_run_bytes_in_place
                                             : tuning::extreme_run_bytes_staged,
                       .chunk_taps = in_one_go ? never_chunk : tuning::extreme_chunk_taps});
  if (tiling.chunked) call.note(Method::chunks);

  Extremes extremes;
  if (max != nullptr) extremes[0].emplace(call, job, tiling, Order::max, *max);
  if (min != nullptr) extremes[max != nullptr ? 1 : 0].emplace(call, job, tiling, Order::min, *min);
  return run_tiles<ExtremesWorker>(call, tiling.tiles, job, tiling, extremes);
}

}  // namespace poolpack::detail
