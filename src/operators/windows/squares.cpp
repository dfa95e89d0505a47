#include "operators/windows/squares.hpp"

#include <span>

#include "operators/base/element_bits.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

using namespace axes;

namespace {

bool suits_columns(const Window& across, int64_t lanes, bool must_be_centred) {
  const int64_t radius = (across.size - 1) / 2;
  const int64_t after = across.reach({0, across.outputs}).end - across.inputs;
  if (across.uncut({0, across.outputs}, {0, across.inputs}).size() < lanes ||
      (across.size <= 3 ? across.inputs > KNOB0 * lanes : KNOB0 == 0))
    return false;
  if (!must_be_centred) return across.before <= radius && after <= radius;
  return across.size == 2 * radius + 1 && across.before == radius && after == radius && radius != 0 &&
         radius <= std::min(lanes, int64_t{most_column_window / 2});
}

}  // namespace

SquareFold::Kernel SquareFold::find(const Call& call, const Fold& fold, const Geometry& geometry,
                                    const Box& tile, Spacing spacing, bool divides) {
  const Window& down = geometry[height];
  const Window& across = geometry[width];
  const auto is_square = [&](int64_t size, int64_t stride) {
    const auto has = [&](const Window& window) {
      return !window.adaptive && window.size == size && window.stride == stride &&
             window.dilation == 1;
    };
    return has(down) && has(across);
  };
  const SquareLayouts& kernels = fold.squares;
  const int64_t count = tile[channels].end;
  const bool dense_rows = spacing != Spacing::sliced && count == geometry[channels].inputs;
  // The kernels of sums write averages, in the type of their terms.
  if (fold.algebra != Fold::Algebra::idempotent && !(divides && dense_rows)) return nullptr;

  const int64_t lanes = call.lanes(fold.term_item());
  const bool whole_rows = dense_rows && tile[width].end == across.outputs;
  const bool is_small = is_square(2, 2) || is_square(3, 1) || is_square(3, 2);
  const bool is_sliding_extreme = fold.algebra == Fold::Algebra::idempotent && across.stride == 1;
  if (count == 1 && whole_rows && kernels.columns != nullptr &&
      (is_sliding_extreme ? is_square(across.size, 1) : is_small) && suits_columns(across, lanes, is_sliding_extreme))
    return kernels.columns;
  if (!is_small) return nullptr;
  if (kernels.halves != nullptr) {
    const auto is_halved = [](const Window& window) {
      return window.size == 2 && window.before == 0 && 2 * window.outputs <= window.inputs;
    };
    const bool fits = (count == 1 || count == 4) && whole_rows && across.outputs * count >= lanes;
    return fits && geometry[depth].is_kept() && is_halved(down) && is_halved(across) ? kernels.halves : nullptr;
  }
  if (count == 1) {
    const bool is_centred =
        across.before == (across.size - 1) / 2 || (across.size == 3 && across.before == 0);
    // At a stride of 1, every tile needs two rows.
    const bool has_pairs =
        across.stride == 2 || (tile[height].end > 1 && down.outputs % tile[height].end != 1);
    return across.inputs >= KNOB1 * lanes && whole_rows && is_centred && has_pairs ? kernels.planes : nullptr;
  }
  // At a stride of 1, flat rows waste no lanes where pixels would.
  const bool fills_lanes = across.stride == 1 ? count % lanes == 0 || count >= 4 * lanes
                                              : count * static_cast<int64_t>(fold.item()) >=
                                                    tuning::least_square_pixel_bytes;
  return fills_lanes ? kernels.pixels : nullptr;
}

SquareFold::SquareFold(ScratchLayout& layout, Kernel kernel, const Fold& fold,
                       const Geometry& geometry, const Box& tile)
    : kernel_(kernel),
      down_(geometry[height]),
      across_(geometry[width]),
      counts_(fold.algebra == Fold::Algebra::rounding) {
  if (!counts_) return;
  blank_row_ =
      layout.take(across_.reach_of(tile[width].end + 1) * tile[channels].end, sizeof(float));
  row_counts_ = layout.take(tile[height].end, sizeof(float));
  column_counts_ = layout.take(tile[width].end, sizeof(float));
}

Squares::Image image_of(const Block& block) {
  return {block.data,         block.steps[outer],           block.steps[height],
          block.steps[width], length_of(block.box[height]), length_of(block.box[width])};
}

void SquareFold::run(TileRun& run, const Block& terms, const Block& results) const {
  note_path("squares");
  const Box& tile = results.box;
  const Range rows = down_.reach(tile[height]);
  const Range columns = across_.reach(tile[width]);
  Box box = tile;
  box[height] = rows.within(terms.box[height]);
  box[width] = columns.within(terms.box[width]);
  if (counts_) {
    run.counts->list(width, tile[width], 1, DataType::float32, run.at(column_counts_));
    const Lines blank{
        nullptr, 0, run.at(blank_row_), 0, length_of(box[width]) * length_of(box[channels]), 1};
    if (rows != box[height])
      fill_lines(run.call, blank, sizeof(float), encode(DataType::float32, -0.0));
  }
  Squares job{.input = image_of(terms.part(box)),
              .output = image_of(results),
              .planes = length_of(tile[outer]),
              .channels = length_of(tile[channels]),
              .size = static_cast<size_t>(across_.size),
              .stride = static_cast<size_t>(across_.stride),
              .top = static_cast<ptrdiff_t>(rows.begin - box[height].begin),
              .left = static_cast<ptrdiff_t>(columns.begin - box[width].begin),
              .blank_row = run.at(blank_row_),
              .row_counts = run.at<float>(row_counts_),
              .column_counts = run.at<float>(column_counts_)};
  for (int64_t z = tile[depth].begin; z != tile[depth].end; ++z) {
    if (counts_) count_rows(run, tile[height], run.counts->at(depth, z));
    run.finite &= kernel_(job);
    job.input.data += terms.steps[depth];
    job.output.data += results.steps[depth];
  }
}

void SquareFold::count_rows(const TileRun& run, const Range& rows, uint32_t factor) const {
  const std::span counts(run.at<float>(row_counts_), length_of(rows));
  run.counts->list(height, rows, 1, DataType::float32, counts.data());
  if (factor == 1) return;
  for (float& count : counts) count *= static_cast<float>(factor);
}

}  // namespace poolpack::detail
