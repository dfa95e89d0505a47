#include "operators/windows/tile_fold.hpp"

#include <bit>

namespace poolpack::detail {
namespace {

using namespace axes;

/// The elements of one plane of a box.
int64_t plane_size(const Box& box) { return box.volume() / box[outer].size(); }

/// Rows of a few vectors are mostly edge, so small planes are better off as channels. Returns how
/// many to transpose at a time, or 0.
int64_t planes_to_transpose(const Call& call, const Fold& fold, const Geometry& geometry,
                            const Box& tile, bool has_squares) {
  const int64_t lanes = call.lanes(fold.term_item());
  if (lanes == 1 || fold.item() > sizeof(uint64_t) || tile[outer].end < lanes) return 0;
  const int64_t count = geometry[channels].inputs;
  const bool slides = geometry[height].stride == 1 && !has_squares;
  const int64_t vectors =
      slides ? tuning::transposed_sliding_vectors : tuning::transposed_row_vectors;
  if (count >= lanes || geometry[width].inputs * count > vectors * lanes) return 0;

  const Box inputs = geometry.inputs();
  const Box outputs = geometry.outputs();
  if (plane_size(tile) != plane_size(outputs)) return 0;
  // Runs are transposed in registers, and have their own order of sums.
  const bool keeps_runs = fold.algebra == Fold::Algebra::rounding || plane_size(outputs) == 1;
  if (keeps_runs && Across(fold, geometry).route() == Across::Route::runs) return 0;

  const int64_t plane =
      std::max(plane_size(inputs), plane_size(outputs)) * static_cast<int64_t>(fold.result_item());
  const int64_t fitting = tuning::transposed_bytes / plane / lanes;
  const int64_t wanted = std::max(tuning::transposed_vectors, tuning::band_bytes / plane / lanes);
  return std::min({fitting, tile[outer].end / lanes, wanted}) * lanes;
}

/// Whether each plane lies end to end.
[[maybe_unused]] bool has_dense_planes(Block block) {
  block.box[outer] = {0, 1};
  return block.is_dense();
}

}  // namespace

TileFold::TileFold(const Call& call, const Fold& fold, const Geometry& given, const Box& given_tile,
                   Spacing spacing, bool divides) {
  Geometry geometry = given;
  Box tile = given_tile;
  SquareFold::Kernel squares = SquareFold::find(call, fold, geometry, tile, spacing, divides);
  if (spacing == Spacing::dense && !squares.walks_down)
    transposed_ = planes_to_transpose(call, fold, geometry, tile, static_cast<bool>(squares));

  if (transposed_ != 0) {
    lanes_ = call.lanes(fold.term_item());
    transposed_terms_ = layout_.take(transposed_ * plane_size(geometry.inputs()), fold.term_item());
    transposed_results_ = layout_.take(transposed_ * plane_size(tile),
                                       std::max(fold.result_item(), fold.average_item));
    geometry[outer] = {};
    geometry[channels] = Window::kept(transposed_ * geometry[channels].inputs);
    tile = geometry.outputs();
    squares = SquareFold::find(call, fold, geometry, tile, spacing, divides);
  }

  if (!geometry[depth].is_kept()) depth_.emplace(layout_, fold, geometry, tile);
  if (squares) {
    method_.emplace<SquareFold>(layout_, squares, fold, geometry, tile);
    return;
  }
  method_.emplace<Passes>(call, layout_, fold, geometry, tile, std::max<int64_t>(transposed_, 1),
                          divides);
}

bool TileFold::run(const Call& call, const Buffer& scratch, const Block& terms,
                   const Block& results, const Counts* counts) const {
  POOLPACK_ASSERT(scratch_bytes() <= scratch.bytes);
  TileRun run{call, scratch.data, counts};
  if (transposed_ != 0)
    fold_transposed(run, terms, results);
  else
    fold(run, terms, results);
  return run.finite;
}

void TileFold::fold(TileRun& run, const Block& terms, const Block& results) const {
  const Block planes = depth_ ? depth_->run(run, terms, results.box) : terms;
  if (const auto* squares = std::get_if<SquareFold>(&method_))
    squares->run(run, planes, results);
  else
    std::get_if<Passes>(&method_)->run(run, planes, results);
}

void TileFold::fold_transposed(TileRun& run, const Block& terms, const Block& results) const {
  note_path("transposed");
  POOLPACK_ASSERT(has_dense_planes(terms) && has_dense_planes(results));
  const auto& transpose = run.call.moves().transpose;
  const Range planes = results.box[outer];
  for (int64_t next = planes.begin; next < planes.end; next += transposed_) {
    // The last planes overlap those before them, so that they fill whole vectors.
    const int64_t count =
        std::min({round_up(planes.end - next, lanes_), transposed_, planes.size()});
    const int64_t first = std::min(next, planes.end - count);
    const auto as_channels = [&](const Block& block, size_t offset) {
      Box box = block.box;
      box[outer] = {0, 1};
      box[channels].end *= count;
      return Block::dense(run.at(offset), block.item, box);
    };
    const auto start_of = [&](const Block& block) {
      return block.data + static_cast<size_t>(first - block.box[outer].begin) * block.steps[outer];
    };
    const Block from = as_channels(terms, transposed_terms_);
    const Block to = as_channels(results, transposed_results_);
    const auto lines = static_cast<size_t>(count);
    transpose[std::countr_zero(from.item)]({start_of(terms), terms.steps[outer], from.data,
                                            lines * from.item,
                                            static_cast<size_t>(plane_size(terms.box)), lines});
    fold(run, from, to);
    transpose[std::countr_zero(to.item)]({to.data, lines * to.item, start_of(results),
                                          results.steps[outer], lines,
                                          static_cast<size_t>(plane_size(results.box))});
  }
}

}  // namespace poolpack::detail
