// The plan of reduce_max and reduce_min.
#include "operators/reduction/axis_fold.hpp"
#include "operators/reduction/gaps.hpp"
#include "operators/reduction/reducers.hpp"

namespace poolpack::detail {
namespace {

class AxisExtremesPlan final : public Plan {
 public:
  AxisExtremesPlan(const Call& call, const ReduceJob& job, Order order)
      : tiling_(tiling_for(call, job)),
        input_(call, *this, job, tiling_),
        output_(call, *this, job.output, tiling_.axes.results(tiling_.axes.whole),
                tiling_.largest_results(), Spacing::dense),
        fold_(AxisFold::extremes(call, job.input.type, order)),
        blank_(job.ignored ? *job.ignored : identity_of(job.input.type, order)) {
    fold_.reserve(*this, tiling_);
    tiling_.share_out(call, *this, output_.item());
    if (!job.ignored) return;
    gaps_.emplace(*this, job.input.type, order, *job.ignored, tiling_.largest_chunk());
    any_present_ = AxisFold::extremes(call, job.input.type, Order::max);
    any_present_->reserve(*this, tiling_);
    present_ = reserve(tiling_.most_lines(), output_.item());
    flags_ = reserve(tiling_.most_lines());
  }

 private:
  static AxisTiling tiling_for(const Call& call, const ReduceJob& job) {
    const JoinedAxes axes = job.axes(seams_of(job.input));
    ChunkLimits limits = ChunkLimits::for_cache(size_of(job.input.type));
    if (job.mask == nullptr && !job.ignored) limits.suit_storage(call, job.input, axes);
    return {axes, limits};
  }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task, [&](const Task& worker, const Box& tile) {
      const Block results = output_.open(worker, tiling_.axes.results(tile));
      if (gaps_)
        fold_around_gaps(worker, tile, results);
      else
        fold_tile(worker, tile, fold_, results,
                  [&](const Task& some, const Block& block, std::byte* to) {
                    fold_.run(some, tiling_.axes, block, to);
                  });
      output_.close(worker, results);
    });
    return {};
  }

  /// `fold(task, block, to)` gives a chunk's results, which `how` merges.
  void fold_tile(const Task& task, const Box& tile, const AxisFold& how, const Block& results,
                 FunctionRef<void(const Task&, const Block&, std::byte*)> fold) const {
    const auto fold_chunk = [&](const Task& worker, const Box& chunk, std::byte* to) {
      fold(worker, input_.read(worker, chunk, blank_), to);
    };
    if (!tiling_.is_chunked()) return fold_chunk(task, tile, results.data);
    const auto lines = static_cast<size_t>(results.box.volume());
    tiling_.fold_chunks(task, tile, fold_chunk, [&](const std::byte* partial, bool is_first) {
      if (is_first)
        std::memcpy(results.data, partial, lines * results.item);
      else
        how.merge(partial, results.data, lines);
    });
  }

  void fold_around_gaps(const Task& task, const Box& tile, const Block& results) const {
    GapFiller::Found found;
    fold_tile(task, tile, fold_, results,
              [&](const Task& worker, const Block& block, std::byte* to) {
                gaps_->fold_without_gaps(
                    worker, block, Block::dense(to, block.item, results.box), found,
                    [&](const Block& some) { fold_.run(worker, tiling_.axes, some, to); });
              });
    auto* const flags = task.array<uint8_t>(flags_);
    if (!found.gaps || gaps_->flag_winners(task, results, flags)) return;
    if (found.real_losers) {
      note_path("extremes look twice");
      const Block present = task[present_].block(results.item, results.box);
      fold_tile(task, tile, *any_present_, present,
                [&](const Task& worker, const Block& block, std::byte* to) {
                  any_present_->run(worker, tiling_.axes, gaps_->presence(worker, block), to);
                });
      flag_block(task.call(), present, flags);
    }
    blank_block(task.call(), results, flags, gaps_->ignored());
  }

  AxisTiling tiling_;
  MaskedInput input_;
  TensorAccess output_;
  AxisFold fold_;
  /// What stands in for an element that the mask leaves out.
  uint64_t blank_;
  std::optional<GapFiller> gaps_;
  std::optional<AxisFold> any_present_;
  Slot present_;
  Slot flags_;
};

}  // namespace

Status reduce_extremes(const Call& call, const ReduceJob& job, Order order) {
  return plan_and_run<AxisExtremesPlan>(call, job, order);
}

}  // namespace poolpack::detail
