// The kernels that move, convert and mark elements one by one.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

struct Replaced {
  /// Some element matched.
  bool any;
  /// Some element that did not match has the very bits of the substitute.
  bool ambiguous;
};

/// For one element type.
struct ElementKernels {
  /// Works in place on the output.
  void (*clamp)(const Lines&, uint64_t low, uint64_t high);
  /// Copies, with a substitute for each element that matches `ignored`. A NaN matches every NaN,
  /// and a zero both zeros. It may work in place.
  Replaced (*replace)(const Lines&, uint64_t ignored, uint64_t substitute);
  /// Writes 0 for each element that matches and 1 for the others, in this type. It may work in
  /// place.
  void (*presence)(const Lines&, uint64_t ignored);
  /// Writes the substitute over each element of the output whose input matches.
  void (*overlay)(const Lines&, uint64_t ignored, uint64_t substitute);
};

/// Between one element type and float32 or float64, rounded once; but 64-bit integers become
/// doubles first. Each may work in place, unless its results are wider.
struct ConversionKernels {
  /// For all types but those two. A NaN stays some NaN.
  void (*to_floats)(const Lines&) = nullptr;
  void (*to_doubles)(const Lines&) = nullptr;
  /// For floats. A NaN becomes the canonical one.
  void (*from_floats)(const Lines&) = nullptr;
  /// The same. Also for integers of up to 32 bits, which must fit, half away from zero.
  void (*from_doubles)(const Lines&) = nullptr;
};

/// For elements of one width. A flag is a byte of 0 or 1.
struct MaskKernels {
  /// Writes 0 for each element whose bits are all 0, and 1 for the others.
  void (*flag)(const Lines&);
  /// Each line is a pixel, which is copied if its flag is set and else filled with `bits`. The
  /// output is dense. It may be the input if the pixels are single elements.
  void (*blank)(const Lines&, const uint8_t* flags, uint64_t bits);
};

struct IndexRange {
  int32_t least;
  int32_t most;
  /// The least with its sign bit cleared, which puts -1 after all others.
  int32_t first;
};

/// Phase p of a row has its pixels p, p + `stride` and so on.
struct Phases {
  /// It is read for a whole number of vectors of each phase, and 16 bytes more.
  const void* input;
  size_t stride;
  /// A line for each of the first `count` phases, and two more. Each has room for another vector.
  void* output;
  size_t output_step;
  size_t length;
  size_t count;
};

/// For any element type.
struct MoveKernels {
  /// Repeats the pattern, lowest byte first, in each line of the output. `length` counts bytes.
  void (*fill)(const Lines&, uint64_t pattern);
  /// Packs `length` pixels of `size` bytes, which start `stride` bytes apart and may overlap. It
  /// may write junk to the `gather_slack` bytes after each line.
  void (*gather)(const Lines&, size_t size, size_t stride);
  /// Copies lines of bytes that lie end to end to ones a few bytes apart, and rewrites the gaps
  /// between those as they are. Returns how many lines it did, which may be none.
  size_t (*spread)(const Lines&);
  /// Writes columns as lines: `length` of them, each `count` long. For 1, 2, 4 and 8 bytes.
  void (*transpose[4])(const Lines&);
  /// For pixels of 4 and 8 bytes.
  void (*deinterleave[2])(const Phases&);
  /// Narrows indices below 256.
  void (*to_bytes)(const Lines&);
  IndexRange (*index_range)(const int32_t* indices, size_t count);
  /// For 1, 2, 4 and 8 bytes.
  MaskKernels masks[4];
};
inline constexpr size_t gather_slack = 16;
/// `transpose` takes so many bytes of each line at once.
inline constexpr size_t transposed_bytes = 16;

}  // namespace poolpack::detail
