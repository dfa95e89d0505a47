#include "operators/scratch.hpp"

#include <cstdlib>

namespace poolpack::detail {

Scratch::~Scratch() {
  while (latest_ != nullptr) {
    void* earlier = *static_cast<void**>(latest_);
    std::free(latest_);
    latest_ = earlier;
  }
}

void* Scratch::allocate(int64_t count, size_t size) {
  constexpr size_t line = 64;
  if (count == 0 || failed_) return nullptr;
  const bool addressable = static_cast<uint64_t>(count) <= (PTRDIFF_MAX - line) / size;
  void* memory = addressable ? std::malloc(static_cast<size_t>(count) * size + line) : nullptr;
  if (memory == nullptr) {
    failed_ = true;
    return nullptr;
  }
  *static_cast<void**>(memory) = latest_;
  latest_ = memory;
  return static_cast<std::byte*>(memory) + (line - reinterpret_cast<uintptr_t>(memory) % line);
}

}  // namespace poolpack::detail
