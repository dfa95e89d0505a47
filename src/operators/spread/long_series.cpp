// Long windows along one axis, at the cost of short ones. The axis is cut into pieces. The windows
// that start in one piece all hold the next few, their core, whose moments are a sliding window of
// the pieces' own. What is left of those windows, a head and a tail, is put end to end, and slides
// like a short window.
#include "operators/spread/long_series.hpp"

#include "operators/memory/bordered_access.hpp"
#include "operators/spread/tuning.hpp"

namespace poolpack::detail {
namespace {

// These set the order of sums, and bound the working memory.
constexpr int64_t most_plain_taps = 2048;
constexpr int64_t least_piece = 264;
constexpr int64_t most_pieces = 2048;
constexpr int64_t most_stride = 256;
/// One rounding of so many squares about an outlier is still within the bound.
constexpr int64_t most_series_taps = 1 << 24;

/// How a window is taken apart. Piece i starts where window `i * outputs` does.
struct Pieces {
  explicit Pieces(const Window& window)
      : outputs(std::max<int64_t>(
            divide_up(std::max(memory_budget(least_piece), window.size / most_pieces),
                      window.stride),
            2)),
        length(outputs * window.stride),
        in_core(window.size / length - 1),
        tail(window.size % length + length - window.stride) {}

  int64_t outputs;
  int64_t length;
  int64_t in_core;
  /// From the end of a core to that of its last window.
  int64_t tail;
};

class LongSeriesPlan final : public SpreadPlan {
 public:
  LongSeriesPlan(const Call& call, const PooledSpreadJob& job)
      : SpreadPlan(job.input.type, job.ignored, job.output.type, job.spread),
        window_(job.geometry[axes::width].trimmed()),
        pieces_(window_),
        input_(call, job.input, job.geometry.inside(), job.geometry.border),
        output_(call, job.output, job.geometry.outputs()),
        slider_(call, job.spread),
        tiles_{job.geometry.outputs(), {1, 1, 1, 1, 1}} {
    const int64_t all = divide_up(window_.outputs, pieces_.outputs);
    const int64_t channels =
        std::min(job.geometry[axes::channels].inputs,
                 tuning::series_channels * std::min<int64_t>(most_pieces / pieces_.in_core + 1, 8));
    batch_ = std::max(cache_budget(tuning::series_batch) / (pieces_.length * channels),
                      divide_up(call.lanes(sizeof(double)), channels));
    const int64_t in_tile =
        std::min(round_up(cache_budget(tuning::halos_in_tile * pieces_.in_core), batch_), all);
    batch_ = std::min(batch_, all + pieces_.in_core);
    tiles_.cell[axes::width] = in_tile * pieces_.outputs;
    tiles_.cell[axes::channels] = channels;

    const Box inputs = Box::of(axes::count, {1, 1, 1, (batch_ + 1) * pieces_.length, channels});
    const Box outputs = Box::of(axes::count, {1, 1, 1, batch_ * pieces_.outputs, channels});
    input_.stage(*this, inputs);
    output_.stage(*this, outputs);
    expect_gaps();
    reserve_doubles(inputs, outputs);
    joined_ = reserve(batch_ * (pieces_.length + pieces_.tail) * channels, sizeof(double));
    totals_ = reserve_moments(*this, (in_tile + pieces_.in_core) * channels);
    for (Slot& slot : std::span(cores_.data(), may_rescale() ? cores_.size() : 1))
      slot = reserve_moments(*this, in_tile * channels);
    slider_.reserve(*this, std::max(pieces_.outputs, pieces_.in_core), max_elements,
                    2 * joined_.bytes);
    share_out(call, tiles_.count());
  }

 private:
  /// Those of a tile's pieces, at one scale.
  struct Cores {
    Planes moments;
    bool saw_huge;
    bool saw_tiny;
  };

  Status run(const Task& first) const override {
    note_path("spread of long series");
    first.for_each_tile(tiles_, [&](const Task& task, const Box& tile) {
      std::array<std::optional<Cores>, 3> by_scale;
      Sizes cell = tiles_.cell;
      cell[axes::width] = batch_ * pieces_.outputs;
      Grid{tile, cell}.for_each([&](const Box& batch) {
        const Block output = output_.open(task, batch);
        write(task, output, [&](Attempt& attempt, const Block& results) {
          const size_t scale = attempt.scale == 1 ? 0 : attempt.scale < 1 ? 1 : 2;
          std::optional<Cores>& cores = by_scale[scale];
          if (!cores) cores = find_cores(task, tile, attempt.scale, task[cores_[scale]]);
          attempt.saw_huge = cores->saw_huge;
          attempt.saw_tiny = cores->saw_tiny;
          slide(task, moved(cores->moments, pieces_of(batch).begin - pieces_of(tile).begin, 0),
                attempt, results);
        });
        output_.close(task, output);
      });
    });
    return {};
  }

  /// Those that the windows of some outputs start in.
  [[nodiscard]] Range pieces_of(const Box& outputs) const {
    return {outputs[axes::width].begin / pieces_.outputs,
            divide_up(outputs[axes::width].end, pieces_.outputs)};
  }
  [[nodiscard]] int64_t start_of(int64_t piece) const {
    return piece * pieces_.length - window_.before;
  }

