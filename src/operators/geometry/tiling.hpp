// The tile plan. Outputs are cut into independent tiles, and a tile whose input is still too large
// folds it in chunks. Cuts never depend on threads, and those of sums depend on shapes alone.
#pragma once

#include "operators/base/call.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

struct TileLimits {
  /// The bytes of an element.
  size_t item = 1;
  int64_t bytes = tuning::tile_bytes;
  int64_t run_bytes = tuning::run_bytes;
  int64_t chunk_taps = tuning::chunk_taps;
  /// The most taps of one window in a chunk.
  int64_t most_taps = max_elements;
  /// If not 0, no tile or chunk has more bytes, even if windows that overlap must be cut for that.
  int64_t most_bytes = 0;
};

inline constexpr int64_t never_chunk = int64_t{1} << 50;

/// One of several parts of a tile's chunks, each a stretch of them in row-major order.
struct Share {
  size_t index = 0;
  size_t count = 1;
};

struct Tiling {
  Tiling(const Call& call, const Geometry& geometry, const TileLimits& limits);

  Grid tiles;
  /// The largest tile and the largest chunk.
  Box tile;
  Box chunk;
  /// Whether any tile has several chunks.
  bool chunked = false;

  /// Visits those chunks of a tile's input that hold a tap, in row-major order.
  void for_each_chunk(const Geometry& geometry, const Box& of, FunctionRef<void(const Box&)> visit,
                      const Share& share = {}) const;

 private:
  void bound_memory(const Geometry& geometry, int64_t item, int64_t most_bytes);
};

}  // namespace poolpack::detail
