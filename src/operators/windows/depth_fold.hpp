// A third axis is one more fold down, of whole planes, before the windows within those.
#pragma once

#include "operators/memory/block_ops.hpp"
#include "operators/windows/axis_windows.hpp"
#include "operators/windows/tile_run.hpp"

namespace poolpack::detail {

class DepthFold {
 public:
  /// For tiles of up to `tile` outputs.
  DepthFold(ScratchLayout& layout, const Fold& fold, const Geometry& geometry, const Box& tile)
      : kernels_(*fold.kernels),
        depth_(geometry[axes::depth], fold.algebra),
        height_(geometry[axes::height].trimmed()),
        width_(geometry[axes::width].trimmed()),
        spans_(layout.take(tile[axes::depth].end, sizeof(Span))) {
    Box planes = tile;
    for (const size_t axis : {axes::height, axes::width})
      planes[axis].end = std::min(geometry[axis].reach_of(tile[axis].end), geometry[axis].inputs);
    planes_ = layout.take(planes.volume(), fold.item());
  }

  /// Gives a dense plane of states for each of the tile's outputs along the depth.
  Block run(TileRun& run, const Block& terms, const Box& tile) const {
    using namespace axes;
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
      Down job = depth_.job(spans, length_of(tile[depth]), first.data + batch.offset[0],
                            first.steps[depth], planes.data + batch.offset[1], planes.steps[depth],
                            batch.length);
      job.repeats = batch.lines;
      job.input_repeat = batch.step[0];
      job.output_repeat = batch.step[1];
      run.fold_down(kernels_.first, job);
    });
    return planes;
  }

 private:
  const PassKernels& kernels_;
  AxisWindows depth_;
  Window height_;
  Window width_;
  /// Offsets in the scratch.
  size_t spans_;
  size_t planes_;
};

}  // namespace poolpack::detail
