// From elements to keys and back.
#pragma once

#include "configs/quantile_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::KeyCoding;

template <class Key>
inline constexpr Key lowest_key = top_bit<Key>;
template <class Key>
inline constexpr Key highest_key = static_cast<Key>(~top_bit<Key>);

template <class Key>
inline Vec<Key> held_key(uint64_t bits) {
  return held(splat(static_cast<Key>(bits)));
}

template <class Key>
inline Mask<Key> mask_of(bool all) {
  return equal(held_key<Key>(all ? 0 : 1), splat(Key{0}));
}

/// Between a float's bits and its key, either way. `magnitude` has every bit but the sign.
template <class Key>
inline Vec<Key> flip_negatives(Vec<Key> x, Vec<Key> magnitude) {
  return bit_xor(x, bit_and(sign_fill(x), magnitude));
}

/// Writes `map(get)` for each vector of some lines. `get(bytes)` is the one so many bytes after it.
template <class Key, bool Blocks = true, class Map>
POOLPACK_INLINE void map_keys(const Lines& job, Map map) {
  const size_t length = job.length;
  const Tail tail = job.input == job.output ? Tail::exact : Tail::overlap;
  for_each_line<Key, Key>(job, [&](size_t, const Key* input, Key* output) {
    for_each_stretch<Key, Blocks>(length, tail, [&](auto at) {
      POOLPACK_UNROLL(v, at.vectors) {
        const auto get = [&](size_t bytes) { return at.get(advance<Key>(input, bytes), v); };
        POOLPACK_INLINED at.put(output, v, map(get));
      }
    });
  });
}

template <class Key>
POOLPACK_KERNEL bool encode_integers(const Lines& job, const KeyCoding& coding) {
  const auto flip = held_key<Key>(coding.flip);
  const auto blank = held_key<Key>(coding.blank);
  auto found = mask_of<Key>(false);
  map_keys<Key>(job, [&](auto get) {
    const Vec<Key> x = get(0);
    found = either(found, equal(x, blank));
    return bit_xor(x, flip);
  });
  return coding.ignores && lane_bits(found) != 0;
}

template <class Key, bool IgnoresNumber>
POOLPACK_KERNEL bool encode_floats(const Lines& job, const KeyCoding& coding) {
  const auto magnitude = held(splat(highest_key<Key>));
  const auto infinity = held_key<Key>(coding.infinity);
  const auto nan =
      held(splat(coding.ignores && !IgnoresNumber ? highest_key<Key> : lowest_key<Key>));
  // A zero matches both.
  const uint64_t compared = (coding.blank & highest_key<Key>) == 0 ? highest_key<Key> : UINT64_MAX;
  const auto significant = held_key<Key>(compared);
  const auto ignored = held_key<Key>(coding.blank & compared);
  auto found = mask_of<Key>(false);
  map_keys<Key>(job, [&](auto get) {
    const Vec<Key> x = get(0);
    const auto is_nan = greater(bit_and(x, magnitude), infinity);
    found = either(found, is_nan);
    const auto key = select(is_nan, nan, flip_negatives(x, magnitude));
    if (!IgnoresNumber) return key;
    const auto is_missing = equal(bit_and(x, significant), ignored);
    found = either(found, is_missing);
    return select(is_missing, magnitude, key);
  });
  return lane_bits(found) != 0;
}

template <class Key>
static bool encode_keys(const Lines& job, const KeyCoding& coding) {
  if constexpr (sizeof(Key) > 1) {
    if (coding.infinity != 0) {
      const bool ignores_number = coding.ignores && coding.blank != coding.quiet_nan;
      return (ignores_number ? encode_floats<Key, true> : encode_floats<Key, false>)(job, coding);
    }
  }
  return encode_integers<Key>(job, coding);
}

template <class Key>
POOLPACK_KERNEL bool are_ordinary(const Lines& job, const KeyCoding& coding) {
  const auto blank = held_key<Key>(coding.blank);
  const auto magnitude = held(splat(highest_key<Key>));
  auto found = mask_of<Key>(false);
  auto least = magnitude;
  auto largest = splat(Key{0});
  const size_t length = job.length;
  const auto look_for = [&](auto note) {
    for_each_input<Key>(job, [&](const Key* input) {
      for_each_stretch<Key>(length, Tail::overlap, [&](auto at) {
        POOLPACK_UNROLL(v, at.vectors) POOLPACK_INLINED note(at.get(input, v));
      });
    });
  };
  if (coding.ignores && (coding.infinity == 0 || coding.blank != coding.quiet_nan))
    look_for([&](Vec<Key> x) { found = either(found, equal(x, blank)); });
  if (sizeof(Key) > 1 && coding.infinity != 0) {
    look_for([&](Vec<Key> x) {
      least = min(least, x);
      largest = max(largest, bit_and(x, magnitude));
    });
    found = either(found, either(equal(least, splat(lowest_key<Key>)),
                                 greater(largest, splat(static_cast<Key>(coding.infinity)))));
  }
  return lane_bits(found) == 0;
}

/// The bits of floats, from keys that may be missing or a NaN's.
template <class Key>
struct FloatDecoder {
  explicit FloatDecoder(const KeyCoding& coding)
      : nan(held_key<Key>(coding.quiet_nan)), blank(held_key<Key>(coding.blank)) {}

