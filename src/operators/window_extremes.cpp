#include "operators/clamp.hpp"
#include "operators/folder.hpp"
#include "operators/reader.hpp"
#include "operators/windows.hpp"

namespace poolpack::detail {
namespace {

/// One task's means to write one of the two results.
struct Extreme {
  Extreme(const Call& call, const Plan& plan, const Tensor& tensor, const Tiling& tiling,
          Scratch& scratch)
      : folder(call, plan, scratch), port(tensor, tiling.tiles.whole, tiling.tile, scratch) {}

  Folder folder;
  Port port;
  Block block{};
};

}  // namespace

Status window_extremes(const Call& call, const WindowJob& job, const Tensor* min,
                       const Tensor* max) {
  const DataType type = job.input.type;
  const bool in_place = job.input.remote == nullptr && job.mask == nullptr;
  // One run that is read in place, and only once, gains nothing from chunks.
  const bool in_one_go = job.geometry.rank == 2 && job.geometry[0].is_whole() &&
                         job.geometry[1].inputs == 1 && in_place && job.input.pixel_stride == 0 &&
                         (min == nullptr || max == nullptr);
  // Longer runs suit the prefetchers, but a copy of them would outgrow the cache.
  const int64_t run_bytes = in_place ? 64 << 10 : 16 << 10;
  const Tiling tiling(
      call, job.geometry,
      {.item = size_of(type), .run_bytes = run_bytes, .chunk_taps = in_one_go ? never_chunk : 16});
  if (tiling.chunked) call.note(Method::chunks);
  const auto plan_for = [&](Order order) {
    const Tensor& output = order == Order::max ? *max : *min;
    return Plan(call, job.geometry, tiling, Fold::best(call, type, order),
                job.input.pixel_stride != 0 || output.pixel_stride != 0);
  };
  const Plan plan = plan_for(max != nullptr ? Order::max : Order::min);
  std::optional<Plan> second_plan;
  if (max != nullptr && min != nullptr) second_plan.emplace(plan_for(Order::min));

  return call.run(tiling.tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    const Reader reader(call, job, tiling, plan.fold.identity, scratch);
    std::array<std::optional<Extreme>, 2> extremes;
    extremes[0].emplace(call, plan, max != nullptr ? *max : *min, tiling, scratch);
    if (second_plan) extremes[1].emplace(call, *second_plan, *min, tiling, scratch);
    if (scratch.failed()) return;
    const auto for_each_extreme = [&](FunctionRef<void(Extreme&)> visit) {
      for (std::optional<Extreme>& extreme : extremes) {
        if (extreme) visit(*extreme);
      }
    };

    tiling.tiles.for_each(first, end, [&](const Box& tile) {
      for_each_extreme([&](Extreme& extreme) { extreme.block = extreme.port.open(tile); });
      const bool any = reader.for_each_chunk(tile, [&](const Block& chunk, bool starts) {
        for_each_extreme(
            [&](Extreme& extreme) { extreme.folder.run(chunk, extreme.block, !starts); });
      });
      for_each_extreme([&](Extreme& extreme) {
        if (!any) fill_block(call.backend(), extreme.block, plan.fold.identity);
        apply_clamp(call, job, extreme.block);
        extreme.port.close(extreme.block);
      });
    });
  });
}

}  // namespace poolpack::detail
