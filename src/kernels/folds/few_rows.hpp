// Most passes of a separable window fold two to five rows. With the count fixed, the rows' pointers
// stay in registers, and no loop over them is left.
#pragma once

#include "configs/fold_kernels.hpp"
#include "kernels/common/lanes.hpp"

namespace poolpack::POOLPACK_ISA {

/// Writes `fold(x)` for each vector of the output, where x has one vector of each row.
template <class T, size_t Taps, class Fold>
POOLPACK_INLINE void fold_fixed_rows(const Rows& job, Fold fold) {
  constexpr size_t pair = 2 * lanes<T> * sizeof(T);
  const size_t last = job.length * sizeof(T) - pair;
  const std::byte* rows[Taps];
  POOLPACK_UNROLL(t, Taps) rows[t] = advance<std::byte>(job.rows[t], job.offset);
  auto* output = static_cast<std::byte*>(job.output);

  for (size_t lines = job.lines;;) {
    for (size_t at = 0;; at = lesser(at + pair, last)) {
      POOLPACK_UNROLL(v, 2) {
        Vec<T> x[Taps];
        POOLPACK_UNROLL(t, Taps) x[t] = load(advance<T>(rows[t], at + v * pair / 2));
        POOLPACK_INLINED store(advance<T>(output, at + v * pair / 2), fold(x));
      }
      if (at == last) break;
    }
    if (--lines == 0) return;
    POOLPACK_UNROLL(t, Taps) rows[t] = advance<std::byte>(rows[t], job.step);
    output = advance<std::byte>(static_cast<void*>(output), job.output_step);
  }
}

/// Does the job and returns true if it has from two to `Most` rows, of two vectors or more.
template <class T, size_t Most, class Fold>
POOLPACK_INLINE bool fold_few_rows(const Rows& job, Fold fold) {
  if constexpr (Most < 2 || lanes<T> == 1) {
    return false;
  } else {
    if (job.taps > Most || job.accumulate || job.length < 2 * lanes<T>) return false;
    if (job.list_step != 0) return false;
    if (job.taps < Most) return fold_few_rows<T, Most - 1>(job, fold);
    fold_fixed_rows<T, Most>(job, fold);
    return true;
  }
}

}  // namespace poolpack::POOLPACK_ISA
