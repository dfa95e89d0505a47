#include "operators/memory/scratch.hpp"

#include <cstdlib>

// AddressSanitizer knows the blocks, but must be told of the buffers within them.
#ifdef POOLPACK_POISON_SCRATCH
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) static_cast<void>(0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) static_cast<void>(0)
#endif

namespace poolpack::detail {
namespace {

constexpr size_t line_bytes = tuning::cache_line;
#ifdef POOLPACK_POISON_SCRATCH
constexpr size_t gap_bytes = 4 * line_bytes;
#else
constexpr size_t gap_bytes = 0;
#endif

}  // namespace

Scratch::Scratch() { ASAN_POISON_MEMORY_REGION(stack_, sizeof stack_); }

Scratch::~Scratch() {
  ASAN_UNPOISON_MEMORY_REGION(stack_, sizeof stack_);
  while (latest_ != nullptr) {
    void* earlier = *static_cast<void**>(latest_);
    std::free(latest_);
    latest_ = earlier;
  }
}

void* Scratch::allocate(int64_t count, size_t size) {
  if (count == 0 || failed_) return nullptr;
  failed_ = static_cast<uint64_t>(count) > PTRDIFF_MAX / 2 / size;
  if (failed_) return nullptr;
  const size_t bytes = static_cast<size_t>(count) * size;
  const size_t spaced = (bytes + line_bytes - 1) / line_bytes * line_bytes + gap_bytes;

  Room own{};
  Room* room = spaced <= small_.bytes ? &small_ : &large_;
  if (spaced > room->bytes) {
    const bool shares =
        spaced >= tuning::least_shared_scratch && spaced <= tuning::shared_scratch / 2;
    if (!shares) room = &own;
    room->bytes = shares ? tuning::shared_scratch : spaced;
    room->start = new_block(room->bytes);
    if (failed_) return nullptr;
  }
  room->bytes -= spaced;
  ASAN_UNPOISON_MEMORY_REGION(room->start + room->bytes, bytes);
  return room->start + room->bytes;
}

std::byte* Scratch::new_block(size_t bytes) {
  held_ += bytes;
  void* memory = std::malloc(bytes + line_bytes);
  failed_ = memory == nullptr;
  if (failed_) return nullptr;
  *static_cast<void**>(memory) = latest_;
  latest_ = memory;
  std::byte* start = static_cast<std::byte*>(memory) +
                     (line_bytes - reinterpret_cast<uintptr_t>(memory) % line_bytes);
  ASAN_POISON_MEMORY_REGION(start, bytes);
  return start;
}

}  // namespace poolpack::detail
