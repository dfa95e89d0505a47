// Integer sums are exact, so a window along a row is the difference of two prefix sums, whatever
// its size. They may wrap.
#pragma once

#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// Adds to each lane those a multiple of `Period` lanes before it.
template <size_t Period>
POOLPACK_INLINE I32 sums_within(I32 x) {
  if constexpr (Period >= lanes<int32_t>)
    return x;
  else
    return sums_within<2 * Period>(add(x, slide_up<4 * Period>(x)));
}

template <class T>
POOLPACK_KERNEL void prefix_sums(const void* input, int32_t* sums, size_t length, size_t period) {
  constexpr size_t width = lanes<int32_t>;
  const auto* terms = static_cast<const T*>(input);
  const auto get = [&](size_t at) { return Stretch<int32_t, 1>{at}.get_widened(terms, 0); };

  const auto in_registers = [&]<size_t Period>() {
    I32 carry = splat(0);
    store(sums, carry);
    size_t at = 0;
    do {
      // The carry waits for one addition a turn, and not for the shuffles.
      const I32 low = sums_within<Period>(get(at));
      const I32 high = add(sums_within<Period>(get(at + width)), repeat_last<4 * Period>(low));
      store(sums + Period + at, add(low, carry));
      store(sums + Period + at + width, add(high, carry));
      carry = add(carry, repeat_last<4 * Period>(high));
    } while ((at += 2 * width) < length);
  };
  if (period == 1) return in_registers.template operator()<1>();
  if constexpr (width >= 4) {
    if (period == 2) return in_registers.template operator()<2>();
    if (period == 4) return in_registers.template operator()<4>();
  }

  // A vector for each pixel. What it spills past a short one, the next overwrites.
  for (size_t next = 0; next < period; next += width) {
    const size_t lane = next + width <= period || next == 0 ? next : period - width;
    I32 sum = splat(0);
    store(sums + lane, sum);
    for (size_t at = lane; at < length; at += period)
      store(sums + period + at, sum = add(sum, get(at)));
  }
}

POOLPACK_KERNEL void subtract_rows(const Rows& given) {
  const Rows job = given;  // A copy, which stores cannot alias.
  for_each_line<int32_t>(job, [&](size_t, size_t offset, int32_t* output) {
    const auto* before = advance<int32_t>(job.rows[0], offset);
    const auto* after = advance<int32_t>(job.rows[1], offset);
    for_each_stretch<int32_t>(job.length, Tail::overlap, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors)
        stretch.put(output, v, sub(stretch.get(after, v), stretch.get(before, v)));
    });
  });
}

}  // namespace poolpack::POOLPACK_ISA
