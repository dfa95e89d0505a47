// Small squares along the rows of planes of single elements. A vector of columns meets its
// neighbours by shifts.
#pragma once

#include "kernels/squares/walk.hpp"

namespace poolpack::POOLPACK_ISA {

/// The folded columns of one line, as they pass by.
template <class Way, size_t Size, size_t Stride>
struct PassingColumns {
  using T = typename Way::Element;

  Vec<T> behind;
  /// At a stride of 2, the last odd columns.
  Vec<T> middle;

  /// At a stride of 1 the results trail by a vector, since they need the columns ahead. Only a
  /// stride of 2 takes `more_columns`.
  POOLPACK_INLINE Vec<T> push(Vec<T> columns, Vec<T> more_columns) {
    if constexpr (Stride == 1) {
      const Vec<T> result =
          combine<Way>(shifted<lanes<T> - 1>(behind, middle), middle, shifted<1>(middle, columns));
      behind = middle;
      middle = columns;
      return result;
    } else {
      const Vec<T> even = evens(columns, more_columns);
      const Vec<T> odd = odds(columns, more_columns);
      const Vec<T> before = shifted<lanes<T> - 1>(middle, odd);
      middle = odd;
      return Size == 2 ? combine<Way>(even, odd) : combine<Way>(before, even, odd);
    }
  }
};

template <class Way, size_t Size, size_t Stride>
struct SquarePlanes {
  using T = typename Way::Element;
  using Walk = SquareWalk<Way, Size, Stride>;
  static constexpr size_t width = lanes<T>;
  /// At a stride of 1, two lines go at once and share their middle rows.
  static constexpr size_t count = 2 / Stride;
  static constexpr size_t height = Size + count - 1;

  POOLPACK_INLINE static void fold_rows(Walk& walk, const Vec<T> (&x)[height],
                                        Vec<T> (&columns)[count]) {
    walk.watch.inputs.watch({x[Walk::centre], x[Walk::centre + 1]});
    if constexpr (Size == 2) {
      columns[0] = combine<Way>(x[0], x[1]);
    } else if constexpr (Sums<Way> || count == 1) {
      POOLPACK_UNROLL(i, count) columns[i] = combine<Way>(x[i], x[i + 1], x[i + 2]);
    } else {
      const Vec<T> middle = combine<Way>(x[1], x[2]);
      POOLPACK_UNROLL(i, count) columns[i] = combine<Way>(middle, x[i * Size]);
    }
  }

