#include "operators/scratch.hpp"

#include <cstdlib>

namespace poolpack::detail {

constexpr size_t line = 64;

Scratch::~Scratch() {
  while (latest_ != nullptr) {
    void* earlier = *static_cast<void**>(latest_);
    std::free(latest_);
    latest_ = earlier;
  }
}

void* Scratch::allocate(int64_t count, size_t size) {
  constexpr size_t large = 16 << 10;
  constexpr size_t shared = 2 << 20;
  if (count == 0 || failed_) return nullptr;
  failed_ = static_cast<uint64_t>(count) > (PTRDIFF_MAX - 2 * line) / size;
  if (failed_) return nullptr;
  const size_t bytes = static_cast<size_t>(count) * size;
  if (bytes < large || bytes > shared) return new_block(bytes);

  // Large buffers share a block. Given several, glibc would hand their pages back to the system
  // after each call, and faulting them in again can take longer than the call.
  const size_t lines = (bytes + line - 1) / line * line;
  if (lines > room_) {
    spare_ = new_block(shared);
    room_ = shared;
  }
  room_ -= lines;
  return failed_ ? nullptr : spare_ + room_;
}

std::byte* Scratch::new_block(size_t bytes) {
  void* memory = std::malloc(bytes + line);
  failed_ = memory == nullptr;
  if (failed_) return nullptr;
  *static_cast<void**>(memory) = latest_;
  latest_ = memory;
  return static_cast<std::byte*>(memory) + (line - reinterpret_cast<uintptr_t>(memory) % line);
}

}  // namespace poolpack::detail
