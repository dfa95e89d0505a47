// Masks: from entries of any width to flags, and from flags to data with its gaps filled.
#pragma once

#include "configs/element_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// For each of lanes<uint8_t> entries of `Item` bytes, all its bytes ORed together.
template <size_t Item>
POOLPACK_INLINE U8 merge_bytes(const uint8_t* entries) {
  if constexpr (Item == 1) {
    return load(entries);
  } else {
    const U8 a = merge_bytes<Item / 2>(entries);
    const U8 b = merge_bytes<Item / 2>(entries + Item / 2 * lanes<uint8_t>);
    return bit_or(evens(a, b), odds(a, b));
  }
}

template <class T>
POOLPACK_KERNEL void flag_entries(const Lines& job) {
  constexpr size_t width = lanes<uint8_t>;
  const size_t length = job.length;
  for_each_line<uint8_t, uint8_t>(job, [&](size_t, const uint8_t* entries, uint8_t* flags) {
    size_t at = 0;
    for (; at + width <= length; at += width)
      store(flags + at, min(merge_bytes<sizeof(T)>(entries + at * sizeof(T)), splat<uint8_t>(1)));
    for (; at < length; ++at) flags[at] = read<T>(entries + at * sizeof(T)) != 0 ? 1 : 0;
  });
}

template <class T>
POOLPACK_KERNEL void blank_pixels(const Lines& given, const uint8_t* flags, uint64_t bits) {
  const Lines job = given;
  const Vec<T> blank = splat(static_cast<T>(bits));
  const auto kept = [&](Vec<T> x, Vec<T> ones) {
    return bit_xor(bit_and(bit_xor(x, blank), ones), blank);
  };
  const auto ones_for = [&](size_t pixel) { return splat(static_cast<T>(T{0} - flags[pixel])); };
  const auto* input = static_cast<const T*>(job.input);
  auto* output = static_cast<T*>(job.output);
  const bool packed = job.input_step == job.length * sizeof(T);

  size_t pixel = 0;
  if (packed && job.length == 1) {
    if constexpr (sizeof(T) <= 4) {
      constexpr size_t vectors = parts<int8_t, Signed<T>>;
      for (; pixel + lanes<int8_t> <= job.count; pixel += lanes<int8_t>) {
        Vec<Signed<T>> ones[vectors];
        widen_all(sub(splat(int8_t{0}), as<int8_t>(load(flags + pixel))), ones);
        const Stretch<T, vectors> stretch{pixel};
        POOLPACK_UNROLL(v, vectors)
          stretch.put(output, v, kept(stretch.get(input, v), as<T>(ones[v])));
      }
    }
    // No set widens bytes to 64 bits in one step, and two lanes would not repay several.
    for (; pixel < job.count; ++pixel) {
      const uint64_t ones = uint64_t{0} - flags[pixel];
      write(output + pixel, static_cast<T>(((read<T>(input + pixel) ^ bits) & ones) ^ bits));
    }
    return;
  }
  // Each vector spills over the next pixels, which are written after it.
  if (packed && job.length < lanes<T>) {
    const size_t total = job.count * job.length;
    for (size_t at = 0; at + lanes<T> <= total; at += job.length)
      store(output + at, kept(load(input + at), ones_for(pixel++)));
  }
  for (; pixel < job.count; ++pixel) {
    const Vec<T> ones = ones_for(pixel);
    const T* from = advance<T>(input, pixel * job.input_step);
    for_each_stretch<T, false>(job.length, Tail::overlap, [&](auto stretch) {
      stretch.put(output + pixel * job.length, 0, kept(stretch.get(from, 0), ones));
    });
  }
}

template <class T>
inline constexpr detail::MaskKernels mask_kernels{flag_entries<T>, blank_pixels<T>};

}  // namespace poolpack::POOLPACK_ISA
