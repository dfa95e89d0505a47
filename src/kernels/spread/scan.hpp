// The running moments of a stretch of columns.
#pragma once

#include "kernels/spread/moments.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Held;
using detail::Slide;

inline int64_t clamped(int64_t row, int64_t rows) {
  const int64_t least = row < 0 ? 0 : row;
  return least < rows ? least : rows;
}

/// Takes in rows one after another, up or down.
template <class T, Held input_kind, class S>
struct Scan {
  S stretch;
  const void* input;
  size_t plane_step;
  /// Of the next row, and from there to the one after it. They may wrap.
  size_t offset;
  size_t step;
  size_t period;
  Vec<T> one;

  Moments<T> moments[S::vectors]{};
  size_t until_centred = period;

  /// Elements without gaps need no search for a pivot. There must be a next row.
  POOLPACK_INLINE void start() {
    if constexpr (input_kind == Held::elements)
      POOLPACK_UNROLL(v, S::vectors) moments[v].pivot = stretch.get(advance<T>(input, offset), v);
  }

  POOLPACK_INLINE void take_row() {
    const T* const row = advance<T>(input, offset);
    offset += step;
    POOLPACK_UNROLL(v, S::vectors) {
      if constexpr (input_kind == Held::moments) {
        moments[v].take(Moments<T>::get(stretch, v, row, plane_step));
      } else if constexpr (input_kind == Held::gapped) {
        moments[v].take_unless_nan(stretch.get(row, v), one);
      } else {
        moments[v].take(stretch.get(row, v), one);
        // All have the same count, which then takes one register.
        moments[v].count = moments[0].count;
      }
    }
    if (--until_centred != 0) [[likely]]
      return;
    until_centred = period;
    POOLPACK_UNROLL(v, S::vectors) moments[v] = moments[v].about(moments[v].mean());
  }
};

}  // namespace poolpack::POOLPACK_ISA
