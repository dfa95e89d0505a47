// The tile plan. Outputs are cut into independent tiles, and a tile whose input is still too large
// folds it in chunks. Cuts never depend on threads, and those of sums depend on shapes alone.
#pragma once

#include "operators/call.hpp"
#include "operators/geometry.hpp"

namespace poolpack::detail {

struct TileLimits {
  /// The bytes of an element.
  size_t item = 1;
  /// What a tile's input or output should fit in: with its scratch, a second-level cache.
  int64_t bytes = int64_t{256} << 10;
  /// Shorter contiguous runs cost more in calls than in copying.
  int64_t run_bytes = int64_t{8} << 10;
  /// The fewest taps along an axis that are worth a chunk of their own.
  int64_t chunk_taps = 32;
  /// Chunks must keep a window's taps in row-major order.
  bool in_order = false;
  /// The most taps of one window in a chunk.
  int64_t most_taps = max_elements;
};

inline constexpr int64_t never_chunk = int64_t{1} << 50;

struct Tiling {
  Tiling(const Call& call, const Geometry& geometry, const TileLimits& limits);

  Grid tiles;
  /// The largest tile and the largest chunk.
  Box tile;
  Box chunk;
  /// Whether any tile has several chunks.
  bool chunked = false;

  /// Visits those chunks of a tile's input that hold a tap, in row-major order.
  void for_each_chunk(const Geometry& geometry, const Box& of,
                      FunctionRef<void(const Box&)> visit) const;
};

}  // namespace poolpack::detail
