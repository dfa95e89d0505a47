// The kernels that find positions: of the first best element, and of the best few.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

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

/// The first best element, bit for bit, and its index. The first NaN wins, and zeros tie.
struct ArgKernels {
  void (*rows)(const Rows&, const Labels&);
  /// Only the position within each line, as a `uint32_t`.
  void (*runs)(const Lines&);
};

/// Elements order as these signed keys do: integers are their own key, less 2^63 for uint64, and a
/// float's is its magnitude's bits with its sign, but every NaN has the key just above infinity's.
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

struct SearchKernels {
  ArgKernels max;
  ArgKernels min;
  RankKernels rank;

  [[nodiscard]] const ArgKernels& operator[](Order order) const {
    return order == Order::max ? max : min;
  }
};

}  // namespace poolpack::detail
