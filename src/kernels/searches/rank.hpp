// The vector halves of top-k and peak finding. search_kernels.hpp defines the keys.
#pragma once

#include "configs/search_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// Signed integers stand in for the unsigned ones, whose top bit is then flipped as well.
template <class T>
using Ranked = std::conditional_t<is_float<T>, T, Signed<Stored<T>>>;

template <class T>
POOLPACK_KERNEL size_t filter_lanes(const void* input, const void* equals, size_t length,
                                    Bits<T> bar, Bits<T> flip, uint32_t* positions) {
  constexpr bool as_floats = Real<T> && exact_float_compares;
  using Lane = std::conditional_t<as_floats, T, Bits<T>>;
  expect<Lane, uint32_t>(Lines{input, 0, positions, 0, length, 1});
  const auto* row = static_cast<const Lane*>(input);

  auto flipper = splat_bits<Lane>(flip);
  auto limit = splat_bits<Lane>(bar);
  if constexpr (as_floats) {
    // Negating a float negates its key, which is one more than complementing it. A NaN is never
    // below the limit, so it passes whatever its rank.
    using Float = FloatBits<T>;
    const Bits<T> key = bar - flip;
    const Bits<T> size = key < 0 ? -key : key;
    limit = splat_bits<T>((size < Float::infinity ? size : Float::infinity) | (key & Float::sign));
    flipper = splat_bits<T>(flip & Float::sign);
  }
  const auto fails = [&](Vec<Lane> x) {
    if constexpr (is_float<T> && !as_floats) x = float_keys<T, Order::max>(x);
    return greater(limit, bit_xor(x, flipper));
  };

  const auto same = [](Vec<Lane> x, Vec<Lane> y) {
    if constexpr (is_float<T> && !as_floats) {
      const auto key = float_keys<T, Order::max>(x);
      return both(equal(key, float_keys<T, Order::max>(y)),
                  greater(splat<Lane>(FloatBits<T>::infinity + 1), key));
    } else {
      return equal(x, y);
    }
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
      if (const auto* other = static_cast<const Lane*>(equals); other != nullptr) {
        uint64_t alike = 0;
        for (size_t v = 0; v < per_word; ++v) {
          alike |=
              uint64_t{lane_bits(same(stretch.get(row, word + v), stretch.get(other, word + v)))}
              << (v * lanes<Lane>);
        }
        passed &= alike;
      }
      for (; passed != 0; passed &= passed - 1) {
        positions[count++] =
            static_cast<uint32_t>(stretch.start + word * lanes<Lane> + lowest_bit(passed));
      }
    }
  });
  return count;
}

template <class T>
static size_t filter(const void* input, const void* equals, size_t length, int64_t bar,
                     int32_t flip, uint32_t* positions) {
  using Lane = Signed<Stored<T>>;
  constexpr Lane top = flip_for<T, Order::max, Lane>;
  // An unsigned type's keys, or their complements, are the lanes' moved by half the range.
  // Those of uint64_t have been moved already.
  constexpr int64_t half = sizeof(Lane) < 8 ? top : 0;
  const int64_t middle = flip == 0 ? -half : half;
  int64_t most = static_cast<Lane>(~top_bit<Lane>);
  if constexpr (is_float<T>) most = FloatBits<T>::infinity + 1;
  if (bar > middle + most) return 0;
  const int64_t key = bar < middle + ~most ? ~most : bar - middle;
  return filter_lanes<Ranked<T>>(input, equals, length, static_cast<Lane>(key),
                                 static_cast<Lane>(flip ^ top), positions);
}

/// The best `Most` or fewer keys of each lane so far, in order, and the lines that they came from.
template <class Lane, size_t Most>
struct Podium {
  Vec<Lane> keys[Most];
  Vec<Lane> lines[Most];

  /// Of the first `places`, so many are `taken`.
  POOLPACK_INLINE void insert(Vec<Lane> key, size_t line, size_t taken, size_t places) {
    auto carried_key = key;
    auto carried_line = splat(static_cast<Lane>(line));
    for_each_place(taken, [&](size_t place) {
      const auto held_key = keys[place];
      const auto held_line = lines[place];
      const auto displaced = greater(key, held_key);
      keys[place] = max(held_key, carried_key);
      lines[place] = select(displaced, carried_line, held_line);
      carried_key = min(held_key, carried_key);
      carried_line = select(displaced, held_line, carried_line);
    });
    if (taken == places) return;
    keys[taken] = carried_key;
    lines[taken] = carried_line;
  }

  /// A few places stay in registers.
  template <class Visit>
  POOLPACK_INLINE static void for_each_place(size_t count, Visit visit) {
    if constexpr (Most < detail::top_lines_limit) {
      POOLPACK_UNROLL(place, Most) {
        if (place < count) POOLPACK_INLINED visit(place);
      }
    } else {
      for (size_t place = 0; place < count; ++place) POOLPACK_INLINED visit(place);
    }
  }
};

/// An insertion sort in every lane at once. Below `top_lines_limit`, k is `Most`.
template <class T, size_t Most>
POOLPACK_KERNEL void sort_lanes(const Lines& given, size_t given_k, int64_t flip) {
  using Lane = std::conditional_t<sizeof(Stored<T>) == 8, int64_t, int32_t>;
  const size_t k = Most < detail::top_lines_limit ? Most : given_k;
  expect<Stored<T>, uint32_t>(given);
  POOLPACK_ASSERT(k >= 1 && k <= Most && k <= given.count);
  const Lines job = given;  // A copy, which stores cannot alias.
  const auto flipper = splat(static_cast<Lane>(flip));
  for_each_stretch<Lane, false>(job.length, Tail::overlap, [&](auto stretch) {
    const auto key_of = [&](size_t line) {
      auto key = stretch.get_widened(advance<Stored<T>>(job.input, line * job.input_step), 0);
      if constexpr (is_float<T>) key = float_keys<T, Order::max>(key);
      return bit_xor(key, flipper);
    };
    Podium<Lane, Most> podium;
    podium.for_each_place(k, [&](size_t line) { podium.insert(key_of(line), line, line, k); });
    for (size_t line = k; line < job.count; ++line) {
      const auto key = key_of(line);
      // Early on some lane nearly always enters, and the test would only mispredict.
      const bool is_late = k > 2 && line > 4 * k * lanes<Lane>;
      if (is_late && lane_bits(greater(key, podium.keys[k - 1])) == 0) continue;
      podium.insert(key, line, k, k);
    }
    podium.for_each_place(k, [&](size_t place) {
      auto* output = advance<uint32_t>(job.output, place * job.output_step);
      if constexpr (sizeof(Lane) == 8)
        stretch.put(output, 0, low_words(podium.lines[place]));
      else
        stretch.put(output, 0, as<uint32_t>(podium.lines[place]));
    });
  });
}

template <class T, size_t Most = 1>
static void top_lines(const Lines& job, size_t k, int32_t flip) {
  if constexpr (Most < detail::top_lines_limit) {
    if (k > Most)
      return top_lines<T, (Most < 5 ? Most + 1 : detail::top_lines_limit)>(job, k, flip);
  }
  sort_lanes<Ranked<T>, Most>(job, k, flip ^ flip_for<T, Order::max, Signed<Stored<T>>>);
}

}  // namespace poolpack::POOLPACK_ISA
