// Where the buckets of an axis begin and end.
#pragma once

#include <span>

#include "operators/memory/plan.hpp"

namespace poolpack::detail {

/// Writes floor(i * length / count) for each i of a range and for its end, with no division for
/// each. With 48 bits below the point, rounded up, the error stays below one over any count.
inline void list_quotients(int64_t length, int64_t count, Range range, uint32_t* quotients) {
  const auto fraction = [count](int64_t rest) {
    const int64_t high = rest << 24;
    return static_cast<uint64_t>((high / count << 24) + divide_up(high % count << 24, count));
  };
  const auto whole_step = static_cast<uint32_t>(length / count);
  const uint64_t part_step = fraction(length % count);
  auto whole = static_cast<uint32_t>(range.begin * length / count);
  uint64_t part = fraction(range.begin * length % count);
  for (uint32_t& quotient : std::span(quotients, static_cast<size_t>(range.size()) + 1)) {
    quotient = whole + static_cast<uint32_t>(part >> 48);
    whole += whole_step;
    part += part_step;
  }
}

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

  BoundsLister(Plan& plan, const Partition& partition, int64_t at_once)
      : length_(partition.length), count_(partition.count), size_(partition.size) {
    POOLPACK_ASSERT(at_once <= most_listed);
    if (partition.edges.empty()) {
      if (size_ == 0 && length_ % count_ == 0) size_ = length_ / count_;
      listed_ = plan.reserve(2 * at_once + 1, sizeof(uint32_t));
      return;
    }
    edges_ = plan.own<uint32_t>(partition.edges.size());
    for (size_t i = 0; i < edges_.size(); ++i)
      edges_[i] = static_cast<uint32_t>(partition.edges[i]);
  }

  /// The size of all buckets but perhaps the last, or 0 if they differ.
  [[nodiscard]] int64_t even_size() const { return size_; }

  /// They stay valid until the task lists others.
  [[nodiscard]] BucketBounds list(const Task& task, Range buckets) const {
    if (!edges_.empty()) return {edges_.data() + buckets.begin, edges_.data() + buckets.begin + 1};
    auto* const edges = task.array<uint32_t>(listed_);
    const auto count = static_cast<uint32_t>(buckets.size());
    if (size_ != 0) {
      const auto size = static_cast<uint32_t>(size_);
      for (uint32_t i = 0, edge = static_cast<uint32_t>(buckets.begin) * size; i < count;
           ++i, edge += size)
        edges[i] = edge;
      edges[count] = static_cast<uint32_t>(std::min(buckets.end * size_, length_));
      return {edges, edges + 1};
    }
    list_quotients(length_, count_, buckets, edges);
    if (count_ < length_) return {edges, edges + 1};
    // With more buckets than elements, each holds the one at its start.
    uint32_t* const ends = edges + count + 1;
    for (uint32_t i = 0; i < count; ++i) ends[i] = edges[i] + 1;
    return {edges, ends};
  }

 private:
  int64_t length_;
  int64_t count_;
  int64_t size_;
  std::span<uint32_t> edges_;
  Slot listed_;
};

}  // namespace poolpack::detail
