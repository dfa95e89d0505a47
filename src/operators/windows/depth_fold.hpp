// A third axis is one more fold down, of whole planes, before the windows within those.
#pragma once

#include "operators/windows/axis_windows.hpp"
#include "operators/windows/tile_run.hpp"

namespace poolpack::detail {

class DepthFold {
 public:
  /// For tiles of up to `tile` outputs.
  DepthFold(ScratchLayout& layout, const Fold& fold, const Geometry& geometry, const Box& tile);

  /// Gives a dense plane of states for each of the tile's outputs along the depth.
  Block run(TileRun& run, const Block& terms, const Box& tile) const;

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
