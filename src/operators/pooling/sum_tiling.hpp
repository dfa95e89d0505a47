// The tiles and the lanes of a sum, which depend on each other.
#pragma once

#include "operators/base/element_types.hpp"
#include "operators/windows/window_folder.hpp"

namespace poolpack::detail {

/// The type in which elements enter a sum.
constexpr DataType term_type_of(DataType type) {
  return is_half(type) || size_of(type) == 8 ? traits_of(type).sum : type;
}

/// What is summed.
struct Summands {
  const Geometry& geometry;
  /// Null unless there is a footprint.
  const TapSet* taps;
  DataType type;
  DataType result_type;
  /// No count is larger.
  int64_t most_counted;
  /// As in `TileNeeds`.
  bool copies;
  bool has_census = false;
};

struct SumTiling {
  /// `owned_taps` is the plan's copy of the footprint.
  SumTiling(const Call& call, const Summands& summands, const TapSet* owned_taps);

  WindowTiling tiling;
  Fold fold;
};

}  // namespace poolpack::detail
