#pragma once

#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

/// A task's working memory. A task takes all that it needs, asks `failed()` once, and only then
/// starts; so its use of memory depends on shapes and never on data.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Uninitialised, and aligned to a cache line. Null for a count of 0, and on failure.
  template <class T = std::byte>
  T* take(int64_t count) {
    return static_cast<T*>(allocate(count, sizeof(T)));
  }

  [[nodiscard]] bool failed() const { return failed_; }

 private:
  void* allocate(int64_t count, size_t size);
  std::byte* new_block(size_t bytes);

  /// Each block starts with a pointer to the one before.
  void* latest_ = nullptr;
  /// The unused front of a block that buffers share.
  std::byte* spare_ = nullptr;
  size_t room_ = 0;
  bool failed_ = false;
};

}  // namespace poolpack::detail
