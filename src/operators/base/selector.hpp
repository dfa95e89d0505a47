#pragma once

#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

struct Candidate {
  /// The key above the complemented position, so that greater is better and no two are equal.
  uint64_t rank;
  uint32_t bits;

  Candidate() = default;
  Candidate(int32_t key, size_t position, uint32_t element)
      : rank(uint64_t{static_cast<uint32_t>(key) ^ 0x8000'0000} << 32 |
             ~static_cast<uint32_t>(position)),
        bits(element) {}

  [[nodiscard]] int32_t key() const { return static_cast<int32_t>(rank >> 32 ^ 0x8000'0000); }
  [[nodiscard]] uint32_t position() const { return ~static_cast<uint32_t>(rank); }
};

/// Keeps the best `limit` of the candidates that it is offered, in memory that it borrows. Once
/// full it is a heap, with the worst in front.
struct Selector {
  Candidate* best;
  size_t limit;
  size_t count = 0;

  [[nodiscard]] bool full() const { return count == limit; }
  [[nodiscard]] bool admits(const Candidate& candidate) const {
    return !full() || candidate.rank > best[0].rank;
  }
  /// The least key that could be admitted at `position` or later.
  [[nodiscard]] int32_t bar(size_t position) const {
    return full() ? best[0].key() + (position > best[0].position() ? 1 : 0) : INT32_MIN;
  }

  /// For a candidate that it admits.
  void add(const Candidate& candidate);
  /// Puts the best first. Nothing can be added after that.
  void sort() const;
};

}  // namespace poolpack::detail
