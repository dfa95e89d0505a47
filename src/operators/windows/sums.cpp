#include "configs/platform.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/windows/summer.hpp"

namespace poolpack::detail {
namespace {

class SumWorker {
 public:
  SumWorker(const Call& call, const SumJob& job, Scratch& scratch)
      : call_(call),
        job_(job),
        summer_(call, job, scratch),
        output_(call, job.output, job.tiling.tiles.whole, job.tiling.tile, scratch) {
    if (!job.in_one_go || job.type() == DataType::float32) tally_.emplace(call, job, scratch);
  }

  void run(const Box& tile) {
    const Block output = output_.open(tile);
    const bool done = job_.in_one_go && summer_.try_in_one_go(output);
    if (!done && tally_) {
      tally_->clear(tile);
      summer_.add_tile(tile, *tally_);
      tally_->finish(call_, job_, output);
    }
    output_.close(output);
  }

 private:
  const Call& call_;
  const SumJob& job_;
  Summer summer_;
  TensorAccess output_;
  std::optional<Tally> tally_;
};

using Tallies = std::array<std::optional<Tally>, tuning::reduction_shares>;

/// Its tiles are the shares of the job's one tile.
class ShareWorker {
 public:
  ShareWorker(const Call& call, const SumJob& job, Tallies& tallies, Scratch& scratch)
      : tile_(job.tiling.tiles.whole), tallies_(tallies), summer_(call, job, scratch) {}

  void run(const Box& share) const {
    const auto index = static_cast<size_t>(share[0].begin);
    tallies_[index]->clear(tile_);
    summer_.add_tile(tile_, *tallies_[index], {index, tallies_.size()});
  }

 private:
  const Box& tile_;
  Tallies& tallies_;
  Summer summer_;
};

/// The shares are the same, and are added in the same order, however many threads there are.
Status sum_by_shares(const Call& call, const SumJob& job) {
  const Box& tile = job.tiling.tiles.whole;
  Scratch scratch;
  Tallies tallies;
  for (std::optional<Tally>& tally : tallies) tally.emplace(call, job, scratch);
  const TensorAccess access(call, job.output, tile, tile, scratch);
  if (scratch.failed()) return call.out_of_memory();
  POOLPACK_TRY(
      run_tiles<ShareWorker>(call, {Box::of(1, {tuning::reduction_shares}), {1}}, job, tallies));

  for (size_t i = 1; i < tallies.size(); ++i) tallies[0]->add(*tallies[i]);
  const Block output = access.open(tile);
  tallies[0]->finish(call, job, output);
  access.close(output);
  return {};
}

}  // namespace

Status window_sums(const Call& call, const WindowJob& job, Summary summary, const Tensor& output) {
  const SumJob sums(call, job, summary, output);
  const Tiling& tiling = sums.tiling;
  if (tiling.chunked) call.note(Method::chunks);
  if (has_threads && tiling.chunked && tiling.tiles.count() == 1 && job.is_long_reduction(call))
    return sum_by_shares(call, sums);
  return run_tiles<SumWorker>(call, tiling.tiles, sums);
}

}  // namespace poolpack::detail
