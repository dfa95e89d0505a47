// Extremes of small windows on planes of single elements. Each vector of columns is folded down
// once, and meets its neighbours by shifts in registers.
#pragma once

#include <utility>

#include "configs/conveyor_kernels.hpp"
#include "kernels/slide_lanes.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Planes;

/// The folded columns of one line, as they pass by.
template <class Lanes, size_t Size, size_t Stride>
struct Belt {
  using T = typename Lanes::Element;
  static constexpr size_t centre = (Size - 1) / 2;

  Vec<T> behind;
  /// At a stride of 2, the last odd columns.
  Vec<T> middle;

  /// The elements `Tap - centre` places after the middle ones.
  template <size_t Tap>
  [[nodiscard]] POOLPACK_INLINE Vec<T> tap(Vec<T> ahead) const {
    constexpr size_t place = lanes<T> + Tap - centre;
    const Vec<T> all[] = {behind, middle, ahead};
    if constexpr (place % lanes<T> == 0)
      return all[place / lanes<T>];
    else
      return shifted<place % lanes<T>>(all[place / lanes<T>], all[place / lanes<T> + 1]);
  }

  /// At a stride of 1 the results trail by a vector, since they need the columns ahead. Only a
  /// stride of 2 takes `more_columns`.
  POOLPACK_INLINE Vec<T> push(Vec<T> columns, Vec<T> more_columns) {
    if constexpr (Stride == 1) {
      const Vec<T> result = [&]<size_t... Tap>(std::index_sequence<Tap...>) {
        return fold_all<Lanes>({tap<Tap>(columns)...});
      }(std::make_index_sequence<Size>());
      behind = middle;
      middle = columns;
      return result;
    } else {
      const Vec<T> odd = odds(columns, more_columns);
      Vec<T> result = Lanes::combine(evens(columns, more_columns), odd);
      if constexpr (Size == 3) result = Lanes::combine(result, shifted<lanes<T> - 1>(middle, odd));
      middle = odd;
      return result;
    }
  }
};

/// What is left of `v` without its first `count` lanes, and then `padding`.
template <class T>
POOLPACK_INLINE Vec<T> without_first(Vec<T> v, size_t count, Vec<T> padding) {
#ifdef POOLPACK_HAS_LANE_PERMUTE
  if constexpr (is<T, float>) {
    const I32 places = add(lane_numbers<T>(), splat(static_cast<int32_t>(count)));
    return select(first_lanes<T>(lanes<T> - count), permute(v, places), padding);
  }
#endif
  T both[2 * lanes<T>];
  store(both, v);
  store(both + lanes<T>, padding);
  return load(both + count);
}

