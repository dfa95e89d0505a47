#include "operators/windows/depth_fold.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

using namespace axes;

DepthFold::DepthFold(ScratchLayout& layout, const Fold& fold, const Geometry& geometry,
                     const Box& tile)
    : kernels_(*fold.kernels),
      depth_(geometry[depth], fold.algebra),
      height_(geometry[height].trimmed()),
      width_(geometry[width].trimmed()),
      spans_(layout.take(tile[depth].end, sizeof(Span))) {
  Box planes = tile;
  for (const size_t axis : {height, width})
    planes[axis].end = std::min(geometry[axis].reach_of(tile[axis].end), geometry[axis].inputs);
  planes_ = layout.take(planes.volume(), fold.item());
}

Block DepthFold::run(TileRun& run, const Block& terms, const Box& tile) const {
  note_path("depth");
  Box box = tile;
  box[height] = height_.reach(tile[height]).within(terms.box[height]);
  box[width] = width_.reach(tile[width]).within(terms.box[width]);
  const Block planes = Block::dense(run.at(planes_), kernels_.item, box);
  Span* const spans = run.at<Span>(spans_);
  depth_.list(tile[depth], terms.box[depth], spans);

  box[depth] = {terms.box[depth].begin, terms.box[depth].begin + 1};
  const Block first = terms.part(box);
  StridedLoop(box, {&first.steps, &planes.steps}).for_each([&](const LineBatch& batch) {
    Down job =
        depth_.job(spans, length_of(tile[depth]), first.data + batch.offset[0], first.steps[depth],
                   planes.data + batch.offset[1], planes.steps[depth], batch.length);
    job.repeats = batch.lines;
    job.input_repeat = batch.step[0];
    job.output_repeat = batch.step[1];
    run.fold_down(kernels_.first, job);
  });
  return planes;
}

}  // namespace poolpack::detail
