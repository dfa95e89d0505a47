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
/// Buckets between edges may stretch it so many times before their tile is folded in chunks.
inline constexpr int64_t ragged_stretch = 2;
/// A gap this long between windows is worth a copy of its own for each window.
inline constexpr int64_t skipped_gap_bytes = 16 * kib;
/// The fewest taps along an axis that are worth a chunk of their own.
inline constexpr int64_t chunk_taps = 32;
/// A tile is so many times as long as the halo that it shares with its neighbour.
inline constexpr int64_t halos_in_tile = 4;
/// No chunk is larger. A task's scratch is up to 14 times that for extremes and 25 for sums, so
/// this is what keeps the working memory within its bound.
inline constexpr int64_t most_extreme_chunk_bytes = 2048 * kib;
inline constexpr int64_t most_sum_chunk_bytes = 1024 * kib;
/// A slide that divides needs room only for staging.
inline constexpr int64_t most_slid_chunk_bytes = 10240 * kib;
/// An average with alpha holds the scratch of two sums, and a premultiplied copy.
inline constexpr int64_t most_alpha_chunk_bytes = most_sum_chunk_bytes / 2;
inline constexpr int64_t most_slid_alpha_chunk_bytes = 8192 * kib;
/// Halving a tile must shrink its chunk by this much; else it is cheaper to cut its windows.
inline constexpr double least_gain_of_halving = 1.25;
/// One long reduction is dealt out in so many shares, if it has this much input and so few results.
inline constexpr int64_t reduction_shares = 16;
inline constexpr int64_t least_shared_bytes = 2048 * kib;
inline constexpr int64_t most_shared_results = 1024;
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

// Staging views. Xeon Skylake, Node 20; the sweep's views.

/// A line of so many runs repays the call that copies it.
inline constexpr size_t long_line = 64;
/// The transposing kernel takes planes with both sides this long: a vector of bytes.
inline constexpr size_t least_transposed_side = 16;
/// What JavaScript's two ways to copy cost, as the bytes that a long run moves in the same time:
/// each word of a short run, and the start of a long one. Time both loops of web/js/transfer.ts.
inline constexpr size_t looped_word_cost = 128;
inline constexpr size_t crossing_cost = 2048;
/// A remote view is rearranged in parts of this size, which a first-level cache holds.
inline constexpr int64_t relay_bytes = 32 * kib;

// Filling and unpooling. Xeon Skylake, Node 20; the sweep's pad, fill and maxUnpool.

/// Runs this short are copied from a swatch of the value, rather than given to the fill kernel.
inline constexpr size_t short_run_bytes = 16;
/// The most that a colour is repeated to.
inline constexpr size_t swatch_bytes = 3 * kib;
/// With fewer lines than these in a batch, another axis had better be the lines.
inline constexpr int64_t least_lines = 16;
/// Where the input's runs are this short, padding paints the whole tile and then copies over it.
inline constexpr int64_t overpainted_run_bytes = 64;
/// Pixels this short are moved whole, to fill some channels of a remote tensor.
inline constexpr int64_t whole_pixel_bytes = 128;
/// The values that are unpooled at once, the most channels among them, and the taps with a table.
inline constexpr int64_t unpool_chunk = 16 * kib;
inline constexpr int64_t unpool_channels = 1024;
inline constexpr int64_t unpool_taps = 1024;
/// The most of a remote output that is held. Indices that point all over a larger one are read once
/// for each such band.
inline constexpr int64_t unpool_band_bytes = 8192 * kib;

// top_k and find_peaks. Xeon Skylake, Node 20; llm-top50, top5-batch and centernet-peaks.

/// So few candidates are sorted by counting, and a selector has room for so many beyond its limit.
inline constexpr size_t sorted_by_counting = 10;
inline constexpr int64_t least_spare_candidates = 32;
/// So many for each byte of an element are worth a radix sort.
inline constexpr size_t least_sorted_by_digits = 256;
/// Lines are sorted side by side if they are as many and as short as this. A row must be turned
/// first.
inline constexpr int64_t least_insertion_lines = 4;
inline constexpr int64_t longest_insertion_column = 4096;
inline constexpr int64_t longest_insertion_row = 128;
inline constexpr int64_t insertion_tile_bytes = 128 * kib;
inline constexpr int64_t insertion_run_bytes = 2 * kib;
/// The elements that are filtered against the same bar.
inline constexpr size_t top_piece = 2048;
inline constexpr size_t peak_piece = 1024;
/// When k and so many more elements of a piece pass, the bar is estimated from a fold of this
/// shape.
inline constexpr size_t passed_without_estimate = 16;
inline constexpr int64_t estimate_columns_per_place = 4;
inline constexpr int64_t least_estimate_rows = 4;
/// A chunk of long lines: its runs, its least length, and the most that k may stretch it to.
inline constexpr int64_t top_run_bytes = 1 * kib;
inline constexpr int64_t top_chunk_taps = 1024;
inline constexpr int64_t top_chunk_bytes = 2048 * kib;
/// The fewest elements that are worth a thread, in all and for each of the k places.
inline constexpr int64_t top_segment = 128 * kib;
inline constexpr int64_t top_segment_per_place = 8;
/// What it costs to find one element's window, in taps. A tile is pooled once the taps looked at
/// outnumber its vectors.
inline constexpr int64_t peak_window_taps = 16;
/// As for extremes, but the first list of peaks needs its share of the working memory.
inline constexpr int64_t most_peak_chunk_bytes = 1536 * kib;
/// The peaks that there is room for at first. If there are more, the search is done again.
inline constexpr int64_t uncounted_peaks = 512 * kib;

