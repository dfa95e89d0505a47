#pragma once

#include "kernels/element.hpp"

namespace poolpack::POOLPACK_ISA {

POOLPACK_KERNEL void fill(size_t rows, size_t bytes, void* output, size_t stride,
                          uint32_t pattern) {
  const Vec repeated = splat(pattern);
  const size_t tail = bytes % vector_bytes;
  for (size_t row = 0; row < rows; ++row) {
    auto* at = static_cast<std::byte*>(output) + row * stride;
    for (const std::byte* end = at + (bytes - tail); at != end; at += vector_bytes)
      store<uint32_t>(at, repeated);
    if (tail != 0) store_partial<uint8_t>(at, repeated, tail);
  }
}

}  // namespace poolpack::POOLPACK_ISA
