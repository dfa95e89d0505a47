// The quantiles of a reduction, each by a selection among the keys of its line. A line that is too
// long to hold is read once for each round, until few enough of its keys are left.
#include "operators/ranks/line_selection.hpp"

#include <atomic>

#include "operators/ranks/quantile_writer.hpp"
#include "operators/ranks/selection.hpp"
#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {
namespace {

/// The working memory for the keys that are left of a tile's long lines.
constexpr int64_t held_key_bytes = int64_t{4} << 20;

/// The selection in one long line, which sees all of its keys in each pass.
template <class Key>
class StreamedSelection {
 public:
  StreamedSelection(const KeyKernels& kernels, uint32_t* counts, std::span<Key> room)
      : kernels_(kernels), counts_(counts), room_(room) {
    round_.start(least_, most_, SIZE_MAX, counts);
  }

  [[nodiscard]] bool is_done() const { return pass_ == Pass::none; }

  /// It spoils the keys.
  void see(Key* keys, size_t length) {
    if (pass_ == Pass::none || length == 0) return;
    if (pass_ == Pass::close_in) return close_in_on(least_, keys, length, result);
    if (pass_ == Pass::first) {
      count += length;
    } else if (length = kernels_.keep(keys, length, {least_, most_}); length == 0) {
      return;
    }
    if (pass_ == Pass::collect) {
      std::copy_n(keys, length, room_.data() + held_);
      held_ += length;
      return;
    }
    const KeyRange range = kernels_.range(keys, length);
    seen_ = {std::min(seen_.least, range.least), std::max(seen_.most, range.most)};
    round_.tally(keys, length);
  }

  void end_pass(const Quantile& quantile) {
    if (pass_ == Pass::first && count != 0)
      places_ = ranks_of(quantile, static_cast<uint32_t>(count));
    if (pass_ == Pass::collect)
      result = select_keys(kernels_, room_.data(), held_, places_, counts_);
    const bool has_tally = (pass_ == Pass::first || pass_ == Pass::tally) && count != 0 && !has_nan;
    pass_ = has_tally ? narrow() : Pass::none;
  }

  size_t count = 0;
  bool has_nan = false;
  KeyPair<Key> result = farthest_keys<Key>;

 private:
  enum class Pass : uint8_t { first, tally, collect, close_in, none };

  Pass narrow() {
    const uint32_t left = round_.locate(places_);
    if (round_.is_last()) {
      result = round_.bounds();
      return Pass::none;
    }
    least_ = std::max(round_.bounds().upper, static_cast<Key>(seen_.least));
    if (round_.has_two_bins()) return Pass::close_in;
    most_ = round_.end(static_cast<Key>(seen_.most));
    if (least_ == most_) {
      result = {least_, most_};
      return Pass::none;
    }
    if (left <= room_.size()) return Pass::collect;
    round_.start(least_, most_, SIZE_MAX, counts_);
    seen_ = unseen;
    return Pass::tally;
  }

  static constexpr KeyRange unseen{INT64_MAX, INT64_MIN};

  const KeyKernels& kernels_;
  uint32_t* counts_;
  std::span<Key> room_;
  size_t held_ = 0;
  Pass pass_ = Pass::first;
  /// The keys that are left, and where the quantile lies among them.
  Key least_ = std::numeric_limits<Key>::min();
  Key most_ = std::numeric_limits<Key>::max();
  RankPair places_{};
  KeyRange seen_ = unseen;
  SelectionRound<Key> round_;
};

/// The last axis is never a kept one of size 1.
JoinedAxes axes_of_lines(const ReduceJob& job) {
  JoinedAxes axes = job.axes(0);
  if (job.mask != nullptr && axes.whole[2].end == 1) --axes.whole.rank;
  return axes;
}

class LineSelectionPlan final : public Plan {
 public:
  LineSelectionPlan(const Call& call, const ReduceJob& job, const Quantile& quantile)
      : keys_(call, job.input.type, job.ignored),
        axes_(axes_of_lines(job)),
        taps_(axes_.whole.volume() / axes_.results(axes_.whole).volume()),
        is_streamed_(taps_ > cache_budget(tuning::held_line_bytes / item())),
        tiles_(Grid::of_at_most(most_lines(), axes_.results(axes_.whole))),
        lines_(tiles_.largest().volume()),
        chunk_(chunk_size()),
        input_(call, *this, job.input, axes_.whole, Box::of(axes_.whole.rank, chunk_)),
        output_(call, *this, job.output, tiles_.whole, tiles_.largest()),
        writer_(*this, keys_, quantile, job.output.type, lines_),
        picked_(*this, keys_.item, lines_),
        chunk_keys_(reserve(Box::of(axes_.whole.rank, chunk_).volume(), keys_.item)),
        counts_(reserve(selection_counts * (is_streamed_ ? lines_ : 1), sizeof(uint32_t))),
        needs_elements_(!is_float(job.output.type) && !job.ignored) {
    if (job.mask != nullptr) {
      const Box pixels = Box::of(2, chunk_);
      mask_.emplace(call, *this, *job.mask, pixels_of(axes_.whole), pixels);
      flags_ = reserve(pixels.volume());
    }
    if (is_streamed_) {
      room_ = std::min(taps_, memory_budget(held_key_bytes / item() / lines_));
      held_ = reserve(lines_ * room_, keys_.item);
      selections_ = reserve(lines_, sizeof(StreamedSelection<int64_t>));
    }
    share_out(call, tiles_.count());
  }

