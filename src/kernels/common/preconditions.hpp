// What every kernel takes for granted. Debug and sanitizer builds check it.
#pragma once

#include "configs/assert.hpp"
#include "kernels/common/lanes.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T>
inline bool is_aligned_for(const void* first, size_t step) {
  return first != nullptr && (reinterpret_cast<uintptr_t>(first) | step) % alignof(T) == 0;
}

/// `void` stands for a side that the kernel leaves alone.
template <class In, class Out>
POOLPACK_INLINE void expect(const Lines& job) {
  POOLPACK_ASSERT(job.length >= 1 && job.count >= 1);
  if constexpr (!is<In, void>) POOLPACK_ASSERT(is_aligned_for<In>(job.input, job.input_step));
  if constexpr (!is<Out, void>) POOLPACK_ASSERT(is_aligned_for<Out>(job.output, job.output_step));
}

template <class In, class Out>
POOLPACK_INLINE void expect(const Rows& job) {
  POOLPACK_ASSERT(job.taps >= 1 && job.length >= 1 && job.lines >= 1);
  POOLPACK_ASSERT(is_aligned_for<In>(advance<In>(job.rows[0], job.offset), job.step));
  POOLPACK_ASSERT(is_aligned_for<Out>(job.output, job.output_step));
}

}  // namespace poolpack::POOLPACK_ISA
