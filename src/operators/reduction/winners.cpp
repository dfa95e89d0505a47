// The plan that finds each line's first best element.
#include "operators/reduction/winners.hpp"

#include <numeric>

#include "configs/search_kernels.hpp"
#include "operators/reduction/axis_fold.hpp"
#include "operators/reduction/gaps.hpp"

namespace poolpack::detail {
namespace {

class AxisWinnersPlan final : public Plan {
 public:
  AxisWinnersPlan(const Call& call, const AxisWinnersJob& job)
      : type_(job.input.type),
        item_(size_of(type_)),
        order_(job.order),
        tiling_(tiling_for(call, job)),
        inner_(tiling_.axes.inner(tiling_.axes.last_reduced())),
        is_narrow_(is_narrow(call, tiling_.axes, item_)),
        input_(call, *this, job.input, tiling_.axes.whole, tiling_.largest_chunk(),
               is_narrow_ ? Spacing::dense : Spacing::sliced),
        indices_(access_to(call, job.indices)),
        needs_values_(job.values != nullptr || job.ignored || tiling_.is_chunked()) {
    const int64_t lines = tiling_.most_lines();
    const int64_t volume = tiling_.largest_chunk().volume();
    if (job.values != nullptr) values_.emplace(access_to(call, *job.values));
    if (job.indices.type == DataType::uint8) wide_indices_ = reserve(lines, sizeof(uint32_t));
    if (!values_ && (needs_values_ || inner_ > 1)) own_values_ = reserve(lines, item_);
    if (is_narrow_) turned_ = Turner(call, item_).reserve(*this, volume);
    if (is_flat()) row_extremes_ = reserve(volume, item_);
    if (job.ignored) {
      gaps_.emplace(*this, type_, order_, *job.ignored, tiling_.largest_chunk());
      flags_ = reserve(lines);
      first_present_ = reserve(lines, sizeof(uint32_t));
    }
    tiling_.share_out(call, *this, item_ + 2 * sizeof(uint32_t));
  }

 private:
  /// Dense, with an entry for each line. The values may be null if nothing needs them.
  struct Winners {
    std::byte* values;
    uint32_t* indices;
  };

  /// Whether a few columns had better be turned into runs.
  static bool is_narrow(const Call& call, const JoinedAxes& axes, size_t item) {
    const size_t axis = axes.last_reduced();
    const int64_t inner = axes.inner(axis);
    const bool is_short = axes.whole[axis].end <= int64_t{most_pass_taps};
    return inner > 1 &&
           inner < (is_short ? std::min<int64_t>(call.lanes(item), 4) : call.lanes(item));
  }

  static AxisTiling tiling_for(const Call& call, const AxisWinnersJob& job) {
    const size_t item = size_of(job.input.type);
    const JoinedAxes axes = JoinedAxes::of(job.input.shape, job.reduced, seams_of(job.input));
    const int64_t inner = axes.inner(axes.last_reduced());
    ChunkLimits limits = ChunkLimits::for_cache(item);
    if (is_narrow(call, axes, item))
      limits = {std::max(limits.chunk, inner), inner, std::max(limits.tile, inner)};
    else if (!job.ignored)
      limits.suit_storage(call, job.input, axes);
    return {axes, limits};
  }

  TensorAccess access_to(const Call& call, const Tensor& output) {
    return {call,
            *this,
            output,
            tiling_.axes.results(tiling_.axes.whole),
            tiling_.largest_results(),
            Spacing::dense};
  }

  /// Whether the whole input is one line, in a view whose rows lie apart.
  [[nodiscard]] bool is_flat() const { return !std::has_single_bit(tiling_.axes.reduced); }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task,
                          [&](const Task& worker, const Box& tile) { run_tile(worker, tile); });
    return {};
  }

