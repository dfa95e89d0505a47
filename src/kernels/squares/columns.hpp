// Small squares on planes of single elements with short rows. A vector of columns goes down its
// plane, and the rows that later windows hold wait in registers. Nothing starts anew with each row.
#pragma once

#include <utility>

#include "kernels/squares/walk.hpp"

namespace poolpack::POOLPACK_ISA {

/// The padding that some columns' windows reach into.
enum class Margin : uint8_t { left, none, right };

/// The rows of one plane, from the first of a line's window on.
template <class T>
class RowCursor {
 public:
  POOLPACK_INLINE RowCursor(const Squares& job, size_t plane, size_t line, size_t column)
      : y_(static_cast<size_t>(job.top) + line * job.stride),
        rows_(job.input.rows),
        step_(job.input.row_step),
        row_(advance<T>(job.input.data,
                        plane * job.input.plane_step + y_ * step_ + column * sizeof(T))) {}

  /// Calls `read(row)` with the next one, unless that is padding.
  POOLPACK_INLINE void next(auto read) {
    if (y_++ < rows_) [[likely]]
      POOLPACK_INLINED read(row_);
    row_ = advance<T>(row_, step_);
  }

 private:
  /// It wraps above the first row.
  size_t y_;
  size_t rows_;
  size_t step_;
  const T* row_;
};

/// For extremes at a stride of 1. Each row is folded across first, so only one vector of it waits.
template <class Way, size_t Size, Margin margin>
struct AcrossFirst {
  using T = typename Way::Element;
  static constexpr size_t radius = Size / 2;

  template <size_t Tap>
  POOLPACK_INLINE static Vec<T> tap(const T* row, Vec<T> centre, Vec<T> none) {
    constexpr size_t distance = Tap < radius ? radius - Tap : Tap - radius;
    if constexpr (distance == 0)
      return centre;
    else if constexpr (margin != (Tap < radius ? Margin::left : Margin::right))
      return load(row + Tap);
    else if constexpr (distance == lanes<T>)
      return none;
    else if constexpr (Tap < radius)
      return shifted<lanes<T> - distance>(none, centre);
    else
      return shifted<distance>(centre, none);
  }

  template <size_t... Tap>
  POOLPACK_INLINE static Vec<T> fold_row(const T* row, Vec<T> centre, Vec<T> none,
                                         std::index_sequence<Tap...> /*taps*/) {
    return combine<Way>(tap<Tap>(row, centre, none)...);
  }

  POOLPACK_INLINE static void fold(auto& walk, RowCursor<T> cursor, T* line, size_t lines,
                                   size_t /*y*/, size_t /*x*/, Vec<T> none) {
    const auto next_row = [&] {
      Vec<T> folded = none;
      cursor.next([&](const T* row) {
        const Vec<T> centre = load(row + radius);
        walk.watch.inputs.watch({centre});
        folded = fold_row(row, centre, none, std::make_index_sequence<Size>());
      });
      return folded;
    };
    const auto put = [&](Vec<T> result) {
      walk.watch.results.watch(result);
      store(line, result);
      line = advance<T>(line, walk.job.output.row_step);
    };

    // Two lines go at once, and share all rows but their outer ones.
    Vec<T> rows[Size + 1];
    POOLPACK_UNROLL(t, Size + 1) rows[t] = none;
    for (size_t unfilled = walk.job.size - 1; unfilled != 0; --unfilled) {
      drop_first<1>(rows);
      POOLPACK_INLINED rows[Size] = next_row();
    }
    for (;;) {
      drop_first<2>(rows);
      POOLPACK_UNROLL(t, 2) POOLPACK_INLINED rows[Size - 1 + t] = next_row();
      Vec<T> inner[Size - 1];
      POOLPACK_UNROLL(t, Size - 1) inner[t] = rows[t + 1];
      const Vec<T> shared = best_of_all<Way>(inner).result();
      put(combine<Way>(shared, rows[0]));
      if (--lines == 0) return;
      put(combine<Way>(shared, rows[Size]));
      if (--lines == 0) return;
    }
  }
};

/// For strides of 2, which then shuffle less, and for sums, whose order this is.
template <class Way, size_t Size, size_t Stride, Margin margin>
struct DownFirst {
  using T = typename Way::Element;
  static constexpr size_t width = lanes<T>;
  /// What is loaded of a row: the windows' columns but those that are, or begin with, padding.
  static constexpr size_t loaded = margin == Margin::none ? Size : 2;
  static constexpr size_t kept = Size - Stride;

  POOLPACK_INLINE static Vec<T> get(const T* row, size_t i) {
    const T* const first = row + (margin == Margin::left ? 1 : 0);
    if (Stride == 1) return load(first + i);
    return i < 2 ? load(first + i * width) : splat(read<T>(first + 2 * width));
  }

