// Integer sums are exact, so a window along a row is the difference of two prefix sums, whatever
// its size. They may wrap.
#pragma once

#include "kernels/windows/doubling.hpp"

namespace poolpack::POOLPACK_ISA {

template <class S, class T, size_t Period = 1>
POOLPACK_KERNEL void prefix_sums(const void* input, void* output, size_t length, size_t period) {
  constexpr size_t width = lanes<S>;
  const auto* terms = static_cast<const T*>(input);
  auto* sums = static_cast<S*>(output);

  if constexpr (Period <= width) {
    if (period != Period) return prefix_sums<S, T, 2 * Period>(input, output, length, period);
    // A vector's worth of taps is what the prefix a vector back is short of.
    Doubler<Summing<S>, Period, width> doubler;
    Vec<S> sum = splat(S{0});
    constexpr Stretch<S, block_vectors> block{0};
    store(sums, sum);
    sums += Period;
    for (const T* end = terms + length; terms < end; terms += block_vectors * width) {
      // If those taps were added one by one, each would lengthen the chain through `sum`.
      POOLPACK_UNROLL(v, block_vectors)
        block.put(sums, v, sum = add(sum, opaque(doubler.push(block.get_widened(terms, v)))));
      sums += block_vectors * width;
    }
  } else {
    // A vector for each pixel. What it spills past a short one, the next overwrites.
    for (size_t next = 0; next < period; next += width) {
      const size_t lane = next + width <= period || next == 0 ? next : period - width;
      Vec<S> sum = splat(S{0});
      store(sums + lane, sum);
      for (size_t at = lane; at < length; at += period)
        store(sums + period + at, sum = add(sum, Stretch<S, 1>{at}.get_widened(terms, 0)));
    }
  }
}

template <class S>
POOLPACK_KERNEL void subtract_rows(const Rows& given) {
  const Rows job = given;  // A copy, which stores cannot alias.
  for_each_line<S>(job, [&](size_t, size_t offset, S* output) {
    const auto* before = advance<S>(job.rows[0], offset);
    const auto* after = advance<S>(job.rows[1], offset);
    for_each_stretch<S>(job.length, Tail::overlap, [&]<class Part>(Part stretch) {
      POOLPACK_UNROLL(v, Part::vectors)
        stretch.put(output, v, sub(stretch.get(after, v), stretch.get(before, v)));
    });
  });
}

}  // namespace poolpack::POOLPACK_ISA