  void run_tile(const Task& task, const Box& tile) const {
    const Box box = tiling_.axes.results(tile);
    const Block indices = indices_.open(task, box);
    const Block values =
        values_ ? values_->open(task, box) : Block::dense(task[own_values_].data, item_, box);
    const Winners winners{
        values.data, wide_indices_ ? task.array<uint32_t>(wide_indices_) : indices.as<uint32_t>()};
    if (gaps_)
      race_around_gaps(task, tile, values, winners.indices);
    else
      race_tile(task, tile, order_, winners,
                [&](const Task& worker, const Block& block, const Winners& to) {
                  race(worker, order_, block, to);
                });
    if (wide_indices_) {
      // Narrowing saturates, so -1 is cut down first.
      const auto lines = static_cast<size_t>(box.volume());
      for (size_t i = 0; gaps_ && i < lines; ++i) winners.indices[i] &= UINT8_MAX;
      task.call().moves().to_bytes({winners.indices, 0, indices.data, 0, lines, 1});
    }
    if (values_) values_->close(task, values);
    indices_.close(task, indices);
  }

  void race_around_gaps(const Task& task, const Box& tile, const Block& values,
                        uint32_t* indices) const {
    const Call& call = task.call();
    GapFiller::Found found;
    race_tile(task, tile, order_, {values.data, indices},
              [&](const Task& worker, const Block& block, const Winners& to) {
                gaps_->fold_without_gaps(
                    worker, block, Block::dense(to.values, item_, values.box), found,
                    [&](const Block& some) { race(worker, order_, some, to); });
              });
    auto* const flags = task.array<uint8_t>(flags_);
    if (!found.gaps || gaps_->flag_winners(task, values, flags)) return;
    if (found.real_losers) {
      // Where the best element is the worst that there can be, the first of any wins.
      note_path("winners look twice");
      auto* const first_present = task.array<uint32_t>(first_present_);
      race_tile(task, tile, Order::max, {values.data, first_present},
                [&](const Task& worker, const Block& block, const Winners& to) {
                  race(worker, Order::max, gaps_->presence(worker, block), to);
                });
      for (size_t i = 0, lines = static_cast<size_t>(values.box.volume()); i < lines; ++i)
        indices[i] = flags[i] != 0 ? indices[i] : first_present[i];
      flag_block(call, values, flags);
    }
    blank_block(call, Block::dense(indices, sizeof(uint32_t), values.box), flags, UINT32_MAX);
  }

  /// `find(task, block, to)` gives a chunk's winners, which are merged in that order.
  void race_tile(const Task& task, const Box& tile, Order order, const Winners& winners,
                 FunctionRef<void(const Task&, const Block&, const Winners&)> find) const {
    const auto race_chunk = [&](const Task& worker, const Box& chunk, const Winners& to) {
      find(worker, input_.read(worker, chunk), to);
    };
    if (!tiling_.is_chunked()) return race_chunk(task, tile, winners);

    const auto lines = static_cast<size_t>(tiling_.axes.results(tile).volume());
    const auto indices_at = static_cast<size_t>(round_up(static_cast<int64_t>(lines * item_), 4));
    tiling_.fold_chunks(
        task, tile,
        [&](const Task& worker, const Box& chunk, std::byte* partial) {
          race_chunk(worker, chunk, {partial, reinterpret_cast<uint32_t*>(partial + indices_at)});
        },
        [&](const std::byte* partial, bool is_first) {
          const void* const row = partial;
          const uint32_t label = 0;
          task.call().kernels<SearchKernels>(type_)[order].rows(
              {&row, 1, 0, 0, winners.values, 0, lines, 1, !is_first},
              {&label, winners.indices, 0, 0, 0,
               reinterpret_cast<const uint32_t*>(partial + indices_at), 0});
        });
  }

  void race(const Task& task, Order order, const Block& block, const Winners& to) const {
    const ArgKernels& kernels = task.call().kernels<SearchKernels>(type_)[order];
    if (is_flat()) return race_flat(task, kernels, order, block, to);
    if (inner_ == 1 || is_narrow_) return race_runs(task, kernels, block, to);
    race_rows(kernels, block, to);
  }

  void race_rows(const ArgKernels& kernels, const Block& block, const Winners& to) const {
    const size_t axis = tiling_.axes.last_reduced();
    const Block values = Block::dense(to.values, item_, tiling_.axes.results(block.box));
    std::array<uint32_t, most_pass_taps> labels;
    std::iota(labels.begin(), labels.end(), static_cast<uint32_t>(block.box[axis].begin));
    for_lines(block, values, [&](const Lines& lines) {
      uint32_t* const indices = to.indices + (static_cast<std::byte*>(lines.output) - to.values) /
                                                 static_cast<ptrdiff_t>(item_);
      for_each_pass({lines, extent(block.box, axis), block.steps[axis]},
                    pass_taps(inner_ * static_cast<int64_t>(item_)), false,
                    [&](const Rows& rows, size_t tap) {
                      kernels.rows(rows, {labels.data(), indices,
                                          lines.output_step / item_ * sizeof(uint32_t),
                                          static_cast<uint32_t>(tap), 0, nullptr, 0});
                    });
    });
  }

