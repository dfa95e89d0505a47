// The quantiles of large windows of any shape and type, which slide over the ranks of a part.
#include "operators/ranks/methods.hpp"
#include "operators/ranks/ranked_plane.hpp"
#include "operators/ranks/tuning.hpp"
#include "operators/ranks/window_steps.hpp"

namespace poolpack::detail {
namespace {

class SlidingRankPlan final : public RankPlan {
 public:
  SlidingRankPlan(const Call& call, const QuantileJob& job, const Sizes& part)
      : RankPlan(call, job),
        outputs_(Box::of(axes::count, part).volume()),
        writer_(*this, keys(), job.quantile, job.output.type, outputs_),
        picked_(*this, keys().item, outputs_),
        plane_(*this, stencil_, keys().item, part),
        steps_(*this, stencil_, part),
        found_(reserve(2 * outputs_, sizeof(uint32_t))) {
    int64_t groups = plane_.points() / int64_t{rank_word};
    int64_t bytes = (groups + 1) * int64_t{rank_word};
    const int64_t most_searched =
        cache_budget(tuning::searched_words_per_change * std::max<int64_t>(steps_.changes, 1));
    for (; groups > most_searched && levels_ < most_rank_levels; ++levels_) {
      groups >>= rank_group_bits;
      group_offsets_[levels_] = static_cast<size_t>(bytes);
      bytes += (groups + 1) * int64_t{sizeof(uint32_t)};
    }
    set_ = reserve(bytes);
    cut(call, part);
  }

 private:
  void write(const Task& task, const RankPart& part) const override {
    note_path("sliding ranks");
    const RankedPlane::Ranks ranks = plane_.rank(task, keys(), part);
    const Buffer set = task[set_];
    std::fill_n(set.data, set.bytes, std::byte{});
    auto* const found = task.array<uint32_t>(found_);
    RankWalk walk{.ranks = ranks.of_points,
                  .window = steps_.window,
                  .moves = {},
                  .has_gaps = ranks.has_gaps,
                  .taps = static_cast<uint32_t>(stencil_.taps),
                  .first_number = ranks.first_number,
                  .missing = ranks.missing,
                  .flags = reinterpret_cast<uint8_t*>(set.data),
                  .groups = {},
                  .levels = levels_,
                  .quantile = writer_.quantile(),
                  .results = {found, found + outputs_, picked_.arrays<std::byte>(task).counts}};
    steps_.moves_over(part.output.box, walk.moves);
    for (size_t level = 0; level < levels_; ++level)
      walk.groups[level] = reinterpret_cast<uint32_t*>(set.data + group_offsets_[level]);
    task.call().kernels<SlidingKernels>().walk(walk);

    const auto count = static_cast<size_t>(part.output.box.volume());
    with_key_of(keys().item, [&]<class Key>(Key) {
      const auto look_up = [count, ranks, missing = keys().missing<Key>()](const uint32_t* from,
                                                                           Key* to) {
        const auto* all = static_cast<const Key*>(ranks.keys);
        for (size_t i = 0; i < count; ++i)
          to[i] = from[i] == ranks.missing ? missing : all[ranks.points[from[i]]];
      };
      const SlidingResults<Key> picks = picked_.arrays<Key>(task);
      look_up(walk.results.lower, picks.lower);
      if (writer_.interpolates(ranks.has_gaps, walk.taps)) look_up(walk.results.upper, picks.upper);
    });
    writer_.write(task, picked_.picks(task, part.output.box, ranks.has_gaps, stencil_.taps),
                  part.output);
  }

  int64_t outputs_;
  QuantileWriter writer_;
  PickedKeys picked_;
  RankedPlane plane_;
  WindowSteps steps_;
  /// The lower ranks, and then the upper ones.
  Slot found_;
  /// The flags, and then the counts of each level of groups.
  Slot set_;
  size_t levels_ = 0;
  std::array<size_t, most_rank_levels> group_offsets_{};
};

}  // namespace

std::optional<Status> try_sliding_ranks(const Call& call, const QuantileJob& job) {
  const std::optional<Sizes> part = RankedPlane::part_for(job.stencil, size_of(job.input.type), 1);
  if (!part) return std::nullopt;
  return plan_and_run<SlidingRankPlan>(call, job, *part);
}

}  // namespace poolpack::detail
