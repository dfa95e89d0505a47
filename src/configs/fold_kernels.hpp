// The kernels for maxima, minima and sums. A run is a line that folds into one result.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

/// Up to so many rows have a loop of their own.
inline constexpr size_t most_fixed_taps = 5;

/// A long run of floats is summed in so many lanes, whatever the vectors' width. sum_runs.hpp has
/// the order.
inline constexpr size_t sum_lanes = 16;
/// The most elements of up to 16 bits whose sum fits its type.
inline constexpr int64_t most_summed_integers = 32768;

struct FoldKernels {
  void (*rows)(const Rows&);
  /// Folds each line into one output element. Lines may overlap.
  void (*runs)(const Lines&);
  /// `rows` for floats that need no care. Null if it would be no faster.
  void (*bare)(const Rows&) = nullptr;
};

struct ExtremeKernels {
  FoldKernels max;
  FoldKernels min;
  /// For float32 and float64: true only if no input is NaN or -0. It can be false without either,
  /// if there are negative subnormals, or infinities or huge numbers of both signs.
  bool (*is_plain)(const Lines&);

  [[nodiscard]] const FoldKernels& operator[](Order order) const {
    return order == Order::max ? max : min;
  }
};

/// Sums are `float` for float32 and the halves, `int32_t` for integers of up to 16 bits, and
/// `double` for the rest.
struct SumKernels {
  FoldKernels sum;
};

/// For the three types of sums.
struct MeanKernels {
  /// Divides sums by a count, into `float` if they are that and else into `double`. It may work in
  /// place if the type stays. Returns false if some quotient may not be finite.
  bool (*divide)(const void* sums, void* quotients, size_t length, size_t count);
};

/// To turn short lines into a few long ones, which fill the lanes, and back. For elements of 1, 2,
/// 4 and 8 bytes. Like `MoveKernels::transpose`, each writes `length` lines that are `count` long.
/// The side with the long lines must have room for `turned_room` times as many of them.
struct TurnKernels {
  void (*turn[4])(const Lines&);
  void (*turn_back[4])(const Lines&);
};
constexpr int64_t turned_room(size_t item) { return item < 4 ? 4 : 2; }

}  // namespace poolpack::detail
