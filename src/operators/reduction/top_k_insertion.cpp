// Many short lines are sorted side by side in the lanes.
#include <cmath>

#include "configs/search_kernels.hpp"
#include "operators/axes/turning.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/reduction/top_k_job.hpp"

namespace poolpack::detail {
namespace {

class TopInsertionPlan final : public Plan {
 public:
  TopInsertionPlan(const Call& call, const TopJob& job)
      : ranking_(job.ranking),
        k_(static_cast<size_t>(job.k)),
        turns_(job.axes.whole[2].end < call.lanes(sizeof(uint32_t))),
        tiling_(job.axes, limits_for(call, job)),
        input_(call, *this, job.input, job.axes.whole, tiling_.largest_chunk(),
               turns_ ? Spacing::dense_rows : Spacing::sliced),
        outputs_(call, *this, job, tiling_, job.k),
        winners_(reserve(tiling_.most_lines() * job.k, sizeof(uint32_t))) {
    const Box chunk = tiling_.largest_chunk();
    if (turns_) turned_ = Turner(call, ranking_.item).reserve(*this, chunk.volume());
    if (ranking_.ignored) cleaned_ = reserve(chunk.volume(), ranking_.item);
    tiling_.share_out(call, *this, 0);
  }

 private:
  /// A tile has whole lines, and enough of them for the lanes.
  static ChunkLimits limits_for(const Call& call, const TopJob& job) {
    const int64_t length = job.axes.whole[1].end;
    const int64_t lanes = call.lanes(sizeof(uint32_t));
    const int64_t tile = std::max(cache_budget(tuning::insertion_tile), length * lanes);
    const int64_t row = std::max(lanes, cache_budget(tuning::insertion_tile) / 256);
    return {length * row, row, tile};
  }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task, [&](const Task& worker, const Box& tile) {
      const Block input = input_.read(worker, tile);
      const Winners winners =
          ranking_.ignored ? sort_without_gaps(worker, input) : sort(worker, input);
      outputs_.write(worker, tile, {0, static_cast<int64_t>(k_)}, [&](TopResults results) {
        with_word_of(ranking_.item,
                     [&]<class Word>(Word) { write<Word>(input, winners, results); });
      });
    });
    return {};
  }

  /// The positions of a tile's best elements. The steps count entries.
  struct Winners {
    uint32_t* data;
    size_t outer_step;
    size_t place_step;
    size_t column_step;

    [[nodiscard]] uint32_t& at(size_t outer, size_t place, size_t column) const {
      return data[outer * outer_step + place * place_step + column * column_step];
    }
  };

  template <class Word>
  void write(const Block& input, const Winners winners, const TopResults results) const {
    const size_t outers = extent(input.box, 0);
    const size_t columns = extent(input.box, 2);
    const auto nothing = static_cast<Word>(ranking_.ignored.value_or(0));
    const auto put = [&, data = input.data, outer_step = input.steps[0], step = input.steps[1]](
                         size_t outer, size_t place, size_t column) {
      const uint32_t index = winners.at(outer, place, column);
      const std::byte* const line = data + outer * outer_step + column * sizeof(Word);
      results.put(outer, place, column, index,
                  index == TopResults::no_index ? nothing : load<Word>(line + index * step));
    };
    // The longer loop goes inside.
    for (size_t place = 0; place < k_; ++place) {
      for (size_t column = 0; turns_ && column < columns; ++column) {
        for (size_t outer = 0; outer < outers; ++outer) put(outer, place, column);
      }
      for (size_t outer = 0; !turns_ && outer < outers; ++outer) {
        for (size_t column = 0; column < columns; ++column) put(outer, place, column);
      }
    }
  }

  [[nodiscard]] Winners sort(const Task& task, const Block& input) const {
    const size_t outers = extent(input.box, 0);
    const size_t length = extent(input.box, 1);
    const size_t columns = extent(input.box, 2);
    const size_t lines = outers * columns;
    auto* const winners = task.array<uint32_t>(winners_);
    const auto sort_columns = [&](const std::byte* data, size_t step, size_t first, size_t count) {
      task.call()
          .kernels<SearchKernels>(ranking_.type)
          .rank.top_lines({data, step, winners + first, lines * sizeof(uint32_t), count, length},
                          k_, ranking_.flip);
    };
    if (turns_) {
      std::byte* const turned = task[turned_].data;
      Turner(task.call(), input.item)
          .turn(input.data, input.steps[0], outers, length * columns, turned);
      sort_columns(turned, lines * input.item, 0, lines);
      return {winners, 1, lines, outers};
    }
    for (size_t outer = 0; outer < outers; ++outer)
      sort_columns(input.data + outer * input.steps[0], input.steps[1], outer * columns, columns);
    return {winners, columns, lines, 1};
  }

  /// Ignored elements are sorted as the worst that there can be, and then struck from the winners.
  [[nodiscard]] Winners sort_without_gaps(const Task& task, const Block& input) const {
    const bool nan_is_worst = is_float(ranking_.type) && ranking_.order == Order::min;
    const uint64_t worst = nan_is_worst ? encode(ranking_.type, std::nan(""))
                                        : identity_of(ranking_.type, ranking_.order);
    const Block cleaned = task[cleaned_].block(input.item, input.box);
    const Replaced found =
        replace_block(task.call(), ranking_.type, input, cleaned, *ranking_.ignored, worst);
    const Winners winners = sort(task, cleaned);
    if (!found.any) return winners;

    const int64_t worst_key = ranking_.key(worst);
    // A NaN of any other bits ranks with the substitute too.
    const bool ambiguous = found.ambiguous || (nan_is_worst && ranking_.ignored_key != worst_key);
    const size_t length = ambiguous ? extent(input.box, 1) : 0;
    for (size_t outer = 0; outer < extent(input.box, 0); ++outer) {
      for (size_t column = 0; column < extent(input.box, 2); ++column) {
        const auto is_worst = [&](const Block& block, size_t index) {
          return ranking_.key_at(block.data + outer * block.steps[0] + index * block.steps[1] +
                                 column * block.item) == worst_key;
        };
        size_t place = k_;
        while (place > 0 && is_worst(cleaned, winners.at(outer, place - 1, column))) --place;
        // The places from there on go to real elements that are as bad, if there are any.
        for (uint32_t index = 0; index < length && place < k_; ++index) {
          if (is_worst(input, index)) winners.at(outer, place++, column) = index;
        }
        while (place < k_) winners.at(outer, place++, column) = TopResults::no_index;
      }
    }
    return winners;
  }

  Ranking ranking_;
  size_t k_;
  /// Whether there are too few columns for the lanes.
  bool turns_;
  AxisTiling tiling_;
  TensorAccess input_;
  TopOutputs outputs_;
  Slot winners_;
  Slot turned_;
  Slot cleaned_;
};

}  // namespace

Status top_by_insertion(const Call& call, const TopJob& job) {
  note_path("top insertion");
  return plan_and_run<TopInsertionPlan>(call, job);
}

}  // namespace poolpack::detail
