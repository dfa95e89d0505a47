#pragma once

#include <cstddef>
#include <cstdint>

#include "operators/base/hooks.hpp"

namespace poolpack::web {

/// The elements of a slot's tensor, where they are outside the Wasm memory.
///
/// JavaScript copies one long run at the speed of `memcpy`, and many short ones some thirty times
/// as slowly. So pieces that lie close together cross as their whole span, by way of the slot's
/// room, and are picked apart here.
class PlainArray final : public detail::Remote {
 public:
  explicit PlainArray(size_t slot = 0) : slot_(slot) {}

  void read(const detail::Transfer& transfer) override { move(transfer, true); }
  void write(const detail::Transfer& transfer) override { move(transfer, false); }

  /// Copies `count` elements from `offset` on, in one crossing.
  void move_run(int32_t offset, size_t count, const void* staging, bool inward) const;

 private:
  /// `count` contiguous pieces of `width` elements.
  struct Pieces {
    int32_t offset;
    /// From one's start to the next one's, in the array.
    int32_t spacing;
    size_t width;
    size_t count;
    std::byte* staging;
    /// The same in the staging area, in bytes.
    size_t staged_step;
  };

  void move(const detail::Transfer& transfer, bool inward) const;
  [[nodiscard]] bool are_close(const Pieces& pieces) const;
  void move_spans(const Pieces& pieces, bool inward) const;
  [[nodiscard]] size_t item() const;

  size_t slot_;
};

}  // namespace poolpack::web
