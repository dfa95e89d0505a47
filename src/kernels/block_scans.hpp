// A long window along a row holds a suffix of one block of its size and a prefix of the next (van
// Herk, Gil and Werman). Both come from scans across the lanes, whose cost does not depend on that
// size. Nothing is subtracted, so this serves float sums and extremes.
#pragma once

#include "kernels/slide_lanes.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Lanes, bool Forward>
struct Scan {
  using S = typename Lanes::State;
  static constexpr size_t width = lanes<S>;

  /// Folds into each lane those that the scan meets before it.
  template <size_t Gap = 1>
  POOLPACK_INLINE static Vec<S> within(Vec<S> x) {
    if constexpr (Gap == width) {
      return x;
    } else {
      const Vec<S> earlier =
          Forward ? shifted<width - Gap>(Lanes::identity(), x) : shifted<Gap>(x, Lanes::identity());
      return within<2 * Gap>(Lanes::combine(x, earlier));
    }
  }

  POOLPACK_INLINE static Vec<S> latest(Vec<S> x) {
    return Forward ? repeat_last<sizeof(S)>(x) : splat(first(x));
  }

  /// Scans `count` states from `from` on, or up to it, and then the rest of a pair of vectors.
  POOLPACK_INLINE static void run(const S* from, S* to, size_t count) {
    constexpr bool rounds = is<Lanes, SumLanes<S, S>>;
    constexpr ptrdiff_t step = Forward ? width : -static_cast<ptrdiff_t>(width);
    ptrdiff_t at = Forward ? 0 : step;
    size_t left = (count - 1) / (2 * width) + 1;
    double total = 0;
    do {
      // A sum takes at most 32 roundings before it moves on to a double.
      size_t turns = rounds ? lesser(left, 32) : left;
      left -= turns;
      const Vec<S> earlier = splat(static_cast<S>(total));
      Vec<S> carry = Lanes::identity();
      do {
        // The carry waits for one operation a turn, and not for the shuffles.
        const Vec<S> one = within(load(from + at));
        const Vec<S> two = Lanes::combine(within(load(from + at + step)), latest(one));
        const Vec<S> base = rounds ? add(carry, earlier) : carry;
        store(to + at, Lanes::combine(one, base));
        store(to + at + step, Lanes::combine(two, base));
        carry = Lanes::combine(carry, latest(two));
        at += 2 * step;
      } while (--turns != 0);
      if constexpr (rounds) total += first(carry);
    } while (left != 0);
  }
};

/// Each scan spills into the block that it does next.
template <class Lanes>
POOLPACK_KERNEL void scan_blocks(const void* input, void* suffixes, void* prefixes, size_t length,
                                 size_t size) {
  using S = typename Lanes::State;
  const auto* states = static_cast<const S*>(input);
  size_t start = 0;
  for (; start < length; start += size) {
    S* const block = static_cast<S*>(prefixes) + start;
    Scan<Lanes, true>::run(states + start, block, lesser(size, length - start));
    // The window that ends here is a whole suffix.
    if (size <= length - start) write(block + size - 1, first(Lanes::identity()));
  }
  for (size_t end = start > length ? start - size : start; end != 0; end -= size)
    Scan<Lanes, false>::run(states + end, static_cast<S*>(suffixes) + end, size);
}

}  // namespace poolpack::POOLPACK_ISA
