#pragma once

#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

POOLPACK_KERNEL void fill_lines(const Lines& given, uint64_t pattern) {
  expect<void, uint8_t>(given);
  constexpr size_t width = sizeof(U64);
  const Lines job = given;  // A copy, which stores cannot alias.
  const U64 repeated = splat(pattern);
  const size_t tail = job.length % width;
  for (size_t line = 0; line < job.count; ++line) {
    auto* at = advance<uint8_t>(job.output, line * job.output_step);
    for (const uint8_t* end = at + (job.length - tail); at != end; at += width)
      store(advance<uint64_t>(at, 0), repeated);
#ifdef POOLPACK_SIMD_SCALAR
    write_words<uint8_t>(at, {pattern, 0}, tail);
#else
    if (tail != 0) store_partial(at, as<uint8_t>(repeated), tail);
#endif
  }
}

/// One shuffle takes as many pixels as fit in 16 bytes to their places.
[[maybe_unused]] POOLPACK_KERNEL size_t spread_pixels([[maybe_unused]] const Lines& job) {
#ifdef POOLPACK_HAS_BYTE_SHUFFLE
  const size_t size = job.length;
  const size_t step = job.output_step;
  if (job.input_step != size || step < size || step > 8 || job.count * size < 32) return 0;
  const size_t pixels = 16 / step;
  // Each move looks ahead to the next, and that must end within the input.
  const size_t moves = (job.count * size - 16) / (pixels * size);
  uint8_t order[16] = {};
  uint8_t taken[16] = {};
  for (size_t i = 0; i < pixels * size; ++i) {
    order[i / size * step + i % size] = static_cast<uint8_t>(i);
    taken[i / size * step + i % size] = 1;
  }
  const auto load_16 = []<class Byte>(const Byte* from) {
    if constexpr (lanes<Byte> == 16)
      return load(from);
    else
      return load_low<16>(from);
  };
  const auto store_16 = []<class Byte>(Byte* to, Vec<Byte> v) {
    if constexpr (lanes<Byte> == 16)
      store(to, v);
    else
      store_low<16>(to, v);
  };
  const auto is_pixel = greater(as<int8_t>(load_16(taken)), splat(int8_t{0}));

  const auto* input = static_cast<const uint8_t*>(job.input);
  auto* output = static_cast<uint8_t*>(job.output);
  U8 ground = load_16(output);
  for (size_t move = 0; move < moves; ++move) {
    uint8_t placed[16];
    shuffle_16_bytes(placed, input, order);
    const U8 merged = select(is_pixel, load_16(placed), ground);
    // A load that overlapped the store before it would have to wait for that.
    ground = load_16(output + pixels * step);
    store_16(output, merged);
    input += pixels * size;
    output += pixels * step;
  }
  return moves * pixels;
#else
  return 0;
#endif
}

}  // namespace poolpack::POOLPACK_ISA
