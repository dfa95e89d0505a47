// The tiles and the lanes of a sum, which depend on each other.
#pragma once

#include "operators/base/element_types.hpp"
#include "operators/windows/fold.hpp"
#include "operators/windows/tiling.hpp"

namespace poolpack::detail {

struct SumTiling {
  /// `copies` is as in `TileNeeds`, and `most_counted` as for `Fold::sum`.
  SumTiling(const Call& call, const Geometry& geometry, DataType type, int64_t most_counted,
            bool copies)
      : tiling(call, geometry, needs(type, size_of(traits_of(type).sum), copies)),
        fold(choose_fold(call, type, most_counted)) {
    if (fold.item() > size_of(traits_of(type).sum))
      tiling = {call, geometry, needs(type, fold.item(), copies)};
  }

  /// The most that any call could hold, whatever its tensors and options, since the order of a sum
  /// must not depend on those: staged elements and two copies; staged results, sums, counts and
  /// results once more.
  static TileNeeds needs(DataType type, size_t state, bool copies) {
    const size_t item = size_of(type);
    const size_t terms = type == DataType::float16 ? 2 * sizeof(float) : item;
    // Bytes are summed in 32 bits, and integers of 32 are divided as doubles.
    int64_t most_taps = item == 1 ? INT32_MAX / UINT8_MAX : max_elements;
    if (!is_float(type) && item == 4) most_taps = most_double_divisor;
    return {item, state, item + terms, 2 * item + 2 * state + 1, copies, most_taps};
  }

  Tiling tiling;
  Fold fold;

 private:
  [[nodiscard]] Fold choose_fold(const Call& call, DataType type, int64_t most_counted) const {
    if (!tiling.is_chunked()) return Fold::sum(call, type, tiling.geometry(), most_counted);
    if (size_of(type) == 1) return Fold::sum(call, type, false);
    const std::optional<Geometry> windows = tiling.chunk_windows();
    return windows ? Fold::sum(call, type, *windows, 1) : Fold::sum(call, type, true);
  }
};

}  // namespace poolpack::detail
