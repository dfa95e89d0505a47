// Short lines are turned into a few long ones, which fill the lanes, and their results turned back.
#pragma once

#include <bit>

#include "configs/fold_kernels.hpp"
#include "operators/memory/plan.hpp"

namespace poolpack::detail {

/// Turns dense matrices.
class Turner {
 public:
  Turner(const Call& call, size_t item) : kernels_(call.kernels<TurnKernels>()), item_(item) {}

  /// Room for a turned matrix of at most `volume` elements.
  [[nodiscard]] Slot reserve(Plan& plan, int64_t volume) const {
    return plan.reserve(volume * turned_room(item_), item_);
  }

  /// From `count` lines of `length` elements, `step` bytes apart, to `length` dense lines.
  void turn(const void* from, size_t step, size_t count, size_t length, void* turned) const {
    kernels_.turn[std::countr_zero(item_)]({from, step, turned, count * item_, length, count});
  }
  void turn_back(const void* turned, void* to, size_t step, size_t count, size_t length) const {
    kernels_.turn_back[std::countr_zero(item_)]({turned, count * item_, to, step, count, length});
  }

 private:
  const TurnKernels& kernels_;
  size_t item_;
};

}  // namespace poolpack::detail
