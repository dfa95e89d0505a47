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

  uint64_t bits();
  /// Includes both ends.
  int64_t between(int64_t low, int64_t high);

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
