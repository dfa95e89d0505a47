#pragma once

#include <cstddef>
#include <cstdint>

#include "operators/base/tuning.hpp"
#include "operators/memory/box.hpp"

namespace poolpack::detail {

/// A task's working memory. A task takes all that it needs, asks `failed()` once, and only then
/// starts; so its use of memory depends on shapes and never on data.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Uninitialised, and aligned to a cache line. Null for a count of 0, and on failure.
  template <class T>
  T* take(int64_t count) {
    return static_cast<T*>(allocate(count, sizeof(T)));
  }

  /// The same for blocks: room for `count` elements of `item` bytes, and `slack` bytes more.
  Buffer buffer(int64_t count, size_t item = 1, size_t slack = 0) {
    const int64_t bytes =
        count == 0 ? 0 : count * static_cast<int64_t>(item) + static_cast<int64_t>(slack);
    return {take<std::byte>(bytes), bytes};
  }

  [[nodiscard]] bool failed() const { return failed_ || doomed_; }
  /// Makes it report a failure, however much it goes on to take.
  void doom() { doomed_ = true; }
  /// The bytes that it has asked of the heap.
  [[nodiscard]] size_t held() const { return held_; }

 private:
  /// The unused front of a block that buffers share.
  struct Room {
    std::byte* start;
    size_t bytes;
  };

  void* allocate(int64_t count, size_t size);
  std::byte* new_block(size_t bytes);

  alignas(tuning::cache_line) std::byte stack_[tuning::stack_scratch];
  Room small_{stack_, sizeof stack_};
  Room large_{};
  /// Each block starts with a pointer to the one before.
  void* latest_ = nullptr;
  size_t held_ = 0;
  bool failed_ = false;
  bool doomed_ = false;
};

}  // namespace poolpack::detail
