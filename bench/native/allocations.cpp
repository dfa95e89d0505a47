// Stands in front of glibc's allocator, which `new` goes through too.
#include "allocations.hpp"

#include <algorithm>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>

namespace {

int64_t held = 0;
int64_t peak = 0;

int64_t bytes_of(void* block) { return static_cast<int64_t>(malloc_usable_size(block)); }

void* counted(void* block) {
  held += bytes_of(block);
  peak = std::max(peak, held);
  return block;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);
void __libc_free(void*);

void* malloc(size_t size) noexcept { return counted(__libc_malloc(size)); }
void* calloc(size_t count, size_t size) noexcept { return counted(__libc_calloc(count, size)); }
void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return counted(__libc_memalign(alignment, size));
}
void* realloc(void* block, size_t size) noexcept {
  held -= bytes_of(block);
  return counted(__libc_realloc(block, size));
}
void free(void* block) noexcept {
  held -= bytes_of(block);
  __libc_free(block);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
#endif

int64_t poolpack::bench::peak_allocation(const std::function<void()>& work) {
#ifdef __GLIBC__
  held = peak = 0;
  work();
  return peak;
#else
  work();
  return -1;
#endif
}
