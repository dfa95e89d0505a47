// The kernels for the modes of windows: the most common element, and of several the least.
#pragma once

#include "configs/quantile_kernels.hpp"

namespace poolpack::detail {

/// A count must fit a signed byte.
inline constexpr size_t most_mode_taps = 127;

/// How the elements of a call are compared and counted.
struct Ballot {
  /// The bits to flip so that they order as signed integers.
  uint64_t flip;
  bool ignores;
  /// It takes no part, and is the result of a window with fewer than `least` others.
  uint64_t ignored;
  size_t least;
};

/// An output's taps lie so many bytes after its place in the input.
struct TapOffsets {
  const size_t* offsets;
  size_t count;
};

/// So many counts, or nodes of the tree over them, have one parent.
inline constexpr size_t class_group = 8;
inline constexpr size_t most_class_levels = 11;
constexpr int64_t class_nodes(int64_t classes) {
  return classes / int64_t{class_group - 1} + int64_t{(class_group + 1) * most_class_levels};
}

/// Slides a window over a plane of classes, as `RankWalk` does over ranks.
struct ModeWalk {
  const uint32_t* plane;
  PlaneRuns window;
  WindowMove moves[3];
  /// Their number, which also stands for a missing element, and for the mode of fewer than `least`.
  uint32_t classes;
  uint32_t least;
  /// Room for a group more than there are classes, and for their `class_nodes`.
  uint32_t* counts;
  uint64_t* nodes;
  uint32_t* modes;
};

/// For integers of one width. Without `ignores`, a window has at least `least` taps.
struct ModeKernels {
  /// Output i of a line has element i of each tap.
  void (*taps)(const Lines&, const TapOffsets&, const Ballot&);
  /// Output i has the elements 2i and 2i + 1 of each of two or four taps. A line fills a vector.
  void (*pairs)(const Lines&, const TapOffsets&, const Ballot&);
  void (*walk)(const ModeWalk&);
};

}  // namespace poolpack::detail
