// How to fold a chunk into a tile: in one pass over all of a window's taps, or axis by axis.
#pragma once

#include "operators/base/call.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/geometry/tiling.hpp"
#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {

/// A way to combine taps: a maximum, a minimum or a sum.
struct Fold {
  /// The kernels that read the input, and those that read earlier passes' results.
  const FoldKernels* first;
  const FoldKernels* later;
  size_t input_item;
  size_t item;
  /// The bits of the result of no taps.
  uint64_t identity;
  /// Whether a tap may count twice.
  bool idempotent;
  /// Whether long folds pile up rounding errors.
  bool rounds;

  static Fold best(const Call& call, DataType type, Order order);
  static Fold sum(const Call& call, DataType type, bool squares = false);
};

struct Pass {
  enum class Kind : uint8_t {
    /// The rows kernel on the windows of all axes. It is then the only pass.
    direct,
    /// The rows kernel along one axis.
    rows,
    /// The same on the row axis, after de-interleaving by its stride.
    phases,
    /// The runs kernel on the row axis.
    runs,
    /// The buckets kernel along one axis.
    buckets,
  };

  Kind kind;
  size_t axis;
  Window window;
  /// Whether this pass wants its source padded with the identity, as far as its windows reach.
  bool margins = false;
  /// Whether it is a link in a chain, whose outputs are windows that a later pass combines.
  bool link = false;
};

struct Plan {
  /// Chunks may `accumulate` into a tile. `spacing` is the loosest of the input and the output.
  Plan(const Call& call, const Geometry& whole, const Tiling& tiling, const Fold& how,
       Spacing spacing);

  static constexpr size_t longest_chain = 8;

  const Geometry& geometry;
  Fold fold;
  std::array<Pass, 3 * longest_chain + 2> passes;
  size_t count = 0;
  /// If not null, it takes the place of the one, direct pass.
  SlideKernel slide = nullptr;
  /// If not 0, a piece is some whole planes, which the passes see as the channels of one. Its input
  /// and its output each fit in so many bytes.
  int64_t turned_bytes = 0;
  /// A tile goes through the passes in pieces of this size, so that their results stay in cache.
  Sizes piece{};
  /// The bytes of scratch for a pass's result and for de-interleaving, and the doubles for sums.
  int64_t result_bytes = 0;
  int64_t gather_bytes = 0;
  int64_t totals = 0;
};

/// A float32 sum moves on to float64 after so many taps, which keeps a pass within 40 roundings.
inline constexpr int64_t taps_per_total = 256;

}  // namespace poolpack::detail
