// The row kernels that a backend gives the operators. Kernels validate nothing, allocate nothing
// and touch no byte outside what is described here. Steps are in bytes, lengths in elements, and
// every count is at least 1.
#pragma once

#include <cstddef>
#include <cstdint>

#include "configs/alpha_kernels.hpp"
#include "configs/slide_kernels.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::detail {

enum class Order : uint8_t { max, min };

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
};

/// More rows than these at once would outrun the prefetchers and the cache's associativity.
inline constexpr size_t first_pass_taps = 9;
inline constexpr size_t later_pass_taps = 8;

/// Up to so many rows have a loop of their own.
inline constexpr size_t most_fixed_taps = 5;

/// Runs up to this long are folded side by side: those of float32 if their results are contiguous,
/// and any that have at most `short_run_bytes`.
inline constexpr size_t short_run_limit = 64;
inline constexpr size_t short_run_bytes = 64;

/// What a winner's index is made of: its tap's label, plus the line's base, plus the ramp's entry
/// for its element. The sums wrap.
struct Labels {
  const uint32_t* taps;
  uint32_t* indices;
  size_t index_step;
  uint32_t base;
  uint32_t base_step;
  /// May be null.
  const uint32_t* ramp;
  size_t ramp_step;
};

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
  const SlideKernels* slide = nullptr;
  /// May be null.
  void (*buckets)(const Buckets&) = nullptr;
  /// `rows` for floats that are known to be neither NaN nor -0. Null if it would be no faster.
  void (*bare)(const Rows&) = nullptr;
};

/// The first best element, bit for bit, and its index. The first NaN wins, and zeros tie.
struct ArgKernels {
  void (*rows)(const Rows&, const Labels&);
  /// Only the position within each line, as a `uint32_t`.
  void (*runs)(const Lines&);
  /// May be null. The same, but a line's answer is either a NaN or its first best number. It is the
  /// number if there is a finite one and the line is longer than `short_run_limit`.
  bool (*runs_of_numbers)(const Lines&) = nullptr;
};

/// Turns elements into entries, the greatest of which is that of the first best element. An entry
/// is an `int32_t`, or if `wide` a finite double. Its high bits order as the element does, and its
/// low bits are a ticket: the first element's, less its position, complemented in a negative
/// double. Bytes are never wide, and elements of 4 or 8 bytes always are.
struct Packing {
  const void* input;
  /// With room for `packing_slack` more, which get junk.
  void* entries;
  size_t count;
  /// All ones, and at least `count`. It must fit beside the element, and be below `most_packed`.
  /// A float64 gives up its low bits for it, and so ties with its near neighbours. There a ticket
  /// of 0 asks for entries that lose nothing, except that NaN ties with the best infinity.
  uint32_t ticket;
  Order order;
  bool wide;
};
inline constexpr size_t packing_slack = 16;
inline constexpr int64_t most_packed = 1 << 20;

/// Elements order as these signed keys do: integers are their own key, and a float's is its
/// magnitude's bits with its sign, except that every NaN has the key just above infinity's.
/// A `flip` of -1 complements the keys and so reverses the order; 0 keeps it.
struct RankKernels {
  /// Lists the positions of all keys of at least `bar`, and perhaps of some NaNs and infinities.
  /// Unless `equals` is null, an element must also be the same number as the one there: no NaN is.
  size_t (*filter)(const void* input, const void* equals, size_t length, int64_t bar, int32_t flip,
                   uint32_t* positions);
  /// For each column, which `k` of the lines are highest, in order. The output has `k` lines of
  /// `uint32_t`.
  void (*top_lines)(const Lines&, size_t k, int32_t flip);
};
inline constexpr size_t top_lines_limit = 16;

struct Replaced {
  /// Some element matched.
  bool any;
  /// Some element that did not match has the very bits of the substitute.
  bool ambiguous;
};

/// Single elements are bit patterns. Sums are `float` for float32 and float16, `int32_t` for
/// integers of up to 16 bits, and `double` for the rest.
struct TypeKernels {
  FoldKernels max;
  FoldKernels min;
  ArgKernels arg_max;
  ArgKernels arg_min;
  RankKernels rank;
  /// Works in place on the output.
  void (*clamp)(const Lines&, uint64_t low, uint64_t high);
  /// Copies, with a substitute for each element that matches `ignored`. A NaN matches every NaN,
  /// and a zero both zeros. It may work in place.
  Replaced (*replace)(const Lines&, uint64_t ignored, uint64_t substitute);
  /// Writes 0 for each element that matches and 1 for the others, in this type. It may work in
  /// place.
  void (*presence)(const Lines&, uint64_t ignored);
  /// For float32 and float64: true only if no input is NaN or -0. It can be false without either,
  /// if there are negative subnormals, or infinities or huge numbers of both signs.
  bool (*is_plain)(const Lines&);
  FoldKernels sum;
  DivideKernel divide;
  /// For uint8, on a backend with vectors: sums in `int16_t`, and their division.
  const SlideKernels* short_sums;
  DivideKernel divide_short_sums;
  /// For the types of sums: multiplies counts by `factor`, and writes the reciprocals that `divide`
  /// wants. It works on whole vectors, and may work in place.
  void (*invert)(const void* counts, double factor, void* products, float* reciprocals,
                 size_t length);
  /// Only for float32. Halves are widened before they are summed in windows.
  FoldKernels sum_squares;
  /// From float32 to float32 or float16.
  void (*root)(const Lines&);
  void (*pack)(const Packing&);
};

