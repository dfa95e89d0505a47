// Doubling, in any radix: a long window is a few shorter ones, and each of those is made in the
// same way. So its cost grows with the logarithm of its size.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

/// Folds `taps` of the previous link's windows, which start `gap` taps apart. A fold that may not
/// count a tap twice ends with the `rest` of the original taps that those leave over.
struct Link {
  int64_t taps;
  int64_t gap;
  int64_t rest;

  /// Where the rest starts.
  [[nodiscard]] int64_t covered() const { return taps * gap; }
};

struct Chain {
  static constexpr size_t longest = 8;

  /// Whether `count` links are worth a look for a window of `size` taps.
  static bool suits(int64_t size, size_t count);

  Chain(int64_t size, size_t count, bool may_overlap);

  [[nodiscard]] const Link& last() const { return links[length - 1]; }

  /// The first folds the original taps.
  std::array<Link, longest> links;
  size_t length;
};

}  // namespace poolpack::detail
