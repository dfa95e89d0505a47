// The kernels of medians and quantiles. They work on keys: signed integers as wide as the elements,
// in the elements' order. A NaN has the lowest key of all, and -0 the one below that of +0.
#pragma once

#include "configs/jobs.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::detail {

struct Quantile {
  double q;
  QuantileMethod method;
  /// Fewer elements have no result. At least 1.
  uint32_t least_count;
};

/// The places in sorted order of the elements that a quantile lies between, which may be one.
struct RankPair {
  uint32_t lower;
  uint32_t upper;
};

RankPair ranks_of(const Quantile& quantile, uint32_t count);

/// How the elements of one type become keys. All are bit patterns.
struct KeyCoding {
  /// What an integer differs from its key in.
  uint64_t flip;
  /// Both are 0 for integers.
  uint64_t infinity;
  uint64_t quiet_nan;
  bool ignores;
  /// The element that stands for no result. If `ignores`, those that match it are missing.
  uint64_t blank;
  /// The key of both. For floats it is the highest.
  uint64_t missing;
};

/// A network with wires in memory, as stages that each end in the results of one window.
struct NetworkProgram {
  struct Load {
    /// In bytes from the first window's corner.
    uint32_t offset;
    uint32_t wire;
  };
  struct Comparator {
    uint16_t a;
    uint16_t b;
    uint16_t lesser;
    uint16_t greater;
  };
  struct Stage {
    uint32_t loads;
    uint32_t comparators;
  };

  const Stage* stages;
  const Load* loads;
  /// One more can be read.
  const Comparator* comparators;
  /// For each stage, `ranks` wires.
  const uint16_t* results;
  size_t windows;
  size_t ranks;
  size_t wires;
};

/// What a network needs where windows differ in their counts, or may hold a NaN. It sorts missing
/// keys last, and gives all ranks up to the highest that any count asks for.
struct NetworkGaps {
  /// The bytes from a key to its flag, which `mark` wrote.
  size_t flags;
  const KeyCoding* coding;
  /// Unsigned, and as wide as the keys.
  void* counts;
  /// For each rank, two vectors: the counts above which the lower and the upper rank are as high.
  /// For rank 0, the count above which there is a result. Each has its top bit flipped.
  const void* thresholds = nullptr;
};

/// Each lane has a window of its own. A line of results comes from a row of keys and those below.
struct NetworkJob {
  const void* keys = nullptr;
  /// From the window of one line to that of the next.
  size_t key_step;
  /// These are rounded up, to whole vectors and to as many lines as the network has windows. But a
  /// compiled network that has at least so many lets its last ones overlap.
  size_t length;
  size_t lines;
  void* lower;
  /// Written only with `gaps`, or if there are two ranks.
  void* upper = nullptr;
  size_t result_step;
  /// The offset of each tap in bytes, row by row. A compiled network reads only the first row's.
  const uint32_t* taps = nullptr;
  size_t tap_count = 0;
  const NetworkProgram* program = nullptr;
  /// Room for the program's wires.
  void* wires = nullptr;
  const NetworkGaps* gaps = nullptr;
  /// A network on floats sets this, and stops, if a window's first column may have a NaN or a -0.
  bool* met_odd_float = nullptr;
};

using NetworkKernel = void (*)(const NetworkJob&);

/// The first takes no `gaps`, and the second needs them.
struct NetworkKernels {
  NetworkKernel whole;
  NetworkKernel gapped;
};

/// Networks are compiled for the medians of 3 by 3, 5 by 5 and 7 by 7 taps, whose windows lie one
/// row apart. None has more than so many windows.
inline constexpr size_t compiled_squares = 3;
inline constexpr size_t compiled_windows = 4;

struct KeyRange {
  int64_t least;
  int64_t most;
};