/// One float for each line, or one for each column.
struct Broadcast {
  const float* values;
  bool per_column;
};

struct SoftmaxKernels {
  /// exp(x - maximum).
  void (*exponentiate)(const Lines&, Broadcast maxima);
  /// Turns sums into their reciprocals or logarithms; NaN where the maximum is not finite.
  void (*normalisers)(float* sums, const float* maxima, size_t count, bool logarithm);
  /// x * factor, for x and factors from 0 to 1, or NaN factors. Below 2e-38 it may give 0.
  void (*scale)(const Lines&, Broadcast factors);
  /// x - maximum - logarithm.
  void (*shift)(const Lines&, Broadcast maxima, const float* logarithms);
  /// (x - maximum) * factor, even where the difference alone would overflow.
  void (*temper)(const Lines&, Broadcast maxima, float factor);
};

/// Where each output of a linear interpolation comes from. Neither list of indices ever falls.
struct Samples {
  const int32_t* left;
  const int32_t* right;
  const float* weights;
};

/// Both need lengths that are a multiple of `Kernels::block_bytes`.
struct ResizeKernels {
  void (*resample)(const Lines&, const Samples&);
  /// Blends each line with the one `below` bytes on, and writes each column's best line; and
  /// its value to `best`, unless that is null.
  void (*blend_arg_max)(const Lines&, size_t below, float weight, float* best);
};

/// Those of int64 are all null.
struct ByType {
  const TypeKernels* entries[type_count];

  const TypeKernels& operator[](DataType type) const { return *entries[static_cast<size_t>(type)]; }
};

/// For elements of one width. A flag is a byte of 0 or 1.
struct MaskKernels {
  /// Writes 0 for each element whose bits are all 0, and 1 for the others.
  void (*flag)(const Lines&);
  /// Each line is a pixel, which is copied if its flag is set and else filled with `bits`. The
  /// output is dense. It may be the input if the pixels are single elements.
  void (*blank)(const Lines&, const uint8_t* flags, uint64_t bits);
};

struct Kernels {
  /// 0 for the scalar backend, whose one lane has any width.
  size_t vector_bytes;
  /// The floats in one turn of a main loop, in bytes.
  size_t block_bytes;
  bool has_byte_shuffle;
  /// True where float arithmetic cannot be bit-identical with the other backends'.
  bool flushes_subnormals;
  ByType types;
  /// Of `int32_t`, in `int32_t`.
  FoldKernels sum_int32;
  /// Adds floats to as many doubles.
  void (*total)(double* totals, const float* sums, size_t length);
  /// Whether a float's magnitude, as bits, lies in [low, high].
  bool (*has_magnitude)(const Lines&, uint32_t low, uint32_t high);
  /// Multiplies floats, but writes 0 for those whose magnitude is below `least`. No other product
  /// may be subnormal. It may work in place.
  void (*rescale)(const Lines&, float factor, float least);
  /// Repeats the pattern, lowest byte first, in each line of the output. `length` counts bytes.
  void (*fill)(const Lines&, uint64_t pattern);
  /// Packs `length` pixels of `size` bytes, which start `stride` bytes apart and may overlap. It
  /// may write junk to the `gather_slack` bytes after each line.
  void (*gather)(const Lines&, size_t size, size_t stride);
  /// Copies lines of bytes that lie end to end to ones a few bytes apart, and rewrites the gaps
  /// between those as they are. Returns how many lines it did, which may be none.
  size_t (*spread)(const Lines&);
  /// Writes columns as lines: `length` of them, each `count` long. For 1, 2, 4 and 8 bytes.
  void (*transpose[4])(const Lines&);
  void (*walk_bounds)(const BoundsWalk&, Bounds* bounds, size_t count);
  /// Narrows indices below 256.
  void (*to_bytes)(const Lines&);
  /// Rounds floats.
  void (*to_halves)(const Lines&);
  /// For 1, 2, 4 and 8 bytes.
  MaskKernels masks[4];
  SoftmaxKernels softmax;
  ResizeKernels resize;
  AlphaKernels alpha;
};
inline constexpr size_t gather_slack = 16;

/// Natively, the scalar backend lends these to a backend that has no lanes of double.
extern const TypeKernels scalar_float64_kernels;

}  // namespace poolpack::detail
