// Averages that weight colours by their alpha, as a stage around the sums. An opaque tile needs
// none.
#include "configs/alpha_kernels.hpp"
#include "operators/pooling/pool_job.hpp"
#include "operators/pooling/sum_tiling.hpp"
#include "operators/windows/folder.hpp"

namespace poolpack::detail {
namespace {

constexpr auto rgba = static_cast<int64_t>(rgba_channels);

class AlphaPlan final : public PoolPlan {
 public:
  AlphaPlan(const Call& call, const PoolJob& job)
      : PoolPlan(call, job, Spacing::dense_rows),
        kernels_(call.kernels<AlphaKernels>()),
        counts_(job.geometry, job.counts_padding),
        sums_(call, job.geometry, DataType::uint16, max_elements, true),
        weighted_(call, *this, sums_.tiling, sums_.fold, Spacing::dense) {
    const Tiling& tiling = sums_.tiling;
    const Box tile = tiling.tiles.largest();
    stage(call, tiling.tiles, tiling.largest_chunk());
    const Fold plain = Fold::sum(call, DataType::uint8, tiling.geometry(), counts_.most());
    halves_ = !tiling.is_chunked() && tile[axes::depth].end == 1 &&
              SquareFold::find(call, plain, tiling.geometry(), tile, spacing(), true);
    if (halves_) return;

    premultiplied_ = reserve(tiling.largest_chunk().volume(), sizeof(uint16_t), line_slack);
    if (!tiling.is_chunked()) {
      opaque_.emplace(call, *this, tiling, plain, spacing(), Folder::Use::averages);
      kept_sums_ = reserve(tile.volume(), sums_.fold.item(), line_slack);
    }
    if (tiling.is_chunked() || sums_.fold.sum_type != DataType::int32)
      totals_ = reserve(tile.volume(), sizeof(int64_t));
    row_counts_ = reserve(tile[axes::width].end * tile[axes::channels].end / rgba, sizeof(int32_t),
                          line_slack);
  }

 private:
  void write(const Task& task, const Block& results) const override {
    if (halves_)
      halve(input_.read(task, sums_.tiling.reach(results.box)), results);
    else if (opaque_)
      average(task, input_.read(task, sums_.tiling.reach(results.box)), results);
    else
      total(task, results);
    clamp(task.call(), results);
  }

  void halve(const Block& pixels, const Block& results) const {
    note_path("alpha halves");
    kernels_.halve({.input = image_of(pixels),
                    .output = image_of(results),
                    .planes = length_of(results.box[axes::outer]),
                    .channels = rgba_channels});
  }

  void average(const Task& task, const Block& pixels, const Block& results) const {
    if (!counts_.has_padding(results.box) && is_opaque(pixels)) {
      note_path("alpha opaque");
      static_cast<void>(opaque_->average(task, pixels, counts_, results));
      return;
    }
    note_path("alpha weighted");
    const Block sums = task[kept_sums_].block(sums_.fold.item(), results.box);
    weighted_.run(task, [&](const Box&) { return premultiplied(task, pixels); }, sums);
    if (!totals_) {
      return for_each_row(task, sums, results,
                          [&](const WeightedSums& row) { kernels_.unpremultiply(row); });
    }
    const Block totals = task[totals_].block(sizeof(int64_t), results.box);
    fill_block(task.call(), totals, 0);
    add_to_totals(sums, sums_.fold.sum_type, totals, DataType::int64);
    divide_totals(task, totals, results);
  }

  void total(const Task& task, const Block& results) const {
    const Block totals = task[totals_].block(sizeof(int64_t), results.box);
    weighted_.total(
        task, [&](const Box& box) { return premultiplied(task, input_.read(task, box)); }, totals,
        DataType::int64);
    divide_totals(task, totals, results);
  }

  void divide_totals(const Task& task, const Block& totals, const Block& results) const {
    note_path("alpha totals");
    const auto rounded = [](int64_t sum, int64_t divisor) {
      return static_cast<uint8_t>((sum + divisor / 2) / std::max<int64_t>(divisor, 1));
    };
    for_each_row(task, totals, results, [&](const WeightedSums& row) {
      const auto* total = static_cast<const int64_t*>(row.sums);
      auto* pixel = static_cast<uint8_t*>(row.output);
      for (size_t i = 0; i < row.pixels; ++i, total += rgba, pixel += rgba) {
        for (size_t colour = 0; colour < 3; ++colour)
          pixel[colour] = rounded(total[colour], total[3]);
        pixel[3] = rounded(total[3], int64_t{row.factor} * row.counts[i]);
      }
    });
  }

  [[nodiscard]] bool is_opaque(const Block& pixels) const {
    bool opaque = true;
    for_lines(pixels, pixels,
              [&](const Lines& lines) { opaque = opaque && kernels_.is_opaque(lines); });
    return opaque;
  }

  [[nodiscard]] Block premultiplied(const Task& task, const Block& pixels) const {
    const Block terms = task[premultiplied_].block(sizeof(uint16_t), pixels.box);
    for_lines(pixels, terms, kernels_.premultiply);
    return terms;
  }

  /// Visits the runs of pixels that lie end to end in the results, up to a row.
  void for_each_row(const Task& task, const Block& sums, const Block& results,
                    FunctionRef<void(const WeightedSums&)> visit) const {
    using namespace axes;
    const Box& tile = results.box;
    const size_t per_column = length_of(tile[channels]) / rgba_channels;
    auto* const counts = task.array<int32_t>(row_counts_);
    counts_.list(width, tile[width], per_column, DataType::int32, counts);
    const bool is_dense = results.steps[width] == length_of(tile[channels]);
    Grid{tile, {1, 1, 1, is_dense ? tile[width].size() : 1, tile[channels].size()}}.for_each(
        [&](const Box& row) {
          const uint32_t factor =
              counts_.at(depth, row[depth].begin) * counts_.at(height, row[height].begin);
          visit({sums.part(row).data,
                 counts + static_cast<size_t>(row[width].begin - tile[width].begin) * per_column,
                 static_cast<int32_t>(factor), results.part(row).data,
                 length_of(row[width]) * per_column});
        });
  }

  const AlphaKernels& kernels_;
  Counts counts_;
  SumTiling sums_;
  Folder weighted_;
  bool halves_;
  /// Empty if the tiles are chunked.
  std::optional<Folder> opaque_;
  Slot premultiplied_;
  Slot kept_sums_;
  /// For sums that outgrow 32 bits.
  Slot totals_;
  Slot row_counts_;
};

}  // namespace

Status pool_averages_with_alpha(const Call& call, const PoolJob& job) {
  return plan_and_run<AlphaPlan>(call, job);
}

}  // namespace poolpack::detail
