// The kernels that fold windows. Terms enter a fold as states: the elements themselves for a
// maximum or minimum, and sums in lanes that may be wider. The identity of a float sum is -0, so a
// tap in the padding leaves the same bits whether it is skipped or added.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

/// The rows of one window: from `begin`, a dilation apart, up to `end`, which is in step with them.
struct Span {
  uint32_t begin;
  uint32_t end;
  /// For `Sharing::blocks`: a row from `begin` to `end`. Windows with one pivot are a block.
  uint32_t pivot;
};

/// How the windows along an axis share the rows that they have in common.
enum class Sharing : uint8_t {
  /// Each folds its own rows, from the first to the last.
  none,
  /// Each joins a suffix of the rows before its pivot to a prefix of those from there on (van Herk,
  /// Gil and Werman). Both are folded away from the pivot.
  blocks,
  /// Each is the one before, plus the rows that enter, less those that leave. Only for integer
  /// sums.
  running,
};

/// A float sum of rows adds up so many at a time, and then those sums.
inline constexpr int64_t rows_per_subtotal = 64;

/// Folds windows of rows into one line of states each.
struct Down {
  const void* input;
  size_t input_step;
  void* output;
  size_t output_step;
  size_t length;
  const Span* spans;
  size_t count;
  size_t dilation;
  Sharing sharing;
  /// Only windows so far apart share rows. It is above 1 for some dilations.
  size_t phases;
  /// For running sums with one phase: 0, or the bytes from the first line to that of `spans[-1]`.
  size_t previous = 0;
  /// The job is done so many times, each so far from the one before.
  size_t repeats = 1;
  size_t input_repeat = 0;
  size_t output_repeat = 0;
};

/// One side of a block: from its pivot, over some rows, and past each of its lines.
struct Leg {
  /// From the job's input and output to the first row and line, and from there to the next.
  size_t row, row_step, line, line_step;
  /// The first line's span, and the way to the next.
  const Span* span;
  ptrdiff_t span_step;
  size_t lines;
  /// After the first line, so many have one row more than the one before.
  size_t steady = 0;
};

/// For one degree of care. Each returns the care that it turned out to lack. Of two, the second is
/// for more than `rows_per_subtotal` rows.
struct DownKernels {
  size_t lanes;
  /// Whether they look out for NaNs.
  bool watches;
  /// For up to `most_fixed_taps` rows that fill a vector. Only the last `fresh` are watched.
  Care (*few_rows)(const Rows&, size_t fresh);
  /// For `Sharing::none`.
  Care (*spans[2])(const Down&);
  /// For one block of `Sharing::blocks`.
  Care (*block[2])(const Down&, const Leg& back, const Leg& forth) = {};
  void (*running)(const Down&) = nullptr;
};

/// The bytes past either end of a line that a kernel may touch, if that line is scratch.
inline constexpr size_t line_slack = 256;

/// What the sums of some lines are divided by. Each divisor is a count times its line's factor.
struct Divisors {
  /// In the type of the sums, for each element of a line, with `line_slack`.
  const void* counts;
  size_t counts_step = 0;
  /// Null for factors of 1. They are a `factors_step` of entries apart.
  const uint32_t* factors = nullptr;
  size_t factors_step = 1;
  /// The elements from `even_begin` up to `even_end` all have the count `even`.
  size_t even_begin = 0;
  size_t even_end = 0;
  uint32_t even = 1;
  /// No divisor is larger.
  uint32_t most = 1;
  /// Only for the kernels whose counts are always `int32_t`. Unless it `divides`, a sum stays as it
  /// is. A divisor below `least` gives `no_result`.
  bool divides = true;
  uint32_t least = 0;
  double no_result = 0;
};

/// Adds up rows of sums in order, or takes the second of two less the first. Then divides, and
/// rounds to the element type. False if a float result may be NaN or infinite.
using DivideKernel = bool (*)(const Rows&, bool is_difference, const Divisors&);

/// The most taps for which a division in doubles rounds an average of 32-bit integers rightly.
inline constexpr int64_t most_double_divisor = 1 << 18;

/// These bound the order of float sums too.
inline constexpr size_t most_doublings = 4;
inline constexpr size_t most_doubled_period = 4;
inline constexpr size_t most_doubled_bytes = 64;

/// Each writes the window that ends at each state, as a tree of pairs. Its taps are `period` states
/// apart. The states need no care, and both lines have `line_slack`.
struct DoublingKernels {
  /// By `period` from 1, and doublings from 2. Any may be null.
  void (*of[most_doubled_period][most_doublings - 1])(const void* input, void* output,
                                                      size_t length);
};

/// One way to fold windows.
struct PassKernels {
  /// The bytes of a term and of a state.
  size_t term_item;
  size_t item;
  /// From terms to states, and from states to states. Each has one for each degree of care.
  const DownKernels* first;
  const DownKernels* later;
  /// Of states, in order. `bare` is for those that need no care.
  void (*rows)(const Rows&);
  void (*bare)(const Rows&);
  DoublingKernels doubling;
  /// For integer sums: writes `period` zeros, and then the running sums of `period` interleaved
  /// series, which wrap. Both lines have `line_slack`.
  void (*prefix_sums)(const void* states, void* sums, size_t length, size_t period) = nullptr;
  /// The second of two rows of those, less the first.
  void (*subtract)(const Rows&) = nullptr;
};

struct WindowExtremeKernels {
  const PassKernels* max;
  const PassKernels* min;
  /// Null unless the elements are folded as signed integer keys of their size. Keys order as the
  /// elements do, -0 below +0, and a NaN's is the best. Both may work in place.
  void (*to_keys)(const Lines&, Order) = nullptr;
  void (*from_keys)(const Lines&) = nullptr;
};

/// For one element type, and one type of sums. Halves and 64-bit integers are converted first.
struct SumPassKernels {
  const PassKernels* passes = nullptr;
  DivideKernel divide = nullptr;
};

struct WindowSumKernels {
  /// Bytes in 16 bits, which are unsigned if the elements are.
  SumPassKernels in_shorts;
  /// The same, but with prefix sums in `int32_t`.
  const PassKernels* widening = nullptr;
  /// Integers of up to 16 bits in `int32_t`; float32 and the halves in floats.
  SumPassKernels in_words;
  /// For float32 and float64: whether an element is finite, but so large that a sum could overflow.
  bool (*has_huge)(const Lines&) = nullptr;
};

/// For all types but bytes.
struct DoubleSumKernels {
  SumPassKernels in_doubles;
  /// For float32 and the halves: their squares, which are exact, and the root of a sum of those.
  const PassKernels* squares = nullptr;
  void (*root)(const Lines&) = nullptr;
  /// For results of float32 and float64, with counts of `int32_t`: from sums of `int32_t`, from
  /// those that float32 holds or need no division, and from one row of floats or of doubles.
  DivideKernel of_words = nullptr;
  DivideKernel of_small_words = nullptr;
  DivideKernel of_floats = nullptr;
  DivideKernel of_doubles = nullptr;
};

/// For one element type. Marks and flags are dense bytes of 0 or 1, with `line_slack`.
struct CensusKernels {
  /// As `ElementKernels::replace`, but not in place, and with a mark of 0 for each element that
  /// matches. Returns whether any did.
  bool (*sift)(const Lines&, uint64_t ignored, uint64_t substitute, void* marks);
  /// Flags the counts of `int16_t` or `int32_t` that are at least `least`.
  void (*flag_shorts)(const void* counts, size_t length, uint32_t least, void* flags);
  void (*flag_words)(const void* counts, size_t length, uint32_t least, void* flags);
};

}  // namespace poolpack::detail
