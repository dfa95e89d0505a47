// Averages that weight colours by their alpha, as a stage around the sums. An opaque tile needs
// none.
#include "configs/alpha_kernels.hpp"
#include "operators/pooling/pool_job.hpp"
#include "operators/pooling/sum_tiling.hpp"

namespace poolpack::detail {
namespace {

constexpr auto rgba = static_cast<int64_t>(rgba_channels);

class AlphaPlan final : public PoolPlan {
 public:
  AlphaPlan(const Call& call, const PoolJob& job)
      : PoolPlan(call, job, Spacing::dense_rows),
        kernels_(call.kernels<AlphaKernels>()),
        counts_(job.geometry, job.counts_padding, taps()),
        sums_(call,
              {job.geometry, job.taps, DataType::uint16, DataType::uint16, max_elements, true},
              taps()),
        weighted_(call, *this, sums_.tiling, sums_.fold, DataType::uint16, Spacing::dense) {
    const WindowTiling& tiling = sums_.tiling;
    const Box tile = tiling.tiles().largest();
    stage(call, tiling.tiles(), tiling.largest_chunk());
    if (tiling.has_whole_boxes()) {
      const Geometry& geometry = tiling.boxes()->geometry();
      const Fold plain = Fold::sum(call, DataType::uint8, geometry, counts_.most());
      halves_ = tile[axes::depth].end == 1 &&
                SquareFold::find(call, plain, geometry, tile, spacing(), true);
      if (halves_) return;
      opaque_.emplace(call, *this, *tiling.boxes(), plain, spacing(), Folder::Use::averages);
    }

    premultiplied_ = reserve(tiling.largest_chunk().volume(), sizeof(uint16_t), line_slack);
    if (!tiling.is_chunked()) kept_sums_ = reserve(tile.volume(), sums_.fold.item(), line_slack);
    if (tiling.is_chunked() || sums_.fold.sum_type != DataType::int32)
      totals_ = reserve(tile.volume(), sizeof(int64_t));
    const int64_t counted =
        taps_ ? tile.volume() : tile[axes::width].end * tile[axes::channels].end;
    pixel_counts_ = reserve(counted / rgba, sizeof(int32_t), line_slack);
  }

 private:
  void write(const Task& task, const Block& results) const override {
    const auto read = [&](const Box& box) { return premultiplied(task, input_.read(task, box)); };
    if (sums_.tiling.is_chunked())
      total(task, read, results);
    else if (taps_)
      average(task, read, results);
    else
      write_boxes(task, input_.read(task, sums_.tiling.boxes()->reach(results.box)), results);
    clamp(task.call(), results);
  }

  void halve(const Block& pixels, const Block& results) const {
    note_path("alpha halves");
    kernels_.halve({.input = image_of(pixels),
                    .output = image_of(results),
                    .planes = length_of(results.box[axes::outer]),
                    .channels = rgba_channels});
  }

  void write_boxes(const Task& task, const Block& pixels, const Block& results) const {
    if (halves_) return halve(pixels, results);
    if (counts_.has_padding(results.box) || !is_opaque(pixels))
      return average(task, [&](const Box&) { return premultiplied(task, pixels); }, results);
    note_path("alpha opaque");
    static_cast<void>(opaque_->average(task, pixels, counts_, results));
  }

  void average(const Task& task, ReadTerms read, const Block& results) const {
    note_path("alpha weighted");
    const Block sums = task[kept_sums_].block(sums_.fold.item(), results.box);
    weighted_.run(task, read, sums);
    if (!totals_) {
      return for_each_row(task, sums, results,
                          [&](const WeightedSums& row) { kernels_.unpremultiply(row); });
    }
    const Block totals = task[totals_].block(sizeof(int64_t), results.box);
    fill_block(task.call(), totals, 0);
    add_to_totals(sums, sums_.fold.sum_type, totals, DataType::int64);
    divide_totals(task, totals, results);
  }

  void total(const Task& task, ReadTerms read, const Block& results) const {
    const Block totals = task[totals_].block(sizeof(int64_t), results.box);
    weighted_.total(task, read, totals, DataType::int64);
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
    Box pixels = tile;
    pixels[channels] = {0, static_cast<int64_t>(per_column)};
    Block counts = Block::dense(task[pixel_counts_].data, sizeof(int32_t), pixels);
    if (taps_) {
      fill_block(task.call(), counts, 0);
      counts_.add_to(counts, 1);
    } else {
      counts_.list(width, tile[width], per_column, DataType::int32, counts.data);
      counts.steps[outer] = counts.steps[depth] = counts.steps[height] = 0;
    }
    const bool is_dense = results.steps[width] == length_of(tile[channels]);
    Grid{tile, {1, 1, 1, is_dense ? tile[width].size() : 1, tile[channels].size()}}.for_each(
        [&](const Box& row) {
          const uint32_t factor =
              taps_ ? 1
                    : counts_.at(depth, row[depth].begin) * counts_.at(height, row[height].begin);
          Box counted = row;
          counted[channels] = pixels[channels];
          visit({sums.part(row).data, counts.part(counted).as<int32_t>(),
                 static_cast<int32_t>(factor), results.part(row).data,
                 length_of(row[width]) * per_column});
        });
  }

  const AlphaKernels& kernels_;
  Counts counts_;
  SumTiling sums_;
  WindowFolder weighted_;
  bool halves_ = false;
  /// Only for whole boxes.
  std::optional<Folder> opaque_;
  Slot premultiplied_;
  Slot kept_sums_;
  /// For sums that outgrow 32 bits.
  Slot totals_;
  /// For one row of boxes, or all of a footprint's.
  Slot pixel_counts_;
};

}  // namespace

Status pool_averages_with_alpha(const Call& call, const PoolJob& job) {
  return plan_and_run<AlphaPlan>(call, job);
}

}  // namespace poolpack::detail
