#pragma once

#include "operators/geometry/tiling.hpp"
#include "operators/memory/tensor_access.hpp"
#include "operators/windows/drivers.hpp"

namespace poolpack::detail {

/// Hands a task the chunks of each tile's input. What a mask leaves out is skipped unread where it
/// can be, and otherwise replaced with `blank`.
class ChunkReader {
 public:
  ChunkReader(const Call& call, const WindowJob& job, const Tiling& tiling, uint64_t blank,
              Scratch& scratch);

  /// Returns whether there was any chunk. `visit` also learns whether its chunk is the first.
  bool for_each_chunk(const Box& tile, FunctionRef<void(const Block&, bool)> visit) const;

  /// With a mask: how many taps the last tile had, for each position of its first axis.
  [[nodiscard]] const int32_t* tap_counts() const { return tap_counts_; }

 private:
  /// Narrows `box` towards the entries that are set, and returns false if none is.
  bool read_mask(Box& box, const uint8_t*& flags) const;
  Block blanked(const Block& block, const uint8_t* flags) const;

  const Call& call_;
  const WindowJob& job_;
  const Tiling& tiling_;
  uint64_t blank_;
  TensorAccess input_;
  std::optional<TensorAccess> mask_;
  uint8_t* flags_ = nullptr;
  int32_t* tap_counts_ = nullptr;
  Buffer copy_;
};

}  // namespace poolpack::detail
