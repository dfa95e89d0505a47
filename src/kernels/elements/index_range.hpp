// Where some indices point, for checking them before any is used.
#pragma once

#include "configs/element_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

POOLPACK_KERNEL detail::IndexRange index_range(const int32_t* indices, size_t count) {
  const auto lesser_of = [](I32 a, I32 b) { return min(a, b); };
  const auto greater_of = [](I32 a, I32 b) { return max(a, b); };
  const I32 magnitude = splat(int32_t{INT32_MAX});
  const I32 head = load_head(indices, count);
  I32 least = head;
  I32 most = head;
  I32 earliest = bit_and(head, magnitude);
  for_each_stretch<int32_t>(count, Tail::overlap, [&]<class S>(S stretch) {
    POOLPACK_UNROLL(v, S::vectors) {
      const I32 x = stretch.padded(stretch.get(indices, v), head);
      least = min(least, x);
      most = max(most, x);
      earliest = min(earliest, bit_and(x, magnitude));
    }
  });
  return {first(fold_lanes(least, lesser_of)), first(fold_lanes(most, greater_of)),
          first(fold_lanes(earliest, lesser_of))};
}

}  // namespace poolpack::POOLPACK_ISA
