// The quantiles of short windows along one long axis. Neighbours in the lanes could share nothing,
// so the series is folded: each lane gets a stretch of its own, down which the windows share a
// network.
#include "operators/ranks/methods.hpp"
#include "operators/ranks/network_set.hpp"
#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {
namespace {

/// A part is `columns` stretches of `rows` outputs.
struct SeriesFold {
  size_t pixel;
  int64_t columns;
  int64_t rows;
  int64_t windows;

  [[nodiscard]] size_t row_bytes() const { return static_cast<size_t>(columns) * pixel; }
};

Stencil column_of(int64_t taps) {
  Geometry geometry;
  geometry[axes::height] = {taps + 1, 2, taps};
  return {geometry, nullptr};
}

class FoldedSeriesPlan final : public RankPlan {
 public:
  FoldedSeriesPlan(const Call& call, const QuantileJob& job, const SeriesFold& fold)
      : RankPlan(call, job),
        fold_(fold),
        writer_(*this, keys(), job.quantile, job.output.type,
                fold.columns * fold.rows * static_cast<int64_t>(fold.pixel / keys().item)),
        networks_(
            *this, column_of(stencil_.taps), keys(), job.quantile, fold.windows,
            may_have_gaps(stencil_, keys()),
            [&](int64_t, int64_t y, int64_t) { return static_cast<size_t>(y) * fold.row_bytes(); }),
        sheet_(static_cast<size_t>(round_up(
            (fold.rows + stencil_.taps) * static_cast<int64_t>(fold.row_bytes()), cache_line))),
        line_(reserve(3, sheet_)),
        keys_(reserve(2, sheet_)),
        results_(reserve(3, sheet_)),
        transpose_(call.moves().transpose[std::countr_zero(fold.pixel)]) {
    cut(call, {1, 1, 1, fold.columns * fold.rows, stencil_.windows[axes::channels].outputs});
  }

 private:
  void write(const Task& task, const RankPart& part) const override {
    note_path("folded series");
    const size_t item = keys().item;
    const size_t row_bytes = fold_.row_bytes();
    const auto columns = static_cast<size_t>(fold_.columns);
    const auto rows = static_cast<size_t>(
        round_up(divide_up(part.output.box[axes::width].end, fold_.columns), fold_.windows));
    const size_t stretch = rows * fold_.pixel;
    std::byte* const line = task[line_].data;
    std::byte* const folded = task[keys_].data;
    std::byte* const results = task[results_].data;
    const auto fold = [&](size_t sheet) {
      transpose_({line + sheet * sheet_, stretch, folded + sheet * sheet_, row_bytes,
                  rows + static_cast<size_t>(stencil_.taps) - 1, columns});
    };
    const auto unfold = [&](size_t sheet) {
      transpose_(
          {results + sheet * sheet_, row_bytes, line + sheet * sheet_, stretch, columns, rows});
      return Block::dense(line + sheet * sheet_, item, part.output.box);
    };

    const Block series = Block::dense(line, item, part.inputs.box);
    const bool has_holes = part.source.read(part.inputs, series);
    const Box present = part.source.present(part.inputs);
    const bool has_gaps = has_holes || present.empty() || !present.contains(series.box);
    const NetworkJob job{.keys = folded,
                         .key_step = row_bytes,
                         .length = row_bytes / item,
                         .lines = rows,
                         .lower = results,
                         .upper = results + sheet_,
                         .result_step = row_bytes};
    if (has_gaps) {
      keys().kernels->mark({line, 0, line, 0, static_cast<size_t>(series.box.volume()), 1}, sheet_,
                           keys().coding);
      const auto pad = [&](const Box& margin) {
        mark_padding(task.call(), series.part(margin), sheet_);
      };
      present.empty() ? pad(series.box) : for_each_margin(series.box, present, pad);
      fold(0);
      fold(1);
      networks_.sort_gapped(task, job, {sheet_, &keys().coding, results + 2 * sheet_});
    } else {
      fold(0);
      networks_.sort_whole(task, job);
    }

    Picks picks{unfold(0), line + sheet_, {}, static_cast<uint32_t>(stencil_.taps)};
    if (writer_.interpolates(has_gaps, picks.count)) unfold(1);
    if (has_gaps) picks.counts = unfold(2);
    writer_.write(task, picks, part.output);
  }

  SeriesFold fold_;
  QuantileWriter writer_;
  NetworkSet networks_;
  /// The bytes of each array in the slots below: keys and flags, or lower keys, upper keys and
  /// counts.
  size_t sheet_;
  /// Those in the series' own order, and the folded ones.
  Slot line_;
  Slot keys_;
  Slot results_;
  void (*transpose_)(const Lines&);
};

}  // namespace

std::optional<Status> try_folded_series(const Call& call, const QuantileJob& job) {
  const Keys keys(call, job.input.type, job.ignored);
  const Window& window = job.stencil.windows[axes::width];
  const int64_t taps = job.stencil.taps;
  const int64_t channels = job.stencil.windows[axes::channels].outputs;
  // Gaps cost a network more than they cost a window that slides.
  const int64_t most_taps =
      std::min(tuning::folded_taps * useful_lanes(keys), tuning::most_folded_taps) /
      (job.ignored ? 2 : 1);
  if (!job.stencil.is_box() || window.size != taps || window.stride != 1 ||
      taps < tuning::least_folded_taps || taps > most_taps ||
      channels >= static_cast<int64_t>(keys.kernels->lanes))
    return std::nullopt;
  SeriesFold fold{static_cast<size_t>(channels) * keys.item, 0, 0, 0};
  if (!std::has_single_bit(fold.pixel) || fold.pixel > sizeof(uint64_t)) return std::nullopt;
  fold.columns = static_cast<int64_t>(keys.kernels->wire_bytes / fold.pixel);
  const int64_t longest = divide_up(window.outputs, fold.columns);
  const int64_t outputs = job.stencil.geometry.outputs().volume();
  if (longest < cache_budget(taps) ||
      outputs < cache_budget(tuning::folded_outputs_per_squared_tap * taps * taps))
    return std::nullopt;

  fold.windows = shared_windows({0, longest, taps}, outputs, keys);
  const int64_t rows = cache_budget(std::max(tuning::halos_in_tile * taps, tuning::folded_rows));
  // An odd number of networks keeps the stretches out of each other's cache sets.
  fold.rows = (divide_up(std::min(rows, longest), fold.windows) | 1) * fold.windows;
  return plan_and_run<FoldedSeriesPlan>(call, job, fold);
}

}  // namespace poolpack::detail