/// For keys of one width, under the signed integer type that has it.
struct KeyKernels {
  size_t lanes;
  size_t wire_bytes;
  /// Returns false if no element is missing or NaN. It may work in place.
  bool (*encode)(const Lines&, const KeyCoding&);
  /// Whether no element is missing, a NaN or a -0. Null for 8 bytes.
  bool (*are_ordinary)(const Lines&, const KeyCoding&);
  /// Without `has_gaps`, no key is missing or a NaN's.
  void (*decode)(const Lines&, const KeyCoding&, bool has_gaps);
  /// The linear quantile halfway between each key and a higher one, which lies `upper` bytes on.
  /// Null where the lanes cannot give it.
  void (*integer_midpoints)(const Lines&, size_t upper, const KeyCoding&);
  void (*float_midpoints)(const Lines&, size_t upper, const KeyCoding&);
  /// Makes the output's missing keys the highest, and writes a flag `flags` bytes after each key:
  /// 0 for those, and else 1. It rounds the length up to whole vectors.
  void (*mark)(const Lines&, size_t flags, const KeyCoding&);
  KeyRange (*range)(const void* keys, size_t count);
  /// Moves the keys in a range to the front, and returns how many they are.
  size_t (*keep)(void* keys, size_t count, const KeyRange&);
  NetworkKernel interpret;
  /// Any of these may be null. The last two take elements in place of keys, if those are ordinary.
  NetworkKernels compiled[compiled_squares];
  NetworkKernel unsigned_medians[compiled_squares];
  NetworkKernel float_medians[compiled_squares];
};

/// Where a method that slides leaves each window's two keys, or their ranks, and its count.
template <class Pick>
struct SlidingResults {
  Pick* lower;
  Pick* upper;
  uint32_t* counts;
};

/// Neighbouring positions in a plane.
struct PlaneRun {
  uint32_t offset;
  uint32_t length;
};
struct PlaneRuns {
  const PlaneRun* runs;
  size_t count;
};

/// A window's step along one axis. Its runs count from the corner of the window before the step.
struct WindowMove {
  /// The windows along the axis, and their distances in the plane and among the results.
  size_t windows;
  size_t step;
  size_t result_step;
  PlaneRuns leaving;
  PlaneRuns entering;
};

/// The ranks that a window holds are flagged, and so many flags are read at once. Each further
/// level counts them in groups that are 2^`rank_group_bits` times as large.
inline constexpr size_t rank_word = 64;
inline constexpr size_t rank_group_bits = 4;
inline constexpr size_t most_rank_levels = 6;

/// Slides a window over a plane of ranks, which are all different but for the missing elements'.
struct RankWalk {
  const uint32_t* ranks;
  PlaneRuns window;
  /// The first is made most often.
  WindowMove moves[3];
  /// Without `has_gaps`, every window has `taps` elements and no NaN, and no counts are written.
  bool has_gaps;
  uint32_t taps;
  /// NaNs have the ranks below the first, and missing elements the second.
  uint32_t first_number;
  uint32_t missing;
  /// All 0 at first, and with whole words up to the missing rank's.
  uint8_t* flags;
  uint32_t* groups[most_rank_levels];
  size_t levels;
  Quantile quantile;
  /// No result has the missing rank, and a NaN rank 0.
  SlidingResults<uint32_t> results;
};

/// The windows along one axis of a plane, and the positions that are not padding.
struct HistogramAxis {
  size_t windows;
  size_t size;
  size_t stride;
  size_t begin;
  size_t end;
};

/// Slides a box of at most `most_histogram_taps` over keys of one byte.
struct HistogramJob {
  const int8_t* keys;
  size_t row_step;
  /// Each window spans all of these, which may be none.
  size_t planes;
  size_t plane_step;
  HistogramAxis down;
  HistogramAxis across;
  /// A number that is no key, if none is missing.
  int missing;
  /// `histogram_column_bytes` for each column that the windows reach, all 0.
  void* columns;
  Quantile quantile;
  /// In row-major order.
  SlidingResults<int8_t> results;
};
inline constexpr int64_t most_histogram_taps = UINT16_MAX;
inline constexpr size_t histogram_bins = 16;
inline constexpr size_t histogram_column_bytes =
    (1 + histogram_bins) * histogram_bins * sizeof(uint16_t);

struct SlidingKernels {
  void (*walk)(const RankWalk&);
  /// Null where a vector has more lanes than a histogram has bins.
  void (*histograms)(const HistogramJob&);
};

/// The linear quantiles of pairs of doubles, in place of the lower ones.
struct BlendJob {
  double* lower;
  const double* upper;
  /// NaN gives NaN.
  const double* fractions;
  /// Rounded up to whole vectors.
  size_t length;
  /// A blend of unequal elements that lies strictly between `below` and `above` would round to this
  /// integer, and moves to its nearer neighbour.
  double avoided;
  double below;
  double above;
};

struct BlendKernels {
  void (*blend)(const BlendJob&);
};

}  // namespace poolpack::detail
