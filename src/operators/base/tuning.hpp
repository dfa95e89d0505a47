// Every size, cost and threshold that is a matter of speed. None changes a bit of any result.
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

// Tiles and arenas. Zen 5 with 1 MiB of second-level cache, Node 20; the model jobs, round trip.

/// What a tile's input or output should fit in: with its scratch, a second-level cache.
inline constexpr int64_t tile_bytes = 256 * kib;
/// A few ranges of tiles for each thread even out the load.
inline constexpr size_t ranges_per_thread = 8;
/// A small arena lies on the stack, which spares a small call any allocation.
inline constexpr int64_t stack_arena_bytes = 16 * kib;

/// A view whose contiguous runs are shorter than this is packed before it is worked on.
inline constexpr int64_t least_run_in_place = 64;

// Staging views. Zen 5, Node 20; the sweep's views.

/// A line of so many runs repays the call that copies it.
inline constexpr size_t long_line = 64;
/// A run up to this long is copied by a loop. Wasm's `memcpy` is a call into the engine.
#ifdef __wasm__
inline constexpr size_t looped_copy_bytes = 256;
#else
inline constexpr size_t looped_copy_bytes = 64;
#endif
/// What JavaScript's two ways to copy cost, as the bytes that a long run moves in the same time:
/// each word of a short run, and the start of a long one. Time both loops of web/js/transfer.ts.
inline constexpr size_t looped_word_cost = 50;
inline constexpr size_t crossing_cost = 2048;
/// A remote view is rearranged in parts of this size, which a first-level cache holds.
inline constexpr int64_t relay_bytes = 32 * kib;

// Filling and unpooling. Xeon Skylake, Node 20; the sweep's pad, fill and maxUnpool.

/// The most that a colour is repeated to.
inline constexpr size_t swatch_bytes = 3 * kib;
/// Pixels this short are moved whole, to fill some channels of a remote tensor.
inline constexpr int64_t whole_pixel_bytes = 128;
/// The values that are unpooled at once, and the most channels among them.
inline constexpr int64_t unpool_chunk = 16 * kib;
inline constexpr int64_t unpool_channels = 1024;
/// The most of a remote output that is held. Indices that point all over a larger one are read once
/// for each such band.
inline constexpr int64_t unpool_band_bytes = 8192 * kib;

// Label maps. Zen 5, Node 20; label-map.

/// What a tile's scores should fit in, and must; and the fewest source rows that it then spans.
inline constexpr int64_t label_source_bytes = 512 * kib;
inline constexpr int64_t most_label_source_bytes = 4096 * kib;
inline constexpr int64_t least_label_source_rows = 9;
/// Source rows this long are worth a tile for each output row, if some can be skipped that way.
inline constexpr int64_t skipped_label_row_bytes = 2 * kib;
/// The most classes that are compared at once.
inline constexpr int64_t label_classes = 1024;
/// Two resized rows of a strip of columns, for the first-level cache.
inline constexpr int64_t label_strip_bytes = 24 * kib;

// Along an axis. Zen 5, Node 20; the model jobs and the awkward shapes that reduce.

/// A chunk takes rows this long, which the prefetchers follow, before it takes more of them.
inline constexpr int64_t reduced_row_bytes = 8 * kib;
/// The partial results that threads make before one of them merges those.
inline constexpr int64_t partials_bytes = 512 * kib;
inline constexpr int64_t softmax_tile_bytes = 64 * kib;

// top_k's selector, and its ways to feed one. Zen 5, Node 20; llm-top50 and top5-batch.

/// A selector has room for so many candidates beyond its limit.
inline constexpr int64_t least_spare_candidates = 32;
/// So many for each byte of an element are worth a radix sort.
inline constexpr size_t least_sorted_by_digits = 256;
/// Lines as short as this are sorted side by side, in tiles of so many elements. A row must be
/// turned first.
inline constexpr int64_t longest_insertion_column = 4096;
inline constexpr int64_t longest_insertion_row = 128;
inline constexpr int64_t insertion_tile = 32 * kib;
/// The most elements that are filtered against the same bar, and the fewest that are ranked as one.
inline constexpr size_t top_piece = 2048;
inline constexpr int64_t least_ranked_piece = 16;
/// Longer pieces stream more slowly from memory. At most a `top_piece` of bytes.
inline constexpr int64_t longest_ranked_bytes = 1 * kib;
inline constexpr int64_t top_chunk_bytes = 1024 * kib;

// find_peaks. Xeon Skylake, Node 20; centernet-peaks.

inline constexpr size_t peak_piece = 1024;
/// What it costs to find one element's window, in taps. A tile is pooled once the taps looked at
/// outnumber its vectors.
inline constexpr int64_t peak_window_taps = 16;
/// The peaks that there is room for at first. If there are more, the search is done again.
inline constexpr int64_t uncounted_peaks = 512 * kib;

// Windows. Zen 5 with 48 KiB of first-level cache, Node 20 and AVX2; the model and image jobs, the
// awkward set and the random layers, resident.

/// A tile that is read and written in place, by one thread.
inline constexpr int64_t streamed_tile_bytes = 4096 * kib;
/// Shorter contiguous runs cost more in calls than in copying, and the least that is worth a strip.
inline constexpr int64_t run_bytes = 8 * kib;
inline constexpr int64_t least_run_bytes = 256;
/// A tile or a strip is so many times as long as the halo that it shares with its neighbour.
inline constexpr int64_t halos_in_tile = 4;
/// The longest and the shortest line of a strip, and the band of lines that goes across at once.
inline constexpr int64_t line_bytes = 32 * kib;
inline constexpr int64_t least_line_bytes = 2 * kib;
inline constexpr int64_t band_bytes = 16 * kib;
/// The band of lines that are one block of a tall window.
inline constexpr int64_t block_band_bytes = 192 * kib;
/// So many vectors repay a call of the kernel for a fixed number of rows.
inline constexpr size_t least_fixed_vectors = 16;
/// Lines of averages with fewer vectors are divided as one, where they lie end to end.
inline constexpr int64_t joined_line_vectors = 4;
/// A shorter pixel is not worth a vector of its own in a small square.
inline constexpr int64_t least_square_pixel_bytes = 12;
/// The longest rows whose squares are walked column by column: up to 3x3, and from 9x9.
inline constexpr int64_t small_column_vectors = 12;
inline constexpr int64_t large_column_vectors = 40;
/// The most bytes that are transposed at once, and the fewest vectors of planes where they fit.
inline constexpr int64_t transposed_bytes = 64 * kib;
inline constexpr int64_t transposed_vectors = 4;
/// The longest rows that are worth it, and those for passes that no stride down thins out.
inline constexpr int64_t transposed_row_vectors = 3;
inline constexpr int64_t transposed_sliding_vectors = 8;
/// Winners are searched tap by tap if each element lies in no more windows than these.
inline constexpr int64_t searched_taps_per_input = 12;
/// What goes through a footprint's runs at once, and how many times one step may widen its result.
inline constexpr int64_t run_chain_bytes = 4 * kib;
inline constexpr size_t run_chain_fan = 3;

}  // namespace poolpack::detail::tuning
