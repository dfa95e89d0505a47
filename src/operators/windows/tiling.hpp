// Outputs are cut into independent tiles, whose input fits the cache where their windows allow. A
// window too large for working memory is cut too: its tile is then folded chunk by chunk. Whether
// and where that happens depends only on the windows and the channels.
#pragma once

#include <optional>

#include "operators/base/call.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

/// What an operator needs of its tiles.
struct TileNeeds {
  /// The bytes of an element, and of a state.
  size_t item;
  size_t state;
  /// The most bytes of its own that it may hold for each input and each output of a tile.
  size_t per_input;
  size_t per_output;
  /// Whether it does hold copies, which then should stay in the cache.
  bool copies;
  /// The most taps that it can fold at once.
  int64_t most_taps = max_elements;
  /// How many tilings share the working memory.
  int64_t sharers = 1;
};

/// One piece of a tile's windows.
struct Chunk {
  /// Its own windows. Along an axis that is cut, their positions count from the chunk's first.
  Geometry geometry;
  Box inputs;
  /// Those that have taps in it.
  Box outputs;
  /// Along these axes, they all have the same taps, and its geometry has one output for them.
  std::array<bool, axes::count> common{};
};

class Tiling {
 public:
  Tiling(const Call& call, const Geometry& geometry, const TileNeeds& needs);

  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] bool is_cut(size_t axis) const { return cut_[axis]; }
  [[nodiscard]] bool is_chunked() const { return is_chunked_; }
  /// The most that is read at once.
  [[nodiscard]] Box largest_chunk() const;
  /// The scratch that is enough for the fold of any chunk.
  [[nodiscard]] int64_t chunk_scratch(size_t item) const;
  /// Windows at least as long as any chunk's. Empty if those slide, and so could take any route.
  [[nodiscard]] std::optional<Geometry> chunk_windows() const;

  /// The input of a tile that is not chunked.
  [[nodiscard]] Box reach(const Box& tile) const;
  /// Visits the chunks of a tile in row-major order. One that is not chunked has one.
  void for_each_chunk(const Box& tile, FunctionRef<void(const Chunk&)> visit) const;

  /// They may be made smaller.
  Grid tiles;

 private:
  [[nodiscard]] int64_t reach_of(size_t axis, int64_t outputs) const;
  [[nodiscard]] bool fits(const TileNeeds& needs) const;
  void resize(size_t axis, int64_t outputs);
  void halve_if_that_fits(const TileNeeds& needs);
  void cut_windows(const TileNeeds& needs, bool overlaps);
  void grow(const Call& call, const TileNeeds& needs);
  void visit_from(size_t axis, const Box& tile, Chunk& chunk,
                  FunctionRef<void(const Chunk&)> visit) const;

  Geometry geometry_;
  /// Along each axis, the most that a chunk has of inputs or of outputs, with a row's margins.
  Sizes extents_{};
  std::array<bool, axes::count> cut_{};
  bool is_chunked_ = false;
};

}  // namespace poolpack::detail
