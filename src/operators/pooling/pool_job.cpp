#include "operators/pooling/pool_job.hpp"

namespace poolpack::detail {

PoolPlan::PoolPlan(const Call& call, const PoolJob& job, Spacing loosest)
    : type_(job.input.type),
      result_type_(job.output.type),
      ignored_(job.ignored),
      min_count_(job.min_count),
      no_result_(job.no_result),
      input_(call, job.input, job.geometry.inside(), job.geometry.border, loosest),
      output_(call, job.output, job.whole, job.live, loosest),
      taps_(job.taps != nullptr ? std::optional(TapSet(*this, *job.taps)) : std::nullopt),
      inside_(job.geometry, false, taps()) {
  if (job.clamp)
    clamp_ = {encode(result_type_, job.clamp->low), encode(result_type_, job.clamp->high)};
}

void PoolPlan::stage(const Call& call, const Grid& tiles, const Box& chunk) {
  tiles_ = tiles;
  input_.stage(*this, chunk);
  output_.stage(*this, tiles.largest());
  share_out(call, tiles.count());
}

Status PoolPlan::run(const Task& first) const {
  output_.fill_margins(first, no_result_);
  first.for_each_tile(tiles_, [&](const Task& task, const Box& tile) {
    const Block results = output_.open(task, tile);
    write(task, results);
    blank_short_windows(task.call(), results, no_result_);
    output_.close(task, results);
  });
  return {};
}

void PoolPlan::clamp(const Call& call, const Block& results) const {
  if (!clamp_) return;
  const auto kernel = call.kernels<ElementKernels>(result_type_).clamp;
  for_lines(results, results,
            [&](const Lines& lines) { kernel(lines, clamp_->first, clamp_->second); });
}

void PoolPlan::blank_short_windows(const Call& call, const Block& block, uint64_t bits) const {
  if (!min_count_) return;
  inside_.for_each_short(block.box, *min_count_,
                         [&](const Box& box) { fill_block(call, block.part(box), bits); });
}

}  // namespace poolpack::detail
