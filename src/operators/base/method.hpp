#pragma once

#include <cstdint>

namespace poolpack::detail {

/// Every way of working that a planner can pick.
enum class Method : uint8_t {
  // Maxima, minima and sums of windows.
  direct,     // All of a window's taps in one pass.
  slide,      // Down the columns and across them, in one pass over the input.
  conveyor,   // The same for small squares, in one loop.
  careful,    // Either of those redone in passes, because of a NaN or a -0.
  separable,  // One pass for each axis.
  doubling,   // A long window as a chain of short ones.
  scans,      // Or as a suffix and a prefix, from scans across the lanes.
  margins,    // Rows padded with the identity, so that their ends need no pass of their own.
  phases,     // Strided pixels de-interleaved first.
  runs,       // Each window reduced across the lanes.
  planes,     // The same, after de-interleaving the channels.
  buckets,    // Uneven windows, from a table of their bounds.
  turned,     // Small planes transposed into channels, and back.
  chunks,     // A tile's input folded piece by piece.
  rescaled,   // Sums redone at another scale, because float32 could overflow or underflow.
  // Averages with alpha.
  alpha_weighted,
  alpha_opaque,  // A tile without transparency, as a plain average.
  alpha_totals,  // Sums that go on in 64 bits.
  // Positions of maxima.
  arg_direct,
  arg_phases,
  arg_runs,
  arg_buckets,
  arg_packed,  // Elements packed with their positions, and folded as plain maxima.
  arg_ranks,   // The same for float64 that differ too little, by their ranks.
  arg_chunks,
  // Footprints.
  footprint,
  footprint_parts,  // A window too large for memory, folded part by part.
  // top_k.
  top_insertion,
  top_selection,
  // softmax.
  softmax_runs,
  softmax_rows,
  softmax_chunks,
  // find_peaks.
  peaks_sparse,
  peaks_dense,
  count,
};

}  // namespace poolpack::detail
