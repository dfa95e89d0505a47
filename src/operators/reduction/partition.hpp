// Where the buckets of an axis begin and end.
#pragma once

#include <span>

#include "operators/memory/plan.hpp"

namespace poolpack::detail {

/// An axis cut into `count` buckets: at `edges` if there are any, else into ones of `size` if that
/// is not 0, else as evenly as can be.
struct Partition {
  int64_t length = 0;
  int64_t count = 0;
  int64_t size = 0;
  std::span<const int64_t> edges;
};

struct BucketBounds {
  const uint32_t* begins;
  const uint32_t* ends;
};

class BoundsLister {
 public:
  /// The most buckets that can be listed at once.
  static constexpr int64_t most_listed = 1 << 14;

  BoundsLister(Plan& plan, const Partition& partition, int64_t at_once);

  /// The size of all buckets but perhaps the last, or 0 if they differ.
  [[nodiscard]] int64_t even_size() const { return size_; }
  /// They stay valid until the task lists others.
  [[nodiscard]] BucketBounds list(const Task& task, Range buckets) const;

 private:
  int64_t length_;
  int64_t count_;
  int64_t size_;
  std::span<uint32_t> edges_;
  Slot listed_;
};

}  // namespace poolpack::detail
