// Any windows, axis by axis. A strip of columns goes down its planes band by band: the rows are
// folded into lines of scratch that stay in the cache, and the results are folded across those.
#pragma once

#include "operators/windows/across.hpp"

namespace poolpack::detail {

class Passes {
 public:
  /// For tiles of up to `tile` outputs. `planes` is as for `Across`.
  Passes(const Call& call, ScratchLayout& layout, const Fold& fold, const Geometry& geometry,
         const Box& tile, int64_t planes, bool divides);

  /// A bound on the scratch for a tile and its padded reach, which holds on every backend.
  static double most_scratch(const Geometry& geometry, const Sizes& tile, const Sizes& reach,
                             size_t item);

  /// If there are windows along the depth, `DepthFold` has made the input.
  void run(TileRun& run, const Block& input, const Block& results) const;

 private:
  /// Some planes of one strip. `terms` starts at the first column that the strip has in the input.
  struct Planes {
    const std::byte* terms;
    std::byte* results;
    size_t count;
    /// The first one's position along the depth.
    int64_t depth;
  };
  struct StripRun;

  void size_bands(const Call& call, const Box& tile);
  void fold_strip(TileRun& run, const Block& input, const Block& results) const;
  void fold_band(TileRun& run, const StripRun& strip, const Planes& planes,
                 const Range& rows) const;

  Fold fold_;
  AxisWindows height_;
  Across across_;
  bool takes_states_;
  /// The axis whose planes may share a band.
  size_t planar_;
  /// The outputs and the channels of a strip.
  int64_t strip_ = 0;
  int64_t channels_ = 0;
  /// The rows of a band, its planes if it has whole ones, and the lines that go across at once.
  int64_t band_ = 0;
  int64_t planes_ = 1;
  int64_t batch_ = 0;
  /// Offsets in the scratch.
  size_t spans_ = 0;
  size_t lines_ = 0;
  size_t row_counts_ = 0;
  size_t factors_ = 0;
};

}  // namespace poolpack::detail
