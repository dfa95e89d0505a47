#pragma once

#include "operators/geometry/tiling.hpp"
#include "operators/memory/tensor_access.hpp"
#include "operators/windows/mask.hpp"

namespace poolpack::detail {

/// Hands a task the chunks of each tile's input. What a mask leaves out is skipped unread where it
/// can be, and otherwise replaced with `blank`.
class ChunkReader {
 public:
  ChunkReader(const Call& call, const WindowJob& job, const Tiling& tiling, uint64_t blank,
              Scratch& scratch);

  /// Returns whether there was any chunk. `visit` also learns whether its chunk is the first.
  bool for_each_chunk(const Box& tile, FunctionRef<void(const Block&, bool)> visit,
                      const Share& share = {}) const;

  /// With a mask: how many taps the last tile had, for each position of its first axis.
  [[nodiscard]] const int32_t* tap_counts() const { return mask_->tap_counts(); }

 private:
  const WindowJob& job_;
  const Tiling& tiling_;
  uint64_t blank_;
  TensorAccess input_;
  mutable std::optional<MaskReader> mask_;
};

}  // namespace poolpack::detail
