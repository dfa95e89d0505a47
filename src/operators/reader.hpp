#pragma once

#include "operators/port.hpp"
#include "operators/tiling.hpp"
#include "operators/windows.hpp"

namespace poolpack::detail {

/// Hands a task the chunks of each tile's input. What a mask leaves out is skipped unread where it
/// can be, and otherwise replaced with `blank`.
class Reader {
 public:
  Reader(const Call& call, const WindowJob& job, const Tiling& tiling, uint32_t blank,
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
  uint32_t blank_;
  Port input_;
  std::optional<Port> mask_;
  uint8_t* flags_ = nullptr;
  int32_t* tap_counts_ = nullptr;
  std::byte* copy_ = nullptr;
};

}  // namespace poolpack::detail