/// At a stride of 1, two lines go at once and share their middle rows.
template <size_t Size, size_t Stride, class Lanes, class T, size_t Height, size_t Count>
POOLPACK_INLINE void convey_lines(Lanes& way, const Planes& job, const T* const (&rows)[Height],
                                  T* const (&lines)[Count]) {
  constexpr size_t width = lanes<T>;
  constexpr size_t centre = (Size - 1) / 2;
  constexpr size_t lag = Stride == 1 ? width : 0;
  const Vec<T> identity = Lanes::identity();
  const auto fold_down = [&](auto get, Vec<T>(&columns)[Count]) {
    Vec<T> x[Height];
    POOLPACK_UNROLL(t, Height) x[t] = get(rows[t]);
    way.watch_inputs({x[centre], x[centre + 1]});
    POOLPACK_UNROLL(t, Size - 2) x[1] = Lanes::combine(x[1], x[t + 2]);
    POOLPACK_UNROLL(i, Count) columns[i] = Lanes::combine(x[1], x[i * Size]);
  };

  const auto fold_at = [&](size_t column, Vec<T>(&columns)[Count]) {
    POOLPACK_INLINED fold_down([column](const T* row) { return load(row + column); }, columns);
  };

  Belt<Lanes, Size, Stride> belts[Count];
  Vec<T> columns[Stride][Count];
  Vec<T> results[Count];
  const auto push = [&] {
    POOLPACK_UNROLL(i, Count) results[i] = belts[i].push(columns[0][i], columns[Stride - 1][i]);
    way.watch_results(results);
  };

  const size_t origin = Size == 3 && job.inset ? 1 : 0;
  POOLPACK_UNROLL(i, Count) columns[0][i] = identity;
  if (origin != 0) POOLPACK_INLINED fold_down([](const T* row) { return splat(*row); }, columns[0]);
  POOLPACK_UNROLL(i, Count) belts[i] = {columns[0][i], columns[0][i]};
  if constexpr (Stride == 1) {
    POOLPACK_INLINED fold_at(origin, columns[0]);
    POOLPACK_UNROLL(i, Count) belts[i].middle = columns[0][i];
  }

  const size_t first = origin + lag;
  const size_t whole = lesser((job.inputs - first) / Stride, job.outputs) / width * width;
  size_t at = 0;
  if (whole != 0) {
    do {
      POOLPACK_UNROLL(s, Stride)
        POOLPACK_INLINED fold_at(first + at * Stride + s * width, columns[s]);
      POOLPACK_INLINED push();
      POOLPACK_UNROLL(t, 2) prefetch_after(rows[Height - 1 - t] + at * Stride);
      POOLPACK_UNROLL(i, Count) prefetch_after(lines[i] + at);
      POOLPACK_UNROLL(i, Count) store(lines[i] + at, results[i]);
    } while ((at += width) != whole);
  }

  // The row's last vector overlaps the one before, and is moved into place once it is folded.
  const size_t last = job.inputs - width;
  for (; at < job.outputs; at += width) {
    POOLPACK_UNROLL(s, Stride) {
      const size_t column = first + at * Stride + s * width;
      POOLPACK_UNROLL(i, Count) columns[s][i] = identity;
      if (column >= job.inputs) continue;
      POOLPACK_INLINED fold_at(lesser(column, last), columns[s]);
      if (column <= last) continue;
      POOLPACK_UNROLL(i, Count)
        columns[s][i] = without_first(columns[s][i], column - last, identity);
    }
    POOLPACK_INLINED push();
    const Stretch<T, 1> stretch{at, lesser(job.outputs - at, width)};
    POOLPACK_UNROLL(i, Count) stretch.put(lines[i], 0, results[i]);
  }
}

template <class Lanes, size_t Size, size_t Stride>
POOLPACK_KERNEL bool convey_planes(const Planes& given) {
  using T = typename Lanes::Element;
  constexpr size_t count = 2 / Stride;
  const Planes job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(job.channels == 1 && job.lines >= count && job.inputs >= lanes<T> + job.inset);
  Lanes way;
  for (size_t plane = 0; plane < job.count; ++plane) {
    for (size_t next = 0; next < job.lines; next += count) {
      const size_t line = count == 1 ? next : lesser(next, job.lines - count);
      const T* rows[Size + count - 1];
      T* lines[count];
      POOLPACK_UNROLL(t, Size + count - 1)
        rows[t] = advance<T>(job.input, plane * job.input_step + job.rows[line * Stride + t]);
      POOLPACK_UNROLL(i, count)
        lines[i] = advance<T>(job.output, plane * job.output_step + (line + i) * job.line_step);
      convey_lines<Size, Stride>(way, job, rows, lines);
    }
  }
  return way.exact();
}

template <class Lanes, size_t Index = 0>
static bool convey_narrow(const Planes& job) {
  constexpr detail::Square square = detail::unrolled_windows[Index];
  if constexpr (Index + 1 < sizeof detail::unrolled_windows / sizeof square) {
    if (job.window.size != square.size || job.window.stride != square.stride)
      return convey_narrow<Lanes, Index + 1>(job);
  }
  return convey_planes<Lanes, square.size, square.stride>(job);
}

}  // namespace poolpack::POOLPACK_ISA
