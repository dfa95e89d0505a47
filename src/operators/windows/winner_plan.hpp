#pragma once

#include "operators/geometry/tiling.hpp"
#include "operators/windows/winner_board.hpp"

namespace poolpack::detail {

/// How a contest is cut up. A heat is one tile of outputs with one part of their windows.
struct Heats {
  /// The most outputs, and the most taps of a window, along each axis.
  Sizes outputs{};
  Sizes taps{};
  /// Whether a window may have several parts.
  bool parted = false;
};

struct WinnerPlan {
  WinnerPlan(const WinnerJob& job, Spacing spacing);

  Method method = Method::arg_direct;
  Grid tiles;
  /// For every method but `arg_contest`.
  Tiling tiling;
  /// Whether each chunk has taps of every window, all of which follow those of the chunk before.
  bool in_order = true;
  /// For `arg_contest`.
  Heats heats;
};

/// The taps of a window that lie in the input for at least one of some outputs, by their numbers.
Range useful_taps(const Window& window, Range outputs);

/// How many taps the next round has, of those that make windows of `wanted` from ones of `made`.
size_t taps_of_round(int64_t made, int64_t wanted);

}  // namespace poolpack::detail