  /// A row's last vector may reach into the next row, if there is `room`.
  POOLPACK_INLINE static void fold_lines(Walk& walk, const T* const (&rows)[height],
                                         T* const (&lines)[count], size_t y, bool room) {
    const Squares& job = walk.job;
    const Vec<T> none = identity<Way>();
    const auto fold_columns = [&](auto get, Vec<T>(&columns)[count]) {
      Vec<T> x[height];
      POOLPACK_UNROLL(t, height) x[t] = get(rows[t]);
      fold_rows(walk, x, columns);
    };
    const auto fold_at = [&](size_t column, Vec<T>(&columns)[count]) {
      POOLPACK_INLINED fold_columns([&](const T* row) { return load(row + column); }, columns);
    };
    const auto fold_near_end = [&](size_t column, Vec<T>(&columns)[count]) {
      POOLPACK_UNROLL(i, count) columns[i] = none;
      if (column >= job.input.columns) return;
      const size_t left = lesser(job.input.columns - column, width);
      if (room || left == width) {
        POOLPACK_INLINED fold_at(column, columns);
      } else {
        POOLPACK_INLINED fold_columns(
            [&](const T* row) { return load_partial(row + column, left); }, columns);
      }
      POOLPACK_UNROLL(i, count) columns[i] = select(first_lanes<T>(left), columns[i], none);
    };

    PassingColumns<Way, Size, Stride> passing[count];
    Vec<T> columns[Stride][count];
    Vec<T> results[count];
    F32 row_counts[count];
    POOLPACK_UNROLL(i, count) row_counts[i] = splat(Sums<Way> ? job.row_counts[y + i] : 0);
    const auto push = [&](size_t at) {
      POOLPACK_UNROLL(i, count) results[i] = passing[i].push(columns[0][i], columns[Stride - 1][i]);
      walk.finish(results,
                  [&](auto i) { return mul(load(job.column_counts + at), row_counts[i]); });
    };

    const auto origin = static_cast<size_t>(job.left + Walk::centre);
    POOLPACK_UNROLL(i, count) columns[0][i] = none;
    if (Size == 3 && origin != 0)
      POOLPACK_INLINED fold_columns([](const T* row) { return splat(read<T>(row)); }, columns[0]);
    POOLPACK_UNROLL(i, count) passing[i] = {columns[0][i], columns[0][i]};
    if constexpr (Stride == 1) {
      POOLPACK_INLINED fold_near_end(origin, columns[0]);
      POOLPACK_UNROLL(i, count) passing[i].middle = columns[0][i];
    }

    const size_t first = origin + (Stride == 1 ? width : 0);
    const size_t inputs = job.input.columns - lesser(job.input.columns, first);
    const size_t whole = lesser(inputs / Stride, job.output.columns) / width * width;
    size_t at = 0;
    for (; at != whole; at += width) {
      POOLPACK_UNROLL(s, Stride)
        POOLPACK_INLINED fold_at(first + at * Stride + s * width, columns[s]);
      POOLPACK_INLINED push(at);
      POOLPACK_UNROLL(t, 2) prefetch_after(rows[height - 1 - t] + at * Stride);
      POOLPACK_UNROLL(i, count) prefetch_after(lines[i] + at);
      POOLPACK_UNROLL(i, count) store(lines[i] + at, results[i]);
    }
    for (; at < job.output.columns; at += width) {
      POOLPACK_UNROLL(s, Stride)
        POOLPACK_INLINED fold_near_end(first + at * Stride + s * width, columns[s]);
      POOLPACK_INLINED push(at);
      const Stretch<T, 1> stretch{at, lesser(job.output.columns - at, width)};
      POOLPACK_UNROLL(i, count) stretch.put(lines[i], 0, results[i]);
    }
  }

  POOLPACK_KERNEL Care run(const Squares& given) {
    Walk walk(given);
    const Squares& job = walk.job;
    POOLPACK_ASSERT(job.channels == 1 && job.output.rows >= count);
    POOLPACK_ASSERT(job.left + Walk::centre == 0 || (Size == 3 && job.left == 0));
    // The furthest that a row may start from the input's first, and still have a vector after it.
    const size_t last_row =
        (job.planes - 1) * job.input.plane_step + (job.input.rows - 1) * job.input.row_step;
    for (size_t plane = 0; plane != job.planes; ++plane) {
      walk.watch_outer_rows(plane);
      for (size_t next = 0; next < job.output.rows; next += count) {
        const size_t y = lesser(next, job.output.rows - count);
        const ptrdiff_t top = job.top + static_cast<ptrdiff_t>(y * Stride);
        const T* rows[height];
        T* lines[count];
        POOLPACK_UNROLL(t, height) rows[t] = walk.row(plane, top + static_cast<ptrdiff_t>(t));
        POOLPACK_UNROLL(i, count) lines[i] = walk.line(plane, y + i);
        const size_t lowest = lesser(static_cast<size_t>(top + ptrdiff_t{height}), job.input.rows);
        const size_t start = plane * job.input.plane_step + (lowest - 1) * job.input.row_step;
        fold_lines(walk, rows, lines, y, start + vector_bytes <= last_row);
        if (walk.gives_up(next)) return walk.lacking();
      }
    }
    return walk.lacking();
  }
};

template <class Way>
static bool fold_square_planes(const Squares& job) {
  if (job.size == 2) return fold_squares<SquarePlanes, Way, 2, 2>(job);
  return job.stride == 1 ? fold_squares<SquarePlanes, Way, 3, 1>(job)
                         : fold_squares<SquarePlanes, Way, 3, 2>(job);
}

}  // namespace poolpack::POOLPACK_ISA
