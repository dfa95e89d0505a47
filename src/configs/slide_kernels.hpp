// The kernels for windows that slide, and for the division that makes their sums averages. The
// rules of kernel_table.hpp hold for them too.
#pragma once

#include <cstddef>
#include <cstdint>

#include "configs/conveyor_kernels.hpp"

namespace poolpack::detail {

struct Rows;

/// Folds down the columns: line i of the output is made of `size` rows, from `rows[i * stride]` on.
struct Descent {
  const void* const* rows;
  size_t size;
  size_t stride;
  void* output;
  size_t output_step;
  size_t length;
  size_t lines;
  /// So many lines at a time may share the rows that they have in common. Above 1, the stride is 1.
  size_t together;
  /// Null, or the line that was made of the rows from `rows[-1]` on. It may be an output line.
  const void* previous = nullptr;
};

/// Elements become states on the way down. They are sums, or the elements themselves.
struct SlideKernels {
  /// The bytes of a state.
  size_t item;
  /// False if its results may be wrong, or one of them is -0.
  bool (*down)(const Descent&);
  /// Whether `down` can return false. It then needs the rows of its first line, but for the last
  /// one, to have no NaN and no -0.
  bool watches;
  /// Whether the `unrolled_windows` have loops of their own. If it `runs`, those that stride do.
  bool unrolled;
  /// Whether, at a stride of 1, it makes each line from the one before.
  bool runs;
  ConveyorKernels conveyors;
  /// For floats: cuts a line into blocks of `size`, so that the window of that size at i is made of
  /// `suffixes[i]` and `prefixes[i + size - 1]`. It may read and write up to `slide_slack` entries
  /// before the start and past the end.
  void (*scan_blocks)(const void* states, void* suffixes, void* prefixes, size_t length,
                      size_t size);
  /// For integer sums: writes `period` zeros, and then the running sum of each of `period`
  /// channels. It may read and write up to `slide_slack` entries past the end.
  void (*prefix_sums)(const void* states, int32_t* sums, size_t length, size_t period) = nullptr;
  /// The second of two rows of those, less the first.
  void (*subtract)(const Rows&) = nullptr;
};

inline constexpr size_t slide_slack = 64;

/// A sum of so many bytes fits in an `int16_t`.
inline constexpr size_t short_sum_taps = 128;

struct Divisors {
  /// The one divisor or, if there are tables, the largest in them.
  int32_t most;
  /// Null, or a count in the type of the sums for each element of a line, and what `invert` made of
  /// it. Both are read up to `slide_slack` entries past the end.
  const void* counts = nullptr;
  const float* reciprocals = nullptr;
  /// The entries from one line's to the next one's.
  size_t step = 0;
};

/// Adds up rows of sums, divides, and rounds to the element type. Of two rows of `int32_t` it takes
/// the second less the first. False if a float32 sum may have been NaN or infinite.
using DivideKernel = bool (*)(const Rows&, const Divisors&);

/// The largest divisor, and the most taps, for which averages of 32-bit integers are exact.
inline constexpr int32_t most_double_divisor = 1 << 18;

}  // namespace poolpack::detail