 private:
  [[nodiscard]] int64_t item() const { return static_cast<int64_t>(keys_.item); }
  [[nodiscard]] size_t last_axis() const { return axes_.whole.rank - 1; }

  static Box pixels_of(Box box) {
    box.rank = 2;
    return box;
  }

  [[nodiscard]] int64_t most_lines() const {
    const int64_t columns = axes_.is_reduced(last_axis())
                                ? 1
                                : std::min(axes_.whole[last_axis()].end, tuning::selected_columns);
    if (is_streamed_) return columns;
    return std::max(cache_budget(tuning::streamed_key_bytes / item()) / taps_, columns);
  }

  [[nodiscard]] Sizes chunk_size() const {
    Box line = axes_.whole;
    for (size_t axis = 0; axis < line.rank; ++axis) {
      if (!axes_.is_reduced(axis)) line[axis].end = 1;
    }
    const int64_t most =
        is_streamed_ ? cache_budget(tuning::streamed_key_bytes / item() / lines_) : taps_;
    Sizes sizes = Grid::of_at_most(most, line).cell;
    for (size_t axis = 0; axis < line.rank; ++axis) sizes[axis] *= tiles_.cell[axis];
    return sizes;
  }

  /// Puts the keys of a chunk line after line, and returns false if none is missing or NaN.
  [[nodiscard]] bool read(const Task& task, const Box& chunk) const {
    const Block elements = input_.read(task, chunk);
    Block keys{task[chunk_keys_].data, keys_.item, chunk, {}};
    size_t step = keys_.item;
    for (const bool reduced : {true, false}) {
      for (size_t axis = chunk.rank; axis-- > 0;) {
        if (axes_.is_reduced(axis) == reduced)
          keys.steps[axis] = std::exchange(step, step * extent(chunk, axis));
      }
    }
    const size_t last = last_axis();
    if (axes_.is_reduced(last)) return keys_.encode(elements, keys);

    // Reduced and kept axes alternate, so each line of the last two is a column to be turned.
    Box rows = chunk;
    rows.rank = last;
    const auto transpose = task.call().moves().transpose[std::countr_zero(keys_.item)];
    StridedLoop(rows, {&elements.steps, &keys.steps}, StridedLoop::Run::strided)
        .for_each([&](const LineBatch& batch) {
          for (size_t i = 0; i < batch.lines; ++i) {
            transpose({elements.data + batch.offset[0] + i * batch.step[0], batch.unit[0],
                       keys.data + batch.offset[1] + i * batch.step[1], keys.steps[last],
                       extent(chunk, last), batch.length});
          }
        });
    const Block all = task[chunk_keys_].block(keys_.item, chunk);
    return keys_.encode(all, all);
  }

  /// Calls `visit(line, keys, count, has_nan)` with the keys of each line that take part.
  template <class Key>
  void for_each_line(const Task& task, const Box& chunk, auto visit) const {
    const bool has_holes = read(task, chunk);
    const auto lines = static_cast<size_t>(axes_.results(chunk).volume());
    const size_t length = static_cast<size_t>(chunk.volume()) / lines;
    auto* const flags = task.array<uint8_t>(flags_);
    if (mask_) flag_block(task.call(), mask_->read(task, pixels_of(chunk)), flags);
    const size_t columns = lines / extent(chunk, 0);
    for (size_t line = 0; line < lines; ++line) {
      Key* const keys = task.array<Key>(chunk_keys_) + line * length;
      bool has_nan = false;
      size_t count = length;
      if (has_holes || mask_)
        count = keys_.drop_gaps(keys, length, mask_ ? flags + line / columns * length : nullptr,
                                has_nan);
      visit(line, keys, count, has_nan);
    }
  }

