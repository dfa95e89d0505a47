#include "operators/windows/squares.hpp"

#include <span>

#include "operators/base/element_bits.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

using namespace axes;

namespace {

bool is_square(const Geometry& geometry) {
  const Window& down = geometry[height];
  const Window& across = geometry[width];
  return down.size == across.size && down.stride == across.stride && down.dilation == 1 &&
         across.dilation == 1 && !down.adaptive && !across.adaptive;
}

bool is_small(const Window& window) {
  if (window.adaptive || window.dilation != 1) return false;
  return window.size == 2 ? window.stride == 2 : window.size == 3 && window.stride <= 2;
}

// These say what the kernels of `SquareLayouts` take, and are good at.

bool suits_halves(const Geometry& geometry, int64_t lanes) {
  const auto is_halved = [](const Window& window) {
    return window.size == 2 && window.stride == 2 && window.before == 0 &&
           2 * window.outputs <= window.inputs;
  };
  const int64_t count = geometry[channels].inputs;
  return (count == 1 || count == 4) && geometry[width].outputs * count >= lanes &&
         geometry[depth].is_kept() && is_halved(geometry[height]) && is_halved(geometry[width]);
}

bool suits_columns(const Window& across, int64_t lanes, bool is_extreme) {
  const int64_t radius = (across.size - 1) / 2;
  const int64_t after = across.reach({0, across.outputs}).end - across.inputs;
  if (across.uncut({0, across.outputs}, {0, across.inputs}).size() < lanes) return false;
  if (!is_extreme || across.stride != 1)
    return is_small(across) && across.before <= radius && after <= radius;
  return across.size % 2 == 1 && radius >= 1 && across.before == radius && after == radius &&
         radius <= std::min(lanes, int64_t{most_column_window / 2});
}

bool suits_planes(const Geometry& geometry, int64_t tile_rows) {
  const Window& across = geometry[width];
  const bool has_pairs = tile_rows > 1 && geometry[height].outputs % tile_rows != 1;
  return is_small(across) && across.before >= 0 && across.before <= (across.size - 1) / 2 &&
         (across.stride == 2 || has_pairs);
}

bool suits_pixels(const Window& across, int64_t count, size_t item, int64_t lanes) {
  if (!is_small(across)) return false;
  // At a stride of 1, flat rows waste no lanes where pixels would.
  if (across.stride == 1) return count % lanes == 0 || count >= 4 * lanes;
  return count * static_cast<int64_t>(item) >= tuning::least_square_pixel_bytes;
}

}  // namespace

SquareFold::Kernel SquareFold::find(const Call& call, const Fold& fold, const Geometry& geometry,
                                    const Box& tile, Spacing spacing, bool divides) {
  const bool is_extreme = fold.algebra == Fold::Algebra::idempotent;
  const int64_t count = tile[channels].end;
  const bool dense_rows = spacing != Spacing::sliced && count == geometry[channels].inputs;
  // The kernels of sums write averages.
  if (fold.squares == nullptr || (!is_extreme && !(divides && dense_rows))) return {};
  const Window& across = geometry[width];
  const bool is_series = geometry[height].is_kept() && geometry[height].inputs == 1;
  if (!is_square(geometry) && !(is_series && count == 1 && across.stride == 2)) return {};

  const auto kernels_of = [&](const Target& target) -> const SquareLayouts& {
    return table_of<SquareKernels>(target, fold.square_type).*fold.squares;
  };
  const SquareLayouts& kernels = kernels_of(call.target());
  const int64_t lanes = call.lanes(fold.term_item());
  const bool whole_rows = dense_rows && tile[width].end == across.outputs;
  if (kernels.halves != nullptr)
    return {whole_rows && suits_halves(geometry, lanes) ? kernels.halves : nullptr};
  if (count > 1)
    return {suits_pixels(across, count, fold.item(), lanes) ? kernels.pixels : nullptr};
  if (!whole_rows || kernels.planes == nullptr) return {};

  // Along long rows, 3x3 has a better loop, and 9x9 is better off in passes.
  const int64_t vectors = across.inputs / lanes;
  const bool is_long = across.size <= 3 ? vectors > tuning::small_column_vectors
                                        : across.size > 7 && vectors > tuning::large_column_vectors;
  // Rows too short for this backend's vectors may fill those of a lesser one.
  for (Target target = call.target(); !is_series && !is_long; target = narrower(target)) {
    if (suits_columns(across, static_cast<int64_t>(target.vector_bytes / fold.item()), is_extreme))
      return {kernels_of(target).columns, true};
    if (target.vector_bytes <= 16) break;
  }
  return {suits_planes(geometry, tile[height].end) ? kernels.planes : nullptr};
}

SquareFold::SquareFold(ScratchLayout& layout, Kernel kernel, const Fold& fold,
                       const Geometry& geometry, const Box& tile)
    : kernel_(kernel),
      down_(geometry[height]),
      across_(geometry[width]),
      counts_(fold.algebra == Fold::Algebra::rounding) {
  // A series is the middle row of a square whose others are padding.
  if (down_.is_kept()) {
    down_.size = across_.size;
    down_.before = (across_.size - 1) / 2;
  }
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
    run.finite &= kernel_.run(job);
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
