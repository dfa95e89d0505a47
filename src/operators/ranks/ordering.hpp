// Sorts positions by their keys, in linear time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

/// Keeps a function's large arrays out of the stack frames of a caller that recurses.
#if defined(__GNUC__)
#define POOLPACK_OWN_FRAME [[gnu::noinline]]
#else
#define POOLPACK_OWN_FRAME
#endif

namespace poolpack::detail {

/// The leading bits of a key's distance from the least of some keys.
template <class Key>
struct KeyPrefix {
  using Distance = std::make_unsigned_t<Key>;

  KeyPrefix() = default;
  KeyPrefix(Key least_key, Key most, int most_bits) : least(least_key) {
    const auto all = static_cast<int>(std::bit_width(distance(most)));
    bits = std::min(all, most_bits);
    shift = all - bits;
  }

  [[nodiscard]] Distance distance(Key key) const {
    return static_cast<Distance>(static_cast<Distance>(key) - static_cast<Distance>(least));
  }
  [[nodiscard]] uint32_t of(Key key) const { return static_cast<uint32_t>(distance(key) >> shift); }
  /// The least key that has a prefix.
  [[nodiscard]] Key first(uint32_t prefix) const {
    return static_cast<Key>(static_cast<Distance>(least) +
                            (static_cast<Distance>(prefix) << shift));
  }

  Key least;
  int bits;
  int shift;
};

inline constexpr int most_digit_bits = 11;

/// A radix sort of the prefixes, lowest digit first.
template <int Passes, class Key>
POOLPACK_OWN_FRAME void sort_by_prefixes(const Key* keys, uint32_t* order, uint32_t* spare,
                                         size_t count, const KeyPrefix<Key> prefix) {
  const int bits = (prefix.bits + Passes - 1) / Passes;
  const uint32_t last = (1U << bits) - 1;
  uint32_t starts[Passes][1 << most_digit_bits];
  for (uint32_t* bins : starts) std::fill_n(bins, last + 1, 0);
  for (size_t i = 0; i < count; ++i) {
    const uint32_t digits = prefix.of(keys[order[i]]);
    ++starts[0][digits & last];
    if constexpr (Passes > 1) ++starts[1][digits >> bits & last];
    if constexpr (Passes > 2) ++starts[2][digits >> 2 * bits];
  }
  uint32_t* from = order;
  uint32_t* to = spare;
  for (int pass = 0; pass < Passes; ++pass, std::swap(from, to)) {
    uint32_t* const next = starts[pass];
    for (uint32_t digit = 0, start = 0; digit <= last; ++digit)
      start += std::exchange(next[digit], start);
    const int shift = prefix.shift + pass * bits;
    for (size_t i = 0; i < count; ++i) {
      const uint32_t position = from[i];
      to[next[prefix.distance(keys[position]) >> shift & last]++] = position;
    }
  }
  if (from != order) std::memcpy(order, from, count * sizeof *order);
}

/// Equal keys keep their order. `spare` has as many entries.
template <class Key>
void sort_positions(const Key* keys, uint32_t* order, uint32_t* spare, size_t count) {
  constexpr size_t sorted_by_insertion = 24;
  if (count <= sorted_by_insertion) {
    for (size_t i = 1; i < count; ++i) {
      for (size_t at = i; at > 0 && keys[order[at - 1]] > keys[order[at]]; --at)
        std::swap(order[at - 1], order[at]);
    }
    return;
  }
  Key least = keys[order[0]];
  Key most = least;
  for (size_t i = 1; i < count; ++i) {
    least = std::min(least, keys[order[i]]);
    most = std::max(most, keys[order[i]]);
  }
  if (least == most) return;

  // Enough bits that few keys share a prefix, even if some go to a float's exponent.
  const auto count_bits = static_cast<int>(std::bit_width(count - 1));
  const int digit_bits = std::clamp(count_bits, 8, most_digit_bits);
  const int wanted = sizeof(Key) <= 2 ? 16 : count_bits + (sizeof(Key) == 4 ? 8 : 11);
  const int most_passes = std::min((wanted + digit_bits - 1) / digit_bits, 3);
  const KeyPrefix<Key> prefix(least, most,
                              std::min({wanted + most_passes - 1, most_passes * digit_bits, 32}));
  if (prefix.bits <= digit_bits)
    sort_by_prefixes<1>(keys, order, spare, count, prefix);
  else if (sizeof(Key) <= 2 || prefix.bits <= 2 * digit_bits)
    sort_by_prefixes<2>(keys, order, spare, count, prefix);
  else
    sort_by_prefixes<3>(keys, order, spare, count, prefix);

  for (size_t i = 1; sizeof(Key) > 2 && prefix.shift != 0 && i < count; ++i) {
    if (keys[order[i - 1]] <= keys[order[i]]) continue;
    const auto is_tied = [&, tied = prefix.of(keys[order[i]])](size_t at) {
      return prefix.of(keys[order[at]]) == tied;
    };
    size_t begin = i - 1;
    while (begin > 0 && is_tied(begin - 1)) --begin;
    while (i + 1 < count && is_tied(i + 1)) ++i;
    sort_positions(keys, order + begin, spare, i + 1 - begin);
  }
}

}  // namespace poolpack::detail