  [[nodiscard]] Vec<Key> number(Vec<Key> key) const { return flip_negatives(key, highest); }
  [[nodiscard]] Vec<Key> any(Vec<Key> key) const {
    return select(equal(key, highest), blank, select(equal(key, lowest), nan, number(key)));
  }

  Vec<Key> nan;
  Vec<Key> blank;
  Vec<Key> lowest = held(splat(lowest_key<Key>));
  Vec<Key> highest = held(splat(highest_key<Key>));
};

template <class Key>
POOLPACK_KERNEL void decode_keys(const Lines& job, const KeyCoding& coding, bool has_gaps) {
  if constexpr (sizeof(Key) > 1) {
    if (coding.infinity != 0) {
      const FloatDecoder<Key> decoder(coding);
      if (has_gaps) return map_keys<Key, false>(job, [&](auto get) { return decoder.any(get(0)); });
      return map_keys<Key>(job, [&](auto get) { return decoder.number(get(0)); });
    }
  }
  const auto flip = held_key<Key>(coding.flip);
  map_keys<Key>(job, [&](auto get) { return bit_xor(get(0), flip); });
}

/// Halves lanes that count as unsigned.
template <class Key>
inline Vec<Key> halved(Vec<Key> v) {
  if constexpr (sizeof(Key) > 1)
    return as<Key>(shift_right<1>(as<Unsigned<Key>>(v)));
  else if constexpr (lanes<Key> == 1)
    return splat(static_cast<Key>(static_cast<uint8_t>(first(v)) >> 1));
  else
    return bit_and(as<Key>(shift_right<1>(as<uint16_t>(v))), splat(highest_key<Key>));
}

template <class Key>
POOLPACK_KERNEL void integer_midpoints(const Lines& job, size_t upper, const KeyCoding& coding) {
  // The key of 0 is the flip.
  const auto flip = held_key<Key>(coding.flip);
  const auto missing = held_key<Key>(coding.missing);
  const auto none = held_key<Key>(0);
  const auto one = held_key<Key>(1);
  const auto ignores = mask_of<Key>(coding.ignores);
  map_keys<Key, false>(job, [&](auto get) {
    const Vec<Key> a = get(0);
    const Vec<Key> b = get(upper);
    const auto distance = sub(b, a);
    const auto floor = add(a, halved(distance));
    const auto up = select(greater(flip, floor), none, bit_and(distance, one));
    const auto rounded = add(floor, up);
    const auto moves = both(equal(rounded, missing), both(greater(b, a), ignores));
    return bit_xor(select(moves, add(floor, sub(one, up)), rounded), flip);
  });
}

template <Real T>
POOLPACK_KERNEL void float_midpoints(const Lines& job, size_t upper, const KeyCoding& coding) {
  using Key = Signed<T>;
  const FloatDecoder<Key> decoder(coding);
  const auto half = held(splat(T{0.5}));
  const auto infinity = held_key<Key>(coding.infinity);
  map_keys<Key, false>(job, [&](auto get) {
    const Vec<Key> lower = get(0);
    const Vec<Key> higher = get(upper);
    const auto a = as<T>(decoder.number(lower));
    const auto b = as<T>(decoder.number(higher));
    auto middle = add(mul(a, half), mul(b, half));
    if constexpr (is<T, float>) {
      // To round once, as doubles would, tiny floats must be added before they are halved.
      const auto sum = add(a, b);
      middle =
          select(greater(infinity, bit_and(as<Key>(sum), decoder.highest)), mul(sum, half), middle);
    }
    const auto number = select(equal(middle, middle), as<Key>(middle), decoder.nan);
    return select(either(equal(lower, higher), as<Key>(equal(a, b))), decoder.any(lower), number);
  });
}

template <class T = double>
POOLPACK_KERNEL void blend_quantiles(const detail::BlendJob& given) {
  const detail::BlendJob job = given;
  const auto one = held(splat(T{1}));
  const auto avoided = splat(T{job.avoided});
  for (size_t at = 0; at < job.length; at += lanes<T>) {
    const auto a = load<T>(job.lower + at);
    const auto b = load<T>(job.upper + at);
    const auto t = load<T>(job.fractions + at);
    const auto exact = add(mul(a, sub(one, t)), mul(b, t));
    const auto moved = select(greater(avoided, exact), sub(avoided, one), add(avoided, one));
    const auto moves =
        both(greater(exact, splat(T{job.below})), greater(splat(T{job.above}), exact));
    store(job.lower + at, select(both(equal(a, b), equal(t, t)), a, select(moves, moved, exact)));
  }
}

template <class Key>
POOLPACK_KERNEL void mark_missing(const Lines& job, size_t flags, const KeyCoding& coding) {
  const auto missing = held_key<Key>(coding.missing);
  const auto highest = held(splat(highest_key<Key>));
  const auto none = held_key<Key>(0);
  const auto one = held_key<Key>(1);
  const auto ignores = mask_of<Key>(coding.ignores);
  const size_t length = job.length;
  for_each_line<Key, Key>(job, [&](size_t, const Key*, Key* keys) {
    for (size_t at = 0; at < length; at += lanes<Key>) {
      const auto key = load(keys + at);
      const auto is_missing = both(equal(key, missing), ignores);
      store(keys + at, select(is_missing, highest, key));
      store(advance<Key>(keys + at, flags), select(is_missing, none, one));
    }
  });
}

}  // namespace poolpack::POOLPACK_ISA
