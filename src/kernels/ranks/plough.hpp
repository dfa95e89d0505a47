#pragma once

#include "configs/quantile_kernels.hpp"
#include "kernels/common/attributes.hpp"
#include "simd/simd.hpp"

namespace poolpack::POOLPACK_ISA {

/// Slides a window to and fro over a plane, so that each of its places follows from a neighbour.
/// Calls `visit(origin, leaving, entering, result)` at each, with runs that count from `origin`.
template <class Visit>
POOLPACK_INLINE void plough(const uint32_t* corner, detail::PlaneRuns window,
                            const detail::WindowMove (&moves)[3], Visit visit) {
  size_t result = 0;
  size_t done[3] = {};
  bool goes_back[3] = {};
  detail::PlaneRuns leaving{};
  detail::PlaneRuns entering = window;
  for (const uint32_t* origin = corner;;) {
    POOLPACK_INLINED visit(origin, leaving, entering, result);

    size_t axis = 0;
    for (; ++done[axis] == moves[axis].windows; ++axis) {
      if (axis == 2) return;
      done[axis] = 0;
      goes_back[axis] = !goes_back[axis];
    }
    const detail::WindowMove& move = moves[axis];
    if (goes_back[axis]) {
      origin = corner -= move.step;
      result -= move.result_step;
      leaving = move.entering;
      entering = move.leaving;
    } else {
      origin = corner;
      corner += move.step;
      result += move.result_step;
      leaving = move.leaving;
      entering = move.entering;
    }
  }
}

}  // namespace poolpack::POOLPACK_ISA
