// De-interleaving: packs every n-th pixel of a row, so that strided windows become plain rows.
#pragma once

#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// Every second or fourth pixel of as many vectors, which `get(v)` gives.
template <class Pixel, size_t Factor, class Get>
POOLPACK_INLINE Vec<Pixel> every_nth(Get get) {
  if constexpr (Factor == 2) {
    return evens(get(0), get(1));
  } else if constexpr (sizeof(Pixel) == 1) {
    // A compiler would merge three `evens` into shuffles that few processors have.
    const auto low = [&](size_t v) { return bit_and(as<int32_t>(get(v)), splat(int32_t{0xFF})); };
    return narrow<uint8_t>(narrow<int16_t>(low(0), low(1)), narrow<int16_t>(low(2), low(3)));
  } else {
    return evens(evens(get(0), get(1)), evens(get(2), get(3)));
  }
}

template <class Pixel, size_t Factor>
POOLPACK_KERNEL void gather_every_nth(const Lines& job) {
  constexpr size_t width = lanes<Pixel>;
  const size_t length = job.length;
  // Pixels may be less aligned than a Pixel, which loads and stores allow.
  for_each_line<std::byte, std::byte>(job, [&](size_t, const std::byte* from, std::byte* to) {
    const auto* input = advance<Pixel>(from, 0);
    auto* output = advance<Pixel>(to, 0);
    size_t left = length;
    for (; left > width; left -= width) {
      store(output, every_nth<Pixel, Factor>([&](size_t v) { return load(input + v * width); }));
      input += Factor * width;
      output += width;
    }
    // The row ends with a pixel that we want, not with those to skip after it.
    const size_t span = Factor * (left - 1) + 1;
    const auto last = every_nth<Pixel, Factor>([&](size_t v) {
      const size_t at = v * width;
      if (span >= at + width) return load(input + at);
      return span > at ? load_partial(input + at, span - at) : splat(Pixel{0});
    });
    if (left == width)
      store(output, last);
    else
      store_partial(output, last, left);
  });
}

/// Moves `pixels` pixels at a time with `move`, which reads `reach` bytes. Pixels too near the end
/// of the row for that go byte by byte.
template <class Move>
POOLPACK_INLINE void gather_by(const Lines& job, size_t size, size_t stride, size_t pixels,
                               size_t reach, Move move) {
  const size_t length = job.length;
  const size_t span = (length - 1) * stride + size;
  size_t moves = 0;
  if (span >= reach) moves = stride == 0 ? length : (span - reach) / (pixels * stride) + 1;
  for_each_line<std::byte, std::byte>(job, [&](size_t, const std::byte* input, std::byte* output) {
    for (size_t i = 0; i < moves; ++i)
      move(output + i * pixels * size, input + i * pixels * stride);
    for (size_t pixel = moves * pixels; pixel < length; ++pixel) {
      for (size_t byte = 0; byte < size; ++byte)
        output[pixel * size + byte] = input[pixel * stride + byte];
    }
  });
}

template <size_t Reach>
POOLPACK_KERNEL void gather_one_by_one(const Lines& job, size_t size, size_t stride) {
  gather_by(job, size, stride, 1, Reach,
            [](void* to, const void* from) { std::memcpy(to, from, Reach); });
}

POOLPACK_KERNEL void gather_pixels(const Lines& job, size_t size, size_t stride) {
  POOLPACK_ASSERT(size >= 1);
  if constexpr (lanes<float> > 1) {
    if (stride == 2 * size) {
      if (size == 1) return gather_every_nth<uint8_t, 2>(job);
      if (size == 2) return gather_every_nth<uint16_t, 2>(job);
      if (size == 4) return gather_every_nth<uint32_t, 2>(job);
      if (size == 8) return gather_every_nth<uint64_t, 2>(job);
    }
    if (stride == 4 * size) {
      if (size == 1) return gather_every_nth<uint8_t, 4>(job);
      if (size == 2) return gather_every_nth<uint16_t, 4>(job);
      if (size == 4) return gather_every_nth<uint32_t, 4>(job);
    }
  }
#ifdef POOLPACK_HAS_BYTE_SHUFFLE
  if (size <= stride && stride + size <= 16) {
    const size_t pixels = (16 - size) / stride + 1;
    uint8_t order[16] = {};
    for (size_t i = 0; i < pixels * size; ++i)
      order[i] = static_cast<uint8_t>(i / size * stride + i % size);
    return gather_by(job, size, stride, pixels, 16,
                     [&](void* to, const void* from) { shuffle_16_bytes(to, from, order); });
  }
#endif
  if (size <= 4) return gather_one_by_one<4>(job, size, stride);
  if (size <= 16) return gather_one_by_one<16>(job, size, stride);
  gather_by(job, size, stride, 1, size, [size](std::byte* to, const std::byte* from) {
    for (size_t at = 0; at + 16 < size; at += 16) std::memcpy(to + at, from + at, 16);
    std::memcpy(to + size - 16, from + size - 16, 16);
  });
}

}  // namespace poolpack::POOLPACK_ISA
