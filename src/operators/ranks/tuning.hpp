// The sizes and thresholds of ranks. None changes a bit of any result. Zen 5, Node 20 and AVX2;
// 720p images and series of a million elements, resident.
#pragma once

#include "operators/base/tuning.hpp"

namespace poolpack::detail::tuning {

/// The most results of a tile, and the most of its input that is staged at once.
inline constexpr int64_t rank_tile_outputs = 256 * kib;
inline constexpr int64_t rank_staging_bytes = 2048 * kib;
/// Elements that lie apart are packed in pieces of this size, if their runs are shorter than that.
inline constexpr int64_t packed_key_bytes = 16 * kib;
inline constexpr size_t least_coded_run_bytes = 32;
/// So many results are interpolated at once.
inline constexpr int64_t blended_results = 1 * kib;

/// An interpreted network stores no more than this in a cycle, however wide its vectors.
inline constexpr size_t network_store_bytes = 32;
/// The most taps that it takes for each useful lane; their square if neighbours share nothing that
/// a sliding method would; and the most where histograms could take them.
inline constexpr int64_t network_taps = 40;
inline constexpr int64_t lone_network_squared_taps = 160;
inline constexpr int64_t byte_network_taps = 144;
/// A series is folded from so many taps on, up to the next two for each useful lane and in all; if
/// it has so many outputs for each square of a tap; and into so many rows.
inline constexpr int64_t least_folded_taps = 9;
inline constexpr int64_t folded_taps = 32;
inline constexpr int64_t most_folded_taps = 64;
inline constexpr int64_t folded_outputs_per_squared_tap = 8;
inline constexpr int64_t folded_rows = 128;
/// Building a network pays with so many outputs for each tap, and each of its windows with so many
/// vectors of outputs.
inline constexpr int64_t network_outputs_per_tap = 32;
inline constexpr int64_t network_vectors_per_window = 64;
/// What the keys of a network's part should fit in, and must.
inline constexpr int64_t network_part_bytes = 96 * kib;
inline constexpr int64_t most_network_part_bytes = 2048 * kib;
/// Planes whose rows have fewer vectors lie side by side.
inline constexpr int64_t narrow_network_vectors = 8;
/// Rows of so many vectors are not copied whole for the sake of a border.
inline constexpr int64_t spared_row_vectors = 16;
/// Dilated taps that lie further apart each get a copy of the row.
inline constexpr int64_t most_network_halo = 256;

/// Windows slide if an element lies in more of them than this.
inline constexpr int64_t selected_overlap = 6;
/// A ranked plane has about so many windows' elements, and no fewer than the next.
inline constexpr int64_t ranked_windows = 6;
inline constexpr int64_t least_ranked_plane = 1 * kib;
/// A search may pass so many words of flags for each rank that a step changes.
inline constexpr int64_t searched_words_per_change = 16;
/// The columns of a strip of histograms, and the most that it can have.
inline constexpr int64_t histogram_columns = 256;
inline constexpr int64_t most_histogram_columns = 8 * kib;

/// A longer line of a reduction is read more than once, in chunks of the next size.
inline constexpr int64_t held_line_bytes = 256 * kib;
inline constexpr int64_t streamed_key_bytes = 64 * kib;
/// So many lines that lie side by side are read together.
inline constexpr int64_t selected_columns = 16;

}  // namespace poolpack::detail::tuning
