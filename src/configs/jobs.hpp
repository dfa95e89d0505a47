// What the kernels of every family are given. Kernels validate nothing, allocate nothing and touch
// no byte outside what their job describes. Steps are in bytes, lengths in elements, and every
// count is at least 1. A single element is a bit pattern in the low end of a `uint64_t`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace poolpack::detail {

enum class Order : uint8_t { max, min };

/// What a float maximum or minimum must take care of, which the hardware's may get wrong.
enum class Care : uint8_t { none, zeros, nans };

/// `count` lines of `length` elements.
struct Lines {
  const void* input;
  size_t input_step;
  void* output;
  size_t output_step;
  size_t length;
  size_t count;
};

/// The central kernel's job: in each of `lines` lines, fold `taps` rows element by element.
/// Tap t of line i starts at `rows[t] + offset + i * step`.
struct Rows {
  const void* const* rows;
  size_t taps;
  size_t offset;
  size_t step;
  void* output;
  size_t output_step;
  size_t length;
  size_t lines;
  /// The output holds a running result, which comes before the first tap.
  bool accumulate;
  /// From one line's `rows` to the next one's, where each has a list of its own. Only for `rows` of
  /// extremes and of winners.
  size_t list_step = 0;
  /// For extremes: the care that the data is known to need, so that no attempt is made with less.
  Care care = Care::none;
};

/// More rows than these at once would outrun the prefetchers and the cache's associativity.
inline constexpr size_t first_pass_taps = 9;
inline constexpr size_t later_pass_taps = 8;

}  // namespace poolpack::detail
