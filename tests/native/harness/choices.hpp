#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace poolpack::test {

/// A source of decisions that is the same on every platform. It reads a fuzzer's bytes while they
/// last, and a seeded generator after that.
///
/// Compilers evaluate function arguments and operands in different orders, so an expression may
/// make only one decision, unless braces or `?:` order them.
class Choices {
 public:
  explicit Choices(uint64_t seed, std::span<const uint8_t> bytes = {})
      : state_(seed), bytes_(bytes) {}

  /// SplitMix64.
  uint64_t bits() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  /// Includes both ends.
  int64_t between(int64_t low, int64_t high) {
    const auto range = static_cast<uint64_t>(high - low);
    uint64_t drawn = 0;
    for (uint64_t left = range; left > 0; left >>= 8) {
      if (bytes_.empty()) {
        drawn = bits();
        break;
      }
      drawn = drawn << 8 | bytes_.front();
      bytes_ = bytes_.subspan(1);
    }
    return low + static_cast<int64_t>(drawn % (range + 1));
  }

  size_t below(size_t count) {
    return static_cast<size_t>(between(0, static_cast<int64_t>(count) - 1));
  }

  bool one_in(int64_t count) { return between(1, count) == count; }

  template <class T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

 private:
  uint64_t state_;
  std::span<const uint8_t> bytes_;
};

}  // namespace poolpack::test
