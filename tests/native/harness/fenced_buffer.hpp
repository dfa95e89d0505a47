#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace poolpack::test {

/// Where a buffer lies between its two unmapped pages.
struct Placement {
  bool at_end = true;
  /// The elements between the buffer and the nearer page. They set its alignment.
  size_t gap = 0;
};

/// Memory that shows stray accesses. A byte past its end of the mapping faults, and a write
/// anywhere near it changes a pattern. WebAssembly has no unmapped pages, so only the pattern.
class FencedBuffer {
 public:
  static constexpr uint8_t pattern = 0xA5;

  /// Filled with the pattern.
  FencedBuffer(size_t count, size_t element_size, Placement placement);
  FencedBuffer(const FencedBuffer&) = delete;
  FencedBuffer& operator=(const FencedBuffer&) = delete;
  ~FencedBuffer();

  [[nodiscard]] uint8_t* data() const { return data_; }
  [[nodiscard]] size_t size() const { return bytes_; }
  [[nodiscard]] bool surroundings_intact() const;

  static bool is_pattern(const uint8_t* bytes, size_t count);

 private:
  class Mapping;
  /// Mapping pages costs more than most cases do, so they are reused. For one thread only.
  static std::vector<std::unique_ptr<Mapping>>& spare_mappings();

  std::unique_ptr<Mapping> mapping_;
  uint8_t* data_;
  size_t bytes_;
  size_t before_;
  size_t after_;
};

}  // namespace poolpack::test
