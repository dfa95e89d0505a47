// The kernels of envelope.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

/// The same `count` buckets in each of some lines, which have `length` rows of `columns` elements.
/// A bucket may be empty.
struct Buckets {
  const void* input;
  size_t line_step;
  size_t row_step;
  size_t lines;
  size_t length;
  size_t columns;
  /// Positions, of which a line's first is `origin`. No bucket begins before the one before it.
  const uint32_t* begins;
  const uint32_t* ends;
  size_t count;
  uint32_t origin;
  /// Null, or the element that takes no part, and that a bucket gives if it has no other.
  const uint64_t* ignored;
};

/// A row of results for each bucket of each line.
struct BucketResults {
  std::byte* data;
  size_t line_step;
  size_t bucket_step;
};

struct BucketKernels {
  /// With nothing to ignore, an empty bucket gives the type's highest and lowest values.
  void (*extremes)(const Buckets&, const BucketResults& minima, const BucketResults& maxima);
  /// The same for rows that lie end to end, and have 2, 4, 8… columns, up to half a vector.
  /// Nothing is ignored.
  void (*extremes_of_pixels)(const Buckets&, const BucketResults& minima,
                             const BucketResults& maxima);
  /// For one column, with no gaps. The first position where each bucket has its extreme, as a
  /// `uint32_t`; all ones if it has none.
  void (*locate)(const Buckets&, const BucketResults& extremes, const BucketResults& positions);
};

/// What a bucket's statistics are made from, each as a double. Its elements are measured in a unit,
/// a power of two near the largest of them, so that no sum or square leaves the range.
struct BucketMoments {
  BucketResults sums;
  BucketResults squares;
  BucketResults counts;
  BucketResults units;
};

/// The most rows in a bucket whose moments are found at once. Sums of integers are then exact.
inline constexpr int64_t most_moment_rows = 1 << 16;

/// For one element type.
struct MomentKernels {
  /// `extremes` has the minima and then the maxima, or is null for a unit of 1. Nothing is ignored.
  using Sum = void (*)(const Buckets&, const BucketResults* extremes, const BucketMoments&);
  /// From some sums, whose counts and units lie so many bytes after them, to the statistic's type.
  using Finish = void (*)(const Lines&, size_t to_counts, size_t to_units);

  /// For one column, with no gaps in it or in its results. Its sums have another order than those
  /// of `of_rows`.
  Sum of_runs;
  Sum of_rows;
  Finish mean;
  Finish root_of_mean;
};

}  // namespace poolpack::detail
