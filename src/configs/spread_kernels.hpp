// The kernels of variances and standard deviations. All of them work on doubles.
//
// The *moments* of some elements are their count, a pivot, and the sums of their deviations from
// that pivot and of the squares of those. The pivot is one of the elements or near their mean, so
// little cancels however far they lie from zero, and equal elements leave sums of exactly 0. The
// moments of no elements are four zeros.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

inline constexpr size_t moment_count = 4;

/// What a position holds. Among `gapped` elements, a NaN stands for none.
enum class Held : uint8_t { elements, gapped, moments };

/// Lines of rows of doubles. Moments take a plane each, and all else only the first.
struct Planes {
  void* data;
  size_t plane_step;
  size_t line_step;
  size_t row_step;
};

/// What is made of a window's moments in the end.
struct Spread {
  double ddof;
  /// Fewer elements give NaN. It is above `ddof`.
  double least_count;
  bool takes_root;
};

/// Windows that slide down the rows of each line. Output i takes those of the `size` rows from
/// `first + i * stride` on that are among the input's `rows`.
struct Slide {
  Planes input;
  Planes output;
  size_t lines;
  size_t length;
  int64_t rows;
  int64_t first = 0;
  int64_t size;
  int64_t stride = 1;
  size_t outputs = 1;
  /// So many windows make a block. They all reach the last row of its first one.
  size_t block = 1;
  /// The first output's place in its block.
  size_t place = 0;
  /// The pivot moves to the mean after so many rows.
  size_t period;
  /// Room for the moments of a block's outputs, of a vector's length or a shorter `length`, and for
  /// one vector more.
  double* suffixes = nullptr;
  Spread spread;
  /// Null, or for `gapped` lines of one block, a row of moments each that all its windows start
  /// from.
  Planes cores{};
};

/// `lines` rows of moments, which are added to as many others.
struct Merge {
  Planes input;
  Planes totals;
  size_t lines;
  size_t length;
  /// A row of the input has one position, which goes to all.
  bool repeats;
};

/// Whether some elements are so large that their squares may overflow, or so small that those may
/// underflow. Zeros and NaNs are neither.
struct Extremity {
  bool huge;
  bool tiny;
};

/// The first of each pair writes moments. The second writes results, which are NaN where an element
/// or a sum is not finite.
struct SlideKernels {
  void (*overlapping[2])(const Slide&);
  /// For blocks of one window.
  void (*apart[2])(const Slide&);
};

struct SpreadKernels {
  /// For each `Held`.
  SlideKernels windows[3];
  /// It keeps its precision whatever the two counts are.
  void (*merge)(const Merge&);
  /// Writes a NaN for each element that equals `ignored`, and an infinity for each NaN. It may work
  /// in place.
  void (*mark_gaps)(const Lines&, double ignored);
  Extremity (*extremity)(const double* elements, size_t count);
};

}  // namespace poolpack::detail
