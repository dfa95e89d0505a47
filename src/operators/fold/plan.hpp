// How to fold a chunk into a tile: all of a window's taps at once, in a slide, or axis by axis.
#pragma once

#include "operators/fold/conveyor.hpp"
#include "operators/fold/slide_plan.hpp"
#include "operators/geometry/tiling.hpp"
#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {

/// A fold along one axis.
struct Pass {
  enum class Kind : uint8_t {
    /// The rows kernel.
    rows,
    /// The same on the row axis, after de-interleaving by its stride.
    phases,
    /// The runs kernel on the row axis.
    runs,
    /// The buckets kernel.
    buckets,
  };

  /// From the first tap of these outputs to the last of the rest.
  [[nodiscard]] Range reach(const Range& of) const {
    const Range taps = window.reach(of);
    return {taps.begin, taps.end + rest_span};
  }
  [[nodiscard]] int64_t reach_of(int64_t count) const { return window.reach_of(count) + rest_span; }

  Kind kind;
  size_t axis;
  Window window;
  /// Whether this pass wants its source padded with the identity, as far as its windows reach.
  bool margins = false;
  /// Whether it is a link in a chain, whose outputs are windows that a later pass combines.
  bool link = false;
  /// Whether it reads a link's windows. It may then leave some positions over, whose taps it takes
  /// from what the chain's first link read.
  bool linked = false;
  int64_t rest_span = 0;
};

struct Passes {
  std::array<Pass, 3 * Chain::longest + 2> list;
  /// 0 for one pass of the rows kernel over the windows of all axes.
  size_t count = 0;

  Pass& operator[](size_t i) { return list[i]; }
  const Pass& operator[](size_t i) const { return list[i]; }
  void add(const Pass& pass) { list[count++] = pass; }
};

struct Plan {
  /// Chunks may `accumulate` into a tile. `spacing` is the loosest of the input and the output.
  Plan(const Call& call, const Geometry& whole, const Tiling& tiling, const Fold& how,
       Spacing spacing);

  const Geometry* geometry;
  Fold fold;
  /// One of `direct`, `separable`, `slide` and `turned`. A turned piece is some whole planes, which
  /// the passes see as the channels of one.
  Method method = Method::direct;
  Passes passes;
  SlidePlan slide{};
  /// If its cost is finite, it is tried first. The `method` is for the tiles that it leaves.
  ConveyorPlan conveyor;
  /// Along each axis, the passes are for a window of only as many taps as one chunk can have.
  Sizes taps{};
  /// A tile goes through the passes in pieces of this size, so that their results stay in cache.
  Sizes piece{};
  /// The scratch: buffers for the passes' results, for a turned piece's input and its output, and
  /// for de-interleaving, and the doubles for sums.
  size_t results = 0;
  int64_t result_bytes = 0;
  int64_t turned_bytes = 0;
  int64_t gather_bytes = 0;
  int64_t totals = 0;
};

/// A float32 sum moves on to float64 after so many taps, which keeps a pass within 40 roundings.
inline constexpr int64_t taps_per_total = 256;

}  // namespace poolpack::detail
