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
  /// For one column, with no gaps. The first position where each bucket has its extreme, as a
  /// `uint32_t`; all ones if it has none.
  void (*locate)(const Buckets&, const BucketResults& extremes, const BucketResults& positions);
};

}  // namespace poolpack::detail
