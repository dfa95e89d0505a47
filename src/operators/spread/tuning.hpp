// This family's sizes that are a matter of speed. None changes a bit of any result.
#pragma once

#include "operators/base/tuning.hpp"

namespace poolpack::detail::tuning {

// Zen 5, Node 20 and AVX2; rolling deviations of a million doubles, and local ones of 720p images.

/// The lines that are turned at once should fit in so much, and have room for so much at least.
inline constexpr int64_t turned_moment_bytes = 32 * kib;
inline constexpr int64_t least_turning_room = 2048 * kib;
/// The outputs in a segment of a series, which repay its halo.
inline constexpr int64_t segment_outputs = 192;
/// Under long windows: the elements that are read at once, and the fewest channels of a tile.
inline constexpr int64_t series_batch = 8 * kib;
inline constexpr int64_t series_channels = 4;

}  // namespace poolpack::detail::tuning