  POOLPACK_INLINE static Vec<T> fold_across(const Vec<T> (&x)[loaded], Vec<T> none) {
    const Vec<T> a = Stride == 1 ? x[0] : evens(x[0], x[1]);
    const Vec<T> b = Stride == 1 ? x[1] : odds(x[0], x[1]);
    if constexpr (Size == 2)
      return combine<Way>(a, b);
    else if constexpr (margin == Margin::left)
      return combine<Way>(shifted<width - 1>(none, Stride == 1 ? a : b), a, b);
    else if constexpr (margin == Margin::right)
      return combine<Way>(a, b, shifted<1>(Stride == 1 ? b : a, none));
    else
      return combine<Way>(a, b, Stride == 1 ? x[2] : shifted<1>(a, x[2]));
  }

  POOLPACK_INLINE static void fold(auto& walk, RowCursor<T> cursor, T* line, size_t lines, size_t y,
                                   size_t x, Vec<T> none) {
    Vec<T> taps[loaded][Size];
    const auto next_row = [&](size_t t) {
      POOLPACK_UNROLL(i, loaded) taps[i][t] = none;
      cursor.next([&](const T* row) {
        Vec<T> fresh[loaded];
        POOLPACK_UNROLL(i, loaded) taps[i][t] = fresh[i] = get(row, i);
        walk.watch.inputs.watch(fresh);
      });
    };
    const float* row_count = Sums<Way> ? walk.job.row_counts + y : nullptr;
    const F32 column_counts = Sums<Way> ? load(walk.job.column_counts + x) : splat(0.0F);

    POOLPACK_UNROLL(t, kept) POOLPACK_INLINED next_row(t);
    do {
      POOLPACK_UNROLL(t, Stride) POOLPACK_INLINED next_row(kept + t);
      Vec<T> columns[loaded];
      POOLPACK_UNROLL(i, loaded) {
        columns[i] = best_of_all<Way>(taps[i]).result();
        drop_first<Stride>(taps[i]);
      }
      Vec<T> result[] = {fold_across(columns, none)};
      walk.finish(result, [&](size_t) { return mul(column_counts, splat(*row_count++)); });
      store(line, result[0]);
      line = advance<T>(line, walk.job.output.row_step);
    } while (--lines != 0);
  }
};

template <class Way, size_t Size, size_t Stride>
struct SquareColumns {
  using T = typename Way::Element;
  static constexpr size_t width = lanes<T>;
  /// All columns go down so many lines before the next ones, while those rows are in the cache.
  static constexpr size_t least_band = 4 * Size;
  static constexpr size_t band_bytes = 16 << 10;

  template <Margin margin>
  using Column = std::conditional_t<Stride == 1 && !Sums<Way>, AcrossFirst<Way, Size, margin>,
                                    DownFirst<Way, Size, Stride, margin>>;

  POOLPACK_KERNEL Care run(const Squares& given) {
    SquareWalk<Way, Size, Stride> walk(given);
    const Squares& job = walk.job;
    const Vec<T> none = held(identity<Way>());
    const size_t band = least_band + band_bytes / (Stride * job.input.columns * sizeof(T));
    const auto left = static_cast<size_t>(-job.left);
    const size_t last = job.output.columns - width;
    // The last place for a vector of whole windows.
    const size_t last_whole = (job.input.columns + left - Size) / Stride + 1 - width;

    for (size_t plane = 0; plane != job.planes; ++plane) {
      for (size_t y = 0; y < job.output.rows; y += band) {
        const auto fold = [&]<Margin margin>(size_t x) {
          Column<margin>::fold(walk, {job, plane, y, x * Stride - left}, walk.line(plane, y) + x,
                               lesser(band, job.output.rows - y), y, x, none);
        };
        size_t x = 0;
        size_t end = job.output.columns;
        if constexpr (Size > 2) {
          if (left != 0) {
            POOLPACK_INLINED fold.template operator()<Margin::left>(x);
            x = width;
          }
          if (last_whole < last)
            POOLPACK_INLINED fold.template operator()<Margin::right>(end = last);
        }
        for (; x < end; x += width)
          POOLPACK_INLINED fold.template operator()<Margin::none>(lesser(x, last_whole));
        if (walk.gives_up(0)) return walk.lacking();
      }
    }
    return walk.lacking();
  }
};

template <class Way, size_t Size = 3>
static bool fold_sliding_columns(const Squares& job) {
  if constexpr (!Sums<Way> && Size < detail::most_column_window &&
                Size / 2 < lanes<typename Way::Element>) {
    if (job.size > Size) return fold_sliding_columns<Way, Size + 2>(job);
  }
  return fold_squares<SquareColumns, Way, Size, 1>(job);
}

template <class Way>
static bool fold_square_columns(const Squares& job) {
  if (job.stride == 1) return fold_sliding_columns<Way>(job);
  return job.size == 2 ? fold_squares<SquareColumns, Way, 2, 2>(job)
                       : fold_squares<SquareColumns, Way, 3, 2>(job);
}

}  // namespace poolpack::POOLPACK_ISA
