// The vector halves of top-k and peak finding. kernel_table.hpp defines the keys.
#pragma once

#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T>
POOLPACK_KERNEL size_t filter(const void* input, size_t length, int32_t bar, int32_t flip,
                              uint32_t* positions) {
  constexpr bool as_floats = is<T, float> && exact_float_compares;
  using Lane = std::conditional_t<as_floats, float, Bits<T>>;
  const auto* row = static_cast<const Lane*>(input);

  auto flipper = splat_bits<Lane>(static_cast<Bits<T>>(flip));
  auto limit = splat_bits<Lane>(static_cast<Bits<T>>(bar));
  if constexpr (as_floats) {
    // Negating a float negates its key, which is one more than complementing it. A NaN is never
    // below the limit, so it passes whatever its rank.
    const int32_t key = bar - flip;
    const int32_t size = key < 0 ? -key : key;
    limit = splat_bits<T>((size < FloatBits<T>::infinity ? size : FloatBits<T>::infinity) |
                          (key & INT32_MIN));
    flipper = splat_bits<T>(flip & INT32_MIN);
  }
  const auto fails = [&](Vec<Lane> x) {
    if constexpr (is_float<T> && !as_floats) x = float_keys<T, Order::max>(x);
    return greater(limit, bit_xor(x, flipper));
  };

  size_t count = 0;
  for_each_stretch<Lane>(length, Tail::exact, [&]<class S>(S stretch) {
    if constexpr (S::vectors > 1) {
      auto all = fails(stretch.get(row, 0));
      POOLPACK_UNROLL(v, S::vectors - 1) all = both(all, fails(stretch.get(row, v + 1)));
      if (lane_bits(all) == all_lanes<Lane>) return;
    }
    // As many vectors as fit share one word, which saves mispredicted loop exits.
    constexpr size_t per_word = S::vectors * lanes<Lane> <= 64 ? S::vectors : 1;
    for (size_t word = 0; word < S::vectors; word += per_word) {
      uint64_t passed = 0;
      POOLPACK_UNROLL(v, per_word) {
        passed |=
            (~lane_bits(fails(stretch.get(row, word + v))) & ~uint64_t{0} >> (64 - stretch.count))
            << (v * lanes<Lane>);
      }
      for (; passed != 0; passed &= passed - 1) {
        positions[count++] =
            static_cast<uint32_t>(stretch.start + word * lanes<Lane> + lowest_bit(passed));
      }
    }
  });
  return count;
}

/// An insertion sort in every lane at once.
template <class T>
POOLPACK_KERNEL void top_lines(const Lines& given, size_t k, int32_t flip) {
  const Lines job = given;  // A copy, which stores cannot alias.
  for_each_stretch<int32_t, false>(job.length, Tail::overlap, [&](auto stretch) {
    I32 keys[detail::top_lines_limit];
    I32 lines[detail::top_lines_limit];
    for (size_t place = 0; place < k; ++place) keys[place] = lines[place] = splat(INT32_MIN);
    I32 worst = splat(INT32_MIN);

    for (size_t line = 0; line < job.count; ++line) {
      I32 key = stretch.get_widened(advance<Stored<T>>(job.input, line * job.input_step), 0);
      if constexpr (is_float<T>) key = float_keys<T, Order::max>(key);
      key = bit_xor(key, splat(flip));
      // Early on some lane nearly always enters, and the test would only mispredict.
      if (line > 2 * k * lanes<int32_t> && lane_bits(greater(key, worst)) == 0) continue;

      I32 carried_key = key;
      I32 carried_line = splat(static_cast<int32_t>(line));
      for (size_t place = 0; place < k; ++place) {
        const I32 held_key = keys[place];
        const I32 held_line = lines[place];
        const auto displaced = greater(key, held_key);
        keys[place] = worst = max(held_key, carried_key);
        lines[place] = select(displaced, carried_line, held_line);
        carried_key = min(held_key, carried_key);
        carried_line = select(displaced, held_line, carried_line);
      }
    }
    for (size_t place = 0; place < k; ++place) {
      stretch.put(advance<int32_t>(job.output, place * job.output_step), 0, lines[place]);
    }
  });
}

}  // namespace poolpack::POOLPACK_ISA
