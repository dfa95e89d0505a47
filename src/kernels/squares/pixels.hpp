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
  static constexpr size_t block = block_vectors * lanes<T>;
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
    // The i-th column from x on, folded. `fresh` is made of its rows that no earlier line has had.
    const auto fold_column = [&](size_t i, size_t v, bool is_inside, Vec<T>& fresh) {
      if (!is_inside && x + i >= job.input.columns) return identity<Way>();
      Vec<T> taps[Size];
      POOLPACK_UNROLL(t, Size)
        taps[t] = stretch.get(advance<T>(rows[t], offset + i * job.input.pixel_step), v);
      if constexpr (needs_alarm<Way>)
        fresh = Stride == 1 ? taps[1] : nan_witness(taps[Size - 2], taps[Size - 1]);
      return best_of_all<Way>(taps).result();
    };
    const auto pass = [&](size_t count) {
      x += count;
      offset += count * job.input.pixel_step;
    };

    Vec<T> columns[vectors][Size];
    POOLPACK_UNROLL(v, vectors)
      POOLPACK_UNROLL(c, kept) {
        Vec<T> fresh[1] = {};
        POOLPACK_INLINED columns[v][c] = fold_column(c, v, false, fresh[0]);
        walk.watch.inputs.watch(fresh);
      }
    pass(kept);

    T* output = advance<T>(line, begin * job.output.pixel_step);
    const float* column_count = Sums<Way> ? job.column_counts + begin : nullptr;
    const float row_count = Sums<Way> ? job.row_counts[y] : 0;
    const auto next_output = [&](bool is_inside) {
      const F32 count = splat(Sums<Way> ? *column_count++ * row_count : 0);
      POOLPACK_UNROLL(v, vectors) {
        Vec<T> fresh[Stride] = {};
        POOLPACK_UNROLL(s, Stride)
          POOLPACK_INLINED columns[v][kept + s] = fold_column(s, v, is_inside, fresh[s]);
        walk.watch.inputs.watch_now(fresh);
        Vec<T> result[] = {best_of_all<Way>(columns[v]).result()};
        walk.finish(result, [&](size_t) { return count; });
        stretch.put(output, v, result[0]);
        drop_first<Stride>(columns[v]);
      }
      pass(Stride);
      output = advance<T>(output, job.output.pixel_step);
    };

    for (size_t left = end - begin; left != 0; --left) {
      const size_t inside =
          x < job.input.columns ? lesser((job.input.columns - x) / Stride, left) : 0;
      for (size_t i = inside; i != 0; --i) POOLPACK_INLINED next_output(true);
      left -= inside;
      if (left == 0) break;
      POOLPACK_INLINED next_output(false);
    }
  }

  /// Windows that share no column hand nothing on, so wide pixels are read in the order of memory.
  POOLPACK_INLINE static void fold_disjoint(Walk& walk, const T* const (&rows)[Size], T* line,
                                            size_t y, size_t end) {
    const Squares& job = walk.job;
    for (size_t at = 0; at != end; ++at) {
      const size_t offset = at * Stride * job.input.pixel_step;
      const T* taps[Size * Size];
      POOLPACK_UNROLL(i, Size * Size)
        taps[i] = advance<T>(rows[i % Size], offset + i / Size * job.input.pixel_step);
      T* const output = advance<T>(line, at * job.output.pixel_step);
      const F32 count = splat(Sums<Way> ? job.column_counts[at] * job.row_counts[y] : 0);
      for (size_t first = 0; first != job.channels; first += block) {
        const Stretch<T, block_vectors> stretch{first};
        POOLPACK_UNROLL(v, block_vectors) {
          Vec<T> x[Size * Size];
          POOLPACK_UNROLL(i, Size * Size) x[i] = stretch.get(taps[i], v);
          walk.watch.inputs.watch_now(x);
          Vec<T> result[] = {combine<Way>(combine<Way>(x[0], x[1]), combine<Way>(x[2], x[3]))};
          walk.finish(result, [&](size_t) { return count; });
          stretch.put(output, v, result[0]);
        }
      }
    }
  }

  /// For pixels that do not fill a vector, tap by tap.
  POOLPACK_INLINE static void fold_short_pixels(Walk& walk, const T* const (&rows)[Size], T* line,
                                                size_t y, size_t begin, size_t end) {
    const Squares& job = walk.job;
    for (size_t at = begin; at != end; ++at) {
      Way window;
      window.start(identity<Way>());
      const size_t first = static_cast<size_t>(job.left) + at * Stride;
      for (size_t x = first; x != first + job.size; ++x) {
        if (x >= job.input.columns) continue;
        Vec<T> taps[Size];
        POOLPACK_UNROLL(t, Size)
          taps[t] = load_partial(advance<T>(rows[t], x * job.input.pixel_step), job.channels);
        walk.watch.inputs.watch(taps);
        window.add(best_of_all<Way>(taps).result());
      }
      Vec<T> result[] = {select(first_lanes<T>(job.channels), window.result(), splat(T{1}))};
      walk.finish(result, [&](size_t) { return splat(job.column_counts[at] * job.row_counts[y]); });
      store_partial(advance<T>(line, at * job.output.pixel_step), result[0], job.channels);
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
    const bool has_blocks = job.channels > block && job.channels % block == 0;
    const size_t disjoint = kept == 0 && job.left == 0 && has_blocks
                                ? lesser(job.input.columns / Size, job.output.columns)
                                : 0;
    const size_t longest = job.channels <= lanes<T> || job.channels == block
                               ? job.output.columns
                               : least_run / Stride + run_bytes / (job.channels * sizeof(T));
    for (size_t plane = 0; plane != job.planes; ++plane) {
      walk.watch_outer_rows(plane);
      for (size_t y = 0; y != job.output.rows; ++y) {
        const T* rows[Size];
        POOLPACK_UNROLL(t, Size)
          rows[t] = walk.row(plane, job.top + static_cast<ptrdiff_t>(y * Stride + t));
        T* const line = walk.line(plane, y);
        if constexpr (kept == 0) fold_disjoint(walk, rows, line, y, disjoint);
        for (size_t begin = disjoint, end = 0; begin != job.output.columns; begin = end) {
          const bool spills = begin < spilling;
          end = spills ? spilling : lesser(begin + longest, job.output.columns);
          if (!spills && job.channels < lanes<T>) {
            fold_short_pixels(walk, rows, line, y, begin, end);
            continue;
          }
          for_each_stretch<T>(spills ? lanes<T> : job.channels, Tail::overlap,
                              [&]<class Part>(Part stretch) {
                                fold_run(walk, rows, line, y, begin, end, Part{stretch.start});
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
