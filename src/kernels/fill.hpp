#pragma once

#include "kernels/stretch.hpp"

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

static void fill(size_t rows, size_t bytes, void* output, size_t stride, uint32_t pattern) {
  fill_lines({nullptr, 0, output, stride, bytes, rows}, uint64_t{pattern} << 32 | pattern);
}

}  // namespace poolpack::POOLPACK_ISA
