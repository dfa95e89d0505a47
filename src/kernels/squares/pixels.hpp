// Small squares on pixels of several channels, with a channel in each lane.
#pragma once

#include "kernels/squares/walk.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Way, size_t Size, size_t Stride>
struct SquarePixels {
  using T = typename Way::Element;
  using Walk = SquareWalk<Way, Size, Stride>;
  /// The columns that a window hands on to the next.
  static constexpr size_t kept = Size - Stride;
  /// Each stretch of channels goes along so many pixels, before the next one reads the same lines.
  static constexpr size_t least_run = 16;
  static constexpr size_t run_bytes = 2048;

  /// Outputs from `begin` up to `end` of one line, for one stretch of their channels.
  template <class Part>
  POOLPACK_INLINE static void fold_run(Walk& walk, const T* const (&rows)[Size], T* line, size_t y,
                                       size_t begin, size_t end, Part stretch) {
    constexpr size_t vectors = Part::vectors;
    const Squares& job = walk.job;
    auto x = static_cast<size_t>(job.left) + begin * Stride;  // Wraps before the first column.
    size_t offset = x * job.input.pixel_step;
    const auto next_column = [&](Vec<T>(&column)[vectors]) {
      if (x++ < job.input.columns) [[likely]] {
        POOLPACK_UNROLL(v, vectors) {
          Vec<T> taps[Size];
          POOLPACK_UNROLL(t, Size) taps[t] = stretch.get(advance<T>(rows[t], offset), v);
          if constexpr (Stride == 1) walk.watch.inputs.watch({taps[1]});
          if constexpr (Stride == 2) walk.watch.inputs.watch({taps[Size - 2], taps[Size - 1]});
          column[v] = best_of_all<Way>(taps).result();
        }
      } else {
        POOLPACK_UNROLL(v, vectors) column[v] = identity<Way>();
      }
      offset += job.input.pixel_step;
    };

    Vec<T> columns[Size][vectors];
    POOLPACK_UNROLL(c, kept) POOLPACK_INLINED next_column(columns[c]);
    T* output = advance<T>(line, begin * job.output.pixel_step);
    for (size_t at = begin; at != end; ++at, output = advance<T>(output, job.output.pixel_step)) {
      POOLPACK_UNROLL(s, Stride) POOLPACK_INLINED next_column(columns[kept + s]);
      POOLPACK_UNROLL(v, vectors) {
        Vec<T> taps[Size];
        POOLPACK_UNROLL(c, Size) taps[c] = columns[c][v];
        const Vec<T> folded = stretch.padded(best_of_all<Way>(taps).result(), splat(T{1}));
        stretch.put(output, v, walk.finish(folded, [&] {
          return splat(job.column_counts[at] * static_cast<float>(job.row_counts[y]));
        }));
        POOLPACK_UNROLL(c, kept) columns[c][v] = taps[c + Stride];
      }
    }
  }

  /// How many outputs at the start of a line may take a whole vector for a pixel that is shorter,
  /// and so spill into the next ones. That costs less than partial loads and stores.
  POOLPACK_INLINE static size_t count_spilling(const Squares& job) {
    const size_t pixel = job.channels * sizeof(T);
    if (job.channels >= lanes<T> || job.input.pixel_step != pixel || job.output.pixel_step != pixel)
      return 0;
    const size_t spill = (lanes<T> - 1) / job.channels;
    const auto columns = static_cast<ptrdiff_t>(job.input.columns - spill - Size) - job.left;
    if (columns < 0 || job.output.columns < spill) return 0;
    return lesser(static_cast<size_t>(columns) / Stride + 1, job.output.columns - spill);
  }

  POOLPACK_KERNEL Care run(const Squares& given) {
    Walk walk(given);
    const Squares& job = walk.job;
    const size_t spilling = count_spilling(job);
    const size_t longest = job.channels <= lanes<T> || job.channels == block_vectors * lanes<T>
                               ? job.output.columns
                               : least_run / Stride + run_bytes / (job.channels * sizeof(T));
    for (size_t plane = 0; plane != job.planes; ++plane) {
      walk.watch_outer_rows(plane);
      for (size_t y = 0; y != job.output.rows; ++y) {
        const T* rows[Size];
        POOLPACK_UNROLL(t, Size)
          rows[t] = walk.row(plane, job.top + static_cast<ptrdiff_t>(y * Stride + t));
        T* const line = walk.line(plane, y);
        for (size_t begin = 0, end = 0; begin != job.output.columns; begin = end) {
          const bool spills = begin < spilling;
          end = spills ? spilling : lesser(begin + longest, job.output.columns);
          for_each_stretch<T>(spills ? lanes<T> : job.channels, Tail::overlap, [&](auto stretch) {
            if (stretch.vectors == 1 && stretch.count == lanes<T>)
              fold_run(walk, rows, line, y, begin, end, decltype(stretch){stretch.start});
            else
              fold_run(walk, rows, line, y, begin, end, stretch);
          });
        }
        if (walk.gives_up(y)) return walk.lacking();
      }
    }
    return walk.lacking();
  }
};

template <class Way>
static bool fold_square_pixels(const Squares& job) {
  if (job.size == 2) return fold_squares<SquarePixels, Way, 2, 2>(job);
  return job.stride == 1 ? fold_squares<SquarePixels, Way, 3, 1>(job)
                         : fold_squares<SquarePixels, Way, 3, 2>(job);
}

}  // namespace poolpack::POOLPACK_ISA