  template <class Key>
  void select_held(const Task& task, const Box& tile) const {
    note_path("selection of lines");
    const SlidingResults<Key> picks = picked_.arrays<Key>(task);
    auto* const counts = task.array<uint32_t>(counts_);
    for_each_line<Key>(task, tile, [&](size_t line, Key* keys, size_t count, bool has_nan) {
      note_pick(keys_, writer_.quantile(), count, has_nan, picks, line, [&](RankPair places) {
        return select_keys(*keys_.kernels, keys, count, places, counts);
      });
    });
  }

  template <class Key>
  void select_streamed(const Task& task, const Box& tile) const {
    note_path("streamed selection");
    const std::span lines(task.array<StreamedSelection<Key>>(selections_),
                          static_cast<size_t>(axes_.results(tile).volume()));
    const auto room = static_cast<size_t>(room_);
    for (size_t i = 0; i < lines.size(); ++i) {
      new (&lines[i]) StreamedSelection<Key>(*keys_.kernels,
                                             task.array<uint32_t>(counts_) + i * selection_counts,
                                             {task.array<Key>(held_) + i * room, room});
    }
    while (!std::ranges::all_of(lines, &StreamedSelection<Key>::is_done)) {
      Grid{tile, chunk_}.for_each([&](const Box& chunk) {
        for_each_line<Key>(task, chunk, [&](size_t line, Key* keys, size_t count, bool has_nan) {
          lines[line].has_nan |= has_nan;
          lines[line].see(keys, count);
        });
      });
      for (StreamedSelection<Key>& line : lines) line.end_pass(writer_.quantile());
    }
    for (size_t i = 0; i < lines.size(); ++i) {
      note_pick(keys_, writer_.quantile(), lines[i].count, lines[i].has_nan,
                picked_.arrays<Key>(task), i, [&](RankPair) { return lines[i].result; });
    }
  }

  Status run(const Task& first) const override {
    std::atomic<bool> lacks_elements = false;
    first.for_each_tile(tiles_, [&](const Task& task, const Box& results) {
      Box tile = results;
      for (size_t axis = 0; axis < tile.rank; ++axis) {
        if (axes_.is_reduced(axis)) tile[axis] = axes_.whole[axis];
      }
      with_key_of(keys_.item, [&]<class Key>(Key) {
        is_streamed_ ? select_streamed<Key>(task, tile) : select_held<Key>(task, tile);
      });
      const Picks picks = picked_.picks(task, results, true, taps_);
      const uint32_t* counts = picks.counts->as<uint32_t>();
      if (needs_elements_ && std::count(counts, counts + results.volume(), 0U) != 0)
        lacks_elements.store(true, std::memory_order_relaxed);
      const Block output = output_.open(task, results);
      writer_.write(task, picks, output);
      output_.close(task, output);
    });
    return lacks_elements.load(std::memory_order_relaxed)
               ? refuse_empty_quantile(first.call(), keys_.type)
               : Status{};
  }

  Keys keys_;
  JoinedAxes axes_;
  int64_t taps_;
  bool is_streamed_;
  /// Of the results, and the most that one has.
  Grid tiles_;
  int64_t lines_;
  Sizes chunk_;
  TensorAccess input_;
  TensorAccess output_;
  QuantileWriter writer_;
  PickedKeys picked_;
  Slot chunk_keys_;
  Slot counts_;
  bool needs_elements_;
  std::optional<TensorAccess> mask_;
  Slot flags_;
  /// For streamed lines: the keys that each may hold, those keys, and the selections.
  int64_t room_ = 0;
  Slot held_;
  Slot selections_;
};

}  // namespace

Status select_in_lines(const Call& call, const ReduceJob& job, const Quantile& quantile) {
  return plan_and_run<LineSelectionPlan>(call, job, quantile);
}

Status refuse_empty_quantile(const Call& call, DataType type) {
  return call.value_error(
      "a result has no elements, and {} has no NaN to stand for that; give an ignore, or ask for a "
      "float result",
      {name_of(type)});
}

}  // namespace poolpack::detail