  /// The doubles of a tile's line at those of some positions that lie inside. There may be none.
  [[nodiscard]] Block read(const Task& task, Box tile, Range positions, Attempt& attempt) const {
    tile[axes::width] = positions.within({0, window_.inputs});
    if (tile.empty()) return {nullptr, sizeof(double), tile, {}};
    return doubles_of(task, input_.read(task, tile), attempt).block;
  }

  [[nodiscard]] Cores find_cores(const Task& task, const Box& tile, double scale,
                                 const Buffer& room) const {
    const int64_t channels = tile[axes::channels].size();
    const Range heads = pieces_of(tile);
    const Range held{heads.begin + 1, heads.end + pieces_.in_core};
    const auto rows_in = [&](const Buffer& buffer, int64_t rows) {
      return planes_of(Field::moments(buffer, Box::of(1, {rows * channels})), 1, channels);
    };
    const Planes totals = rows_in(task[totals_], held.size());
    const Planes cores = rows_in(room, heads.size());

    Attempt attempt{scale};
    for (int64_t piece = held.begin; piece < held.end; piece += batch_) {
      const Range some = held.within({piece, piece + batch_});
      const Block doubles = read(task, tile, {start_of(some.begin), start_of(some.end)}, attempt);
      const Range rows = doubles.box[axes::width];
      // Without rows nothing is read, and any address will do.
      const Planes elements = rows.empty() ? totals : planes_of({doubles}, rows.size(), channels);
      const Window apart{
          .size = pieces_.length, .stride = pieces_.length, .before = window_.before + rows.begin};
      slider_.run(task, {elements, moved(totals, 0, piece - held.begin), Held::gapped, false, 1,
                         std::max<int64_t>(rows.size(), 0), channels, apart, some, 1});
    }
    slider_.run(task,
                {totals, cores, Held::moments, false, 1, held.size(), channels,
                 Window{.size = pieces_.in_core, .before = heads.begin}, heads, pieces_.length});
    return {cores, attempt.saw_huge, attempt.saw_tiny};
  }

  void slide(const Task& task, const Planes& cores, Attempt& attempt, const Block& results) const {
    const int64_t channels = results.box[axes::channels].size();
    const Range heads = pieces_of(results.box);
    const int64_t rows = pieces_.length + pieces_.tail;
    const Planes joined = planes_of(
        {task[joined_].block(sizeof(double), Box::of(1, {heads.size() * rows * channels}))}, rows,
        channels);
    // Copies so many rows from the start of each piece, after `skipped` pieces, to a row of its
    // line.
    const auto join = [&](int64_t skipped, int64_t count, int64_t row) {
      const int64_t first = start_of(heads.begin + skipped);
      const Block doubles =
          read(task, results.box, {first, start_of(heads.end - 1 + skipped) + count}, attempt);
      for (int64_t line = 0; line < heads.size(); ++line) {
        const int64_t start = first + line * pieces_.length;
        auto* const to = static_cast<double*>(moved(joined, line, row).data);
        const Range inside = doubles.box[axes::width].within({start, start + count});
        if (inside.size() != count) std::fill_n(to, count * channels, not_a_number);
        if (inside.empty()) continue;
        std::copy_n(
            doubles.as<double>() + (inside.begin - doubles.box[axes::width].begin) * channels,
            inside.size() * channels, to + (inside.begin - start) * channels);
      }
    };
    join(0, pieces_.length, 0);
    join(pieces_.in_core + 1, pieces_.tail, pieces_.length);

    const Window shorter{.size = window_.size - pieces_.in_core * pieces_.length,
                         .stride = window_.stride};
    const Planes output = planes_of({results}, pieces_.outputs, channels);
    const auto slide_lines = [&](int64_t first, int64_t lines, int64_t outputs) {
      if (lines == 0 || outputs == 0) return;
      slider_.run(task, {moved(joined, first, 0),
                         moved(output, first, 0),
                         Held::gapped,
                         true,
                         lines,
                         rows,
                         channels,
                         shorter,
                         {0, outputs},
                         1,
                         moved(cores, first, 0)});
    };
    const int64_t outputs = results.box[axes::width].size();
    slide_lines(0, outputs / pieces_.outputs, pieces_.outputs);
    slide_lines(outputs / pieces_.outputs, 1, outputs % pieces_.outputs);
  }

  Window window_;
  Pieces pieces_;
  BorderedAccess input_;
  TensorAccess output_;
  Slider slider_;
  Grid tiles_;
  /// The pieces that are read at once.
  int64_t batch_;
  Slot joined_;
  Slot totals_;
  std::array<Slot, 3> cores_;
};

}  // namespace

bool is_long_series(const Geometry& geometry) {
  const Window window = geometry[axes::width].trimmed();
  if (!geometry[axes::depth].is_kept() || !geometry[axes::height].is_kept() ||
      window.dilation != 1 || window.stride > most_stride ||
      window.size <= memory_budget(most_plain_taps) || window.size > most_series_taps)
    return false;
  const Pieces pieces(window);
  return pieces.in_core > 0 && window.outputs > pieces.outputs;
}

Status pool_long_series(const Call& call, const PooledSpreadJob& job) {
  return plan_and_run<LongSeriesPlan>(call, job);
}

}  // namespace poolpack::detail
