// Where a run first has a given element.
#pragma once

#include "kernels/common/best.hpp"

namespace poolpack::POOLPACK_ISA {

/// The first position where `matches(x)` holds, which must be somewhere. It gathers the matches of
/// 64 lanes before it looks at any, so that a short run takes no wrong branch.
template <class Lane, class Matches>
POOLPACK_INLINE size_t first_match(const Lane* run, size_t length, Matches matches) {
  constexpr size_t width = lanes<Lane>;
  if (length < width) return lowest_bit(matches(load_partial(run, length)));
  size_t start = 0;
  for (; start + 64 < length; start += 64) {
    uint64_t found = 0;
    POOLPACK_UNROLL(v, 64 / width) found |= matches(load(run + start + v * width)) << v * width;
    if (found != 0) return start + lowest_bit(found);
  }
  const size_t last = length - width;
  start = lesser(start, last);
  uint64_t found = matches(load(run + last)) << (last - start);
  for (size_t at = start; at < last; at += width) found |= matches(load(run + at)) << (at - start);
  return start + lowest_bit(found);
}

/// The position of the first T that equals the one at `wanted`. Zeros are equal, and so are NaNs.
template <class T>
POOLPACK_INLINE size_t locate(const void* elements, size_t length, const void* wanted) {
  using Lane = Signed<Stored<T>>;
  const auto* run = static_cast<const Lane*>(elements);
  const Lane bits = read<Lane>(wanted);
  if constexpr (is_float<T>) {
    using Float = FloatBits<T>;
    const Lane size = bits & Float::magnitude;
    if (size == 0 || size > Float::infinity) {
      const Vec<Lane> limit = splat<Lane>(size == 0 ? 0 : Float::infinity);
      const uint64_t flip = size == 0 ? all_lanes<Lane> : 0;
      return first_match(run, length, [&](Vec<Lane> x) {
        return lane_bits(greater(bit_and(x, splat(Float::magnitude)), limit)) ^ flip;
      });
    }
  }
  return first_match(run, length, [&](Vec<Lane> x) { return lane_bits(equal(x, splat(bits))); });
}

}  // namespace poolpack::POOLPACK_ISA