// Softmax and label maps. Zen 5, Node 20; llm-softmax, softmax-planes and label-map.

inline constexpr int64_t softmax_tile_bytes = 128 * kib;
inline constexpr int64_t softmax_run_bytes = 2 * kib;
/// Up to so many elements, reading the input only once is worth a tile that outgrows the cache.
inline constexpr int64_t softmax_unchunked = 1024 * kib;
/// The powers of a lone row that are summed while they are in the first-level cache.
inline constexpr size_t softmax_piece = 2048;
/// The parts of a chunked tile that threads can share. They set the order of its sums.
inline constexpr int64_t softmax_parts = 32;
/// What a tile's scores should fit in, and must; and the fewest source rows that it then spans.
inline constexpr int64_t label_source_bytes = 512 * kib;
inline constexpr int64_t most_label_source_bytes = 4096 * kib;
inline constexpr int64_t least_label_source_rows = 9;
/// Source rows this long are worth a tile for each output row, if some can be skipped that way.
inline constexpr int64_t skipped_label_row_bytes = 2 * kib;
/// The most pixels, columns and classes that are labelled at once.
inline constexpr int64_t label_pixels = 64 * kib;
inline constexpr int64_t label_columns = 8 * kib;
inline constexpr int64_t label_classes = 1024;
/// Two resized rows of a strip of columns, for the first-level cache.
inline constexpr int64_t label_strip_bytes = 24 * kib;

// The planner. Zen 5, Node 20; the awkward set. fold/cost.cpp has the kernels' instruction counts.

/// The cycles to set up a region or a phase.
inline constexpr double call_cycles = 300;
/// A tile that takes no longer is not worth a look at further methods.
inline constexpr int64_t trifle_cycles = 1000;
/// So many passes repay a search of their input for NaN and -0.
inline constexpr size_t least_bare_passes = 3;
/// What goes through a plan's passes at once, and the multiple of it that is worth cutting.
inline constexpr int64_t piece_bytes = 128 * kib;
inline constexpr int64_t pieces_worth_cutting = 5;
/// The planes that are transposed at once, and the most vectors in a row of one.
inline constexpr int64_t turned_bytes = 64 * kib;
inline constexpr int64_t turned_row_vectors = 4;

// Slides. Xeon Skylake with 32 KiB of first-level cache, Node 20 and AVX2; the model and image jobs
// and the awkward set, resident.

/// A line of a strip, and the band of lines that goes across at once.
inline constexpr int64_t slide_line_bytes = 32 * kib;
inline constexpr int64_t least_slide_line_bytes = 2 * kib;
inline constexpr int64_t slide_band_bytes = 16 * kib;
/// The lines that share the rows of a tall window.
inline constexpr int64_t slide_shared_bytes = 96 * kib;
/// A strip is so many times as wide as its halo, but gives way to passes if a band outgrows this.
inline constexpr int64_t halos_in_strip = 4;
inline constexpr int64_t slide_most_bytes = 1024 * kib;
/// Beyond so many taps across, prefix sums beat sums in 16-bit lanes.
inline constexpr int64_t most_short_sums_across = 11;
/// Starting a block's two scans costs as much as scanning so many vectors.
inline constexpr int64_t scan_start_vectors = 8;
/// Pixels of so many vectors can afford a kernel call for each divisor.
inline constexpr int64_t wide_pixel_vectors = 4;
/// Rows of so many sums can afford a call for each run of rows with the same count, and so many for
/// each row.
inline constexpr int64_t long_divided_row = 64;
inline constexpr int64_t long_adaptive_row = 256;
/// What a conveyor spends on each line of narrow pixels, and on each wide pixel.
inline constexpr int64_t conveyed_line_cycles = 20;
inline constexpr int64_t conveyed_pixel_cycles = 8;
/// What a slide gains over passes of as many instructions, by staying in the first-level cache.
inline constexpr double slide_discount = 0.7;

// Positions of maxima, and uneven windows. Xeon Skylake, Node 20; argMaxPool of a 500x500 plane
// with windows from 3x3 to 255x255, and envelopes with buckets of 3 to 1000.

/// The cycles for a vector of one tap, for a call of the runs kernel, and to set up a region.
inline constexpr double arg_tap_cycles = 1.5;
inline constexpr double arg_call_cycles = 30;
inline constexpr double arg_region_cycles = 300;
/// What the taps of a window cost, by comparison, if they take several passes.
inline constexpr double arg_later_passes = 1.4;
/// The cycles to pack a vector of entries, and for one tap of their fold.
inline constexpr double pack_cycles = 2;
inline constexpr double entry_tap_cycles = 0.7;
/// The cycles to fetch one winner's element and index, and to merge it with another as well.
inline constexpr double award_cycles = 2.5;
inline constexpr double merge_cycles = 16;
/// The cycles to plan a fold of entries.
inline constexpr int64_t packing_plan_cycles = 6000;
/// What a chunk's elements must fit in, with 8 more bytes for each, and its entries' fold.
inline constexpr int64_t most_winner_bytes = 3840 * kib;
inline constexpr int64_t most_entry_fold_bytes = 8192 * kib;
/// The buckets whose bounds are listed at once, on the stack.
inline constexpr int64_t bounds_at_once = 512;
/// More rows than these may gain enough from another method to pay for a plan.
inline constexpr size_t small_call_rows = 64;

}  // namespace poolpack::detail::tuning
