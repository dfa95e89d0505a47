// Every size, cost and threshold that is a matter of speed. None changes which results are right.
//
// Each group says what it was measured on. To measure one again, copy dist/, change the constant,
// and race the two builds on the group's jobs:
//
//   npm run bench -- --baseline COPY --entrants relaxed-simd,relaxed-simd/resident JOB...
#pragma once

#include <cstddef>
#include <cstdint>

namespace poolpack::detail::tuning {

inline constexpr int64_t kib = 1024;
inline constexpr int64_t cache_line = 64;

// Tiles. Zen 5 with 1 MiB of second-level cache, Node 20; the model jobs, round trip.

/// What a tile's input or output should fit in: with its scratch, a second-level cache.
inline constexpr int64_t tile_bytes = 256 * kib;
/// A call this small is one tile, and is not worth the planning.
inline constexpr int64_t small_call_bytes = 16 * kib;
/// Shorter contiguous runs cost more in calls than in copying.
inline constexpr int64_t run_bytes = 8 * kib;
/// Long runs may stretch a tile's budget so many times; beyond that, the least run must do.
inline constexpr int64_t run_stretch = 16;
inline constexpr int64_t least_run_bytes = 256;
/// A gap this long between windows is worth a copy of its own for each window.
inline constexpr int64_t skipped_gap_bytes = 16 * kib;
/// The fewest taps along an axis that are worth a chunk of their own.
inline constexpr int64_t chunk_taps = 32;
/// A tile is so many times as long as the halo that it shares with its neighbour.
inline constexpr int64_t halos_in_tile = 4;
/// A few tasks a thread even out the load; each more would set up its scratch again.
inline constexpr size_t tasks_per_thread = 4;

// Maxima along an outer axis. The same machine; splade-max.

/// Longer runs suit the prefetchers, but a copy of them would outgrow the cache.
inline constexpr int64_t extreme_run_bytes_in_place = 64 * kib;
inline constexpr int64_t extreme_run_bytes_staged = 16 * kib;
inline constexpr int64_t extreme_chunk_taps = 16;

// Footprints. Xeon Skylake, Node 20; the ellipse set.

/// What a tile's padded input should fit in, and what it must: a task holds up to seven as large.
inline constexpr int64_t patch_bytes = 128 * kib;
inline constexpr int64_t most_patch_bytes = 3072 * kib;
inline constexpr int64_t most_runs_in_part = 65536;
/// What goes through a chain of runs at once, and the gap that is cheaper to fold than to skip.
inline constexpr int64_t chain_bytes = 4 * kib;
inline constexpr int64_t chain_gap_bytes = 256;
/// One step of a chain widens its result so many times at most.
inline constexpr size_t chain_fan = 3;

// Scratch. The same machine, glibc 2.36; `npm run bench:native`.

/// Buffers between these two sizes share one block. Given several, glibc would hand their pages
/// back to the system after each call, and faulting them in again can take longer than the call.
inline constexpr size_t least_shared_scratch = 16 * kib;
inline constexpr size_t shared_scratch = 2048 * kib;
/// The first few small buffers lie on the stack, which spares a small call any allocation.
inline constexpr size_t stack_scratch = 4 * kib;

/// A view whose contiguous runs are shorter than this is packed before it is worked on.
inline constexpr int64_t least_run_in_place = 64;

// The planner. Zen 5, Node 20; the awkward set. fold/cost.cpp has the kernels' instruction counts.

/// The cycles to set up a region or a phase.
inline constexpr double call_cycles = 150;
/// What goes through a plan's passes at once, and the multiple of it that is worth cutting.
inline constexpr int64_t piece_bytes = 128 * kib;
inline constexpr int64_t pieces_worth_cutting = 5;
/// The planes that are transposed at once, and the most vectors in a row of one.
inline constexpr int64_t turned_bytes = 64 * kib;
inline constexpr int64_t turned_row_vectors = 4;

// Positions of maxima, and uneven windows. Xeon Skylake, Node 20; argMaxPool of a 500x500 plane
// with windows from 3x3 to 255x255, and envelopes with buckets of 3 to 1000.

/// The cycles for a vector of one tap, and for a vector of elements that enter a contest.
inline constexpr double arg_tap_cycles = 1.5;
inline constexpr double entry_cycles = 6;
/// The cycles to fetch one winner's element and index, and to merge it with another as well.
inline constexpr double award_cycles = 4;
inline constexpr double merge_cycles = 16;
/// The cycles to set up a heat.
inline constexpr int64_t heat_cycles = 3000;
/// What a heat's keys should fit in, and must. All of its scratch is up to 9 times as large.
inline constexpr int64_t heat_key_bytes = 64 * kib;
inline constexpr int64_t most_heat_key_bytes = 2560 * kib;
/// The share of extra work that is worth it, for each share by which a heat shrinks.
inline constexpr double price_of_smaller_heats = 0.25;
/// The buckets whose bounds are listed at once, on the stack.
inline constexpr int64_t bounds_at_once = 512;
/// More rows than these may gain enough from another method to pay for a plan.
inline constexpr size_t small_call_rows = 64;

}  // namespace poolpack::detail::tuning
