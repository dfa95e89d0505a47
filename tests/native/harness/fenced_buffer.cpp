#include "harness/fenced_buffer.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#if defined(_WIN32)
#include <windows.h>
#elif !defined(__EMSCRIPTEN__)
#include <sys/mman.h>
#endif

namespace poolpack::test {
namespace {

/// A multiple of every platform's page size.
constexpr size_t fence_bytes = 65536;
/// Four of the widest vectors.
constexpr size_t watched_bytes = 256;

#if defined(_WIN32)
void* reserve(size_t bytes) { return VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS); }
bool commit(void* at, size_t bytes) { return VirtualAlloc(at, bytes, MEM_COMMIT, PAGE_READWRITE); }
void release(void* at, size_t /*bytes*/) { VirtualFree(at, 0, MEM_RELEASE); }
#elif defined(__EMSCRIPTEN__)
void* reserve(size_t bytes) { return std::aligned_alloc(64, bytes); }
bool commit(void* /*at*/, size_t /*bytes*/) { return true; }
void release(void* at, size_t /*bytes*/) { std::free(at); }
#else
void* reserve(size_t bytes) {
  void* at = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return at == MAP_FAILED ? nullptr : at;
}
bool commit(void* at, size_t bytes) { return mprotect(at, bytes, PROT_READ | PROT_WRITE) == 0; }
void release(void* at, size_t bytes) { munmap(at, bytes); }
#endif

#if defined(__EMSCRIPTEN__)
constexpr size_t readable_fence_bytes = fence_bytes;
#else
constexpr size_t readable_fence_bytes = 0;
#endif

}  // namespace

class FencedBuffer::Mapping {
 public:
  explicit Mapping(size_t bytes)
      : bytes_(bytes), base_(static_cast<uint8_t*>(reserve(bytes + 2 * fence_bytes))) {
    if (base_ == nullptr || !commit(begin(), bytes)) {
      std::fputs("The tests ran out of memory.\n", stderr);
      std::abort();
    }
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { release(base_, bytes_ + 2 * fence_bytes); }

  [[nodiscard]] uint8_t* begin() const { return base_ + fence_bytes; }
  [[nodiscard]] size_t size() const { return bytes_; }

 private:
  size_t bytes_;
  uint8_t* base_;
};

std::vector<std::unique_ptr<FencedBuffer::Mapping>>& FencedBuffer::spare_mappings() {
  static std::vector<std::unique_ptr<Mapping>> spare;
  return spare;
}

FencedBuffer::FencedBuffer(size_t count, size_t element_size, Placement placement)
    : bytes_(count * element_size) {
  const size_t gap = placement.gap * element_size;
  const size_t room = std::bit_ceil(std::max(bytes_ + gap + watched_bytes, fence_bytes));
  auto& spare = spare_mappings();
  const auto found = std::ranges::find(spare, room, &Mapping::size);
  if (found == spare.end()) {
    mapping_ = std::make_unique<Mapping>(room);
  } else {
    mapping_ = std::move(*found);
    spare.erase(found);
  }

  const size_t offset = placement.at_end ? room - gap - bytes_ : gap;
  data_ = mapping_->begin() + offset;
  before_ = std::min(readable_fence_bytes + offset, watched_bytes);
  after_ = std::min(readable_fence_bytes + room - offset - bytes_, watched_bytes);
  std::memset(data_ - before_, pattern, before_ + bytes_ + after_);
}

FencedBuffer::~FencedBuffer() { spare_mappings().push_back(std::move(mapping_)); }

bool FencedBuffer::is_pattern(const uint8_t* bytes, size_t count) {
  return count == 0 || (bytes[0] == pattern && std::memcmp(bytes, bytes + 1, count - 1) == 0);
}

bool FencedBuffer::surroundings_intact() const {
  return is_pattern(data_ - before_, before_) && is_pattern(data_ + bytes_, after_);
}

}  // namespace poolpack::test
