// The passes of a selection over a run of keys.
#pragma once

#include "configs/quantile_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Key>
POOLPACK_KERNEL detail::KeyRange key_range(const void* from, size_t count) {
  const auto* keys = static_cast<const Key*>(from);
  const auto head = load_head(keys, count);
  auto least = head;
  auto most = head;
  for_each_stretch<Key, false>(count, Tail::overlap, [&](auto at) {
    const auto x = at.padded(at.get(keys, 0), head);
    least = min(least, x);
    most = max(most, x);
  });
  return {first(fold_lanes(least, better<Order::min, Key>)),
          first(fold_lanes(most, better<Order::max, Key>))};
}

/// Few keys are kept as a rule, so it tests a word of them at once and visits only those.
template <class Key>
POOLPACK_KERNEL size_t keep_keys(void* all, size_t count, const detail::KeyRange& range) {
  auto* const keys = static_cast<Key*>(all);
  const auto least = static_cast<Key>(range.least);
  const auto most = static_cast<Key>(range.most);
  size_t kept = 0;
  size_t at = 0;
  constexpr size_t word = 64;
  for (; lanes<Key> > 1 && at + word <= count; at += word) {
    uint64_t outside = 0;
    POOLPACK_UNROLL(v, word / lanes<Key>) {
      const auto x = load(keys + at + v * lanes<Key>);
      outside |= lane_bits(either(greater(splat(least), x), greater(x, splat(most))))
                 << (v * lanes<Key>);
    }
    for (uint64_t inside = ~outside; inside != 0; inside &= inside - 1)
      keys[kept++] = keys[at + lowest_bit(inside)];
  }
  for (; at < count; ++at) {
    const Key key = keys[kept] = keys[at];
    kept += static_cast<size_t>(key >= least) & static_cast<size_t>(key <= most);
  }
  return kept;
}

}  // namespace poolpack::POOLPACK_ISA
