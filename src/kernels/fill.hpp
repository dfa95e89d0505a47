#pragma once

#include "kernels/lanes.hpp"

namespace poolpack::POOLPACK_ISA {

POOLPACK_KERNEL void fill(size_t rows, size_t bytes, void* output, size_t stride,
                          uint32_t pattern) {
  const U32 repeated = splat(pattern);
  const size_t tail = bytes % vector_bytes;
  for (size_t row = 0; row < rows; ++row) {
    auto* at = static_cast<uint8_t*>(output) + row * stride;
    for (const uint8_t* end = at + (bytes - tail); at != end; at += vector_bytes)
      store(advance<uint32_t>(at, 0), repeated);
#ifdef POOLPACK_SIMD_SCALAR
    std::memcpy(at, &pattern, tail);
#else
    if (tail != 0) store_partial(at, as<uint8_t>(repeated), tail);
#endif
  }
}

}  // namespace poolpack::POOLPACK_ISA
