// The kernels for maxima, minima and sums of rows, runs and buckets.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

/// Up to so many rows have a loop of their own.
inline constexpr size_t most_fixed_taps = 5;

/// Runs up to this long are folded side by side: those of float32 if their results are contiguous,
/// and any that have at most `short_run_bytes`.
inline constexpr size_t short_run_limit = 64;
inline constexpr size_t short_run_bytes = 64;

/// The pixels from `begin` up to `end`, which may be none.
struct Bounds {
  uint32_t begin;
  uint32_t end;
};

/// Bresenham's walk for a group of bounds at a time. Each `begin` and `end` is a whole position and
/// a `rest` below `modulus`, and gains `step` and `extra` from one group to the next. It writes
/// whole groups.
struct BoundsWalk {
  static constexpr size_t group = 8;

  uint32_t positions[2 * group];
  uint32_t rests[2 * group];
  uint32_t step;
  uint32_t extra;
  uint32_t modulus;
};

/// In each line, which has `pixels` pixels of `lines.length` channels, folds `count` buckets into a
/// pixel each.
struct Buckets {
  Lines lines;
  size_t pixels;
  /// From one pixel to the next.
  size_t step;
  size_t output_step;
  const Bounds* bounds;
  size_t count;
  /// The bits of an empty bucket's result.
  uint64_t identity;
};

/// A bucket of several channels is summed in pieces of so many pixels, and then those are.
inline constexpr size_t bucket_piece = 32;

struct FoldKernels {
  void (*rows)(const Rows&);
  /// Folds each line into one output element.
  void (*runs)(const Lines&);
  /// May be null.
  void (*buckets)(const Buckets&) = nullptr;
  /// `rows` for floats that need no care. Null if it would be no faster.
  void (*bare)(const Rows&) = nullptr;
};

struct ExtremeKernels {
  FoldKernels max;
  FoldKernels min;
  /// For float32 and float64: true only if no input is NaN or -0. It can be false without either,
  /// if there are negative subnormals, or infinities or huge numbers of both signs.
  bool (*is_plain)(const Lines&);
  void (*walk_bounds)(const BoundsWalk&, Bounds* bounds, size_t count);

  [[nodiscard]] const FoldKernels& operator[](Order order) const {
    return order == Order::max ? max : min;
  }
};

/// Sums are `float` for float32 and float16, `int32_t` for integers of up to 16 bits, and `double`
/// for the rest.
struct SumKernels {
  FoldKernels sum;
};

}  // namespace poolpack::detail