  void race_runs(const Task& task, const ArgKernels& kernels, const Block& block,
                 const Winners& to) const {
    const size_t axis = tiling_.axes.last_reduced();
    const auto origin = static_cast<uint32_t>(block.box[axis].begin);
    const auto search = [&](const Lines& runs) {
      kernels.runs(runs);
      if (needs_values_) fetch(runs, origin, to);
    };
    if (!is_narrow_) {
      const Box box = tiling_.axes.results(block.box);
      return for_runs(block, axis, Block::dense(to.indices, sizeof(uint32_t), box), search);
    }
    note_path("winners of turned columns");
    const auto columns = static_cast<size_t>(inner_);
    const size_t length = extent(block.box, axis);
    const size_t pixels = static_cast<size_t>(block.box.volume()) / columns;
    std::byte* const turned = task[turned_].data;
    Turner(task.call(), item_).turn(block.data, columns * item_, pixels, columns, turned);
    for (size_t column = 0; column < columns; ++column) {
      search({turned + column * pixels * item_, length * item_, to.indices + column,
              columns * sizeof(uint32_t), length, pixels / length});
    }
  }

  /// Only the best row is searched.
  void race_flat(const Task& task, const ArgKernels& kernels, Order order, const Block& block,
                 const Winners& to) const {
    note_path("winner of a view");
    const size_t last = block.box.rank - 1;
    Box rows = block.box;
    rows[last] = {0, 1};
    const Block extremes = task[row_extremes_].block(item_, rows);
    for_runs(block, last, extremes, task.call().kernels<ExtremeKernels>(type_)[order].runs);
    uint32_t number = 0;
    kernels.runs({extremes.data, 0, &number, 0, static_cast<size_t>(rows.volume()), 1});

    Box row = block.box;
    int64_t origin = row[last].begin;
    int64_t weight = 1;
    for (size_t axis = last; axis-- > 0;) {
      const auto size = static_cast<uint32_t>(row[axis].size());
      const int64_t at = row[axis].begin + std::exchange(number, number / size) % size;
      row[axis] = {at, at + 1};
      origin += at * (weight *= tiling_.axes.whole[axis + 1].end);
    }
    const Lines run{block.part(row).data, 0, to.indices, 0, extent(row, last), 1};
    kernels.runs(run);
    fetch(run, static_cast<uint32_t>(origin), to);
  }

  /// Once runs have been searched: copies their winners, and counts their positions from `origin`.
  void fetch(const Lines& runs, uint32_t origin, const Winners& to) const {
    with_word_of(item_, [&]<class Word>(Word) {
      const auto* run = static_cast<const std::byte*>(runs.input);
      auto at = static_cast<size_t>(static_cast<uint32_t*>(runs.output) - to.indices);
      for (size_t line = 0; line < runs.count; ++line, at += runs.output_step / sizeof(uint32_t)) {
        const std::byte* winner = run + line * runs.input_step + to.indices[at] * sizeof(Word);
        if (to.values != nullptr) store(to.values + at * sizeof(Word), load<Word>(winner));
        to.indices[at] += origin;
      }
    });
  }

  DataType type_;
  size_t item_;
  Order order_;
  AxisTiling tiling_;
  int64_t inner_;
  bool is_narrow_;
  TensorAccess input_;
  TensorAccess indices_;
  std::optional<TensorAccess> values_;
  bool needs_values_;
  Slot wide_indices_;
  Slot own_values_;
  Slot turned_;
  Slot row_extremes_;
  std::optional<GapFiller> gaps_;
  Slot flags_;
  Slot first_present_;
};

}  // namespace

Status find_axis_winners(const Call& call, const AxisWinnersJob& job) {
  return plan_and_run<AxisWinnersPlan>(call, job);
}

}  // namespace poolpack::detail
