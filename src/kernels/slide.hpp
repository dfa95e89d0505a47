// Sliding windows in one pass over the input: down the columns into a line of scratch, and from
// there across. Each column is folded once, however many windows hold it.
#pragma once

#include "configs/assert.hpp"
#include "kernels/slide_lanes.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Descent;

/// A stretch of states, and what the kernels below do to all of its vectors.
template <class Lanes, class S>
struct Strip {
  using State = typename Lanes::State;
  using Vectors = Vec<State>[S::vectors];

  Lanes& way;
  S stretch;

  POOLPACK_INLINE void enter(Vectors& x, const void* row) const {
    POOLPACK_UNROLL(v, S::vectors)
      x[v] = way.enter(stretch, static_cast<const typename Lanes::Element*>(row), v);
  }
  POOLPACK_INLINE void enter_watched(Vectors& x, const void* row) const {
    enter(x, row);
    way.watch_inputs(x);
  }
  POOLPACK_INLINE void get(Vectors& x, const State* line) const {
    POOLPACK_UNROLL(v, S::vectors) x[v] = stretch.get(line, v);
  }
  POOLPACK_INLINE void put(State* line, const Vectors& x) const {
    POOLPACK_UNROLL(v, S::vectors) stretch.put(line, v, x[v]);
  }
  POOLPACK_INLINE static void fold(Vectors& into, const Vectors& x) {
    POOLPACK_UNROLL(v, S::vectors) into[v] = Lanes::combine(into[v], x[v]);
  }

  /// One window of input rows.
  POOLPACK_INLINE void fold_down(Vectors& result, const void* const* rows, size_t size) const {
    enter_watched(result, *rows);
    for (const void* const* end = rows + size; ++rows != end;) {
      Vectors x;
      enter_watched(x, *rows);
      fold(result, x);
    }
  }

  /// One window of states.
  POOLPACK_INLINE void fold_across(Vectors& result, const Rows& job, size_t offset) const {
    const void* const* tap = job.rows;
    get(result, advance<State>(*tap, offset));
    for (const void* const* end = tap + job.taps; ++tap != end;) {
      Vectors x;
      get(x, advance<State>(*tap, offset));
      fold(result, x);
    }
  }
};

template <class Lanes, class Body>
POOLPACK_INLINE void for_each_strip(Lanes& way, size_t length, Body body) {
  for_each_stretch<typename Lanes::State>(length, Tail::overlap, [&]<class S>(S stretch) {
    POOLPACK_INLINED body(Strip<Lanes, S>{way, stretch});
  });
}

/// `count` windows, each a row below the last, that all hold the rows from `count - 1` up to
/// `size`. Each is a suffix of the first window and a prefix of the rows after it (van Herk, Gil
/// and Werman), so the cost of a line does not grow with `size`. Only those later rows are watched.
template <class Lanes>
POOLPACK_INLINE void descend_together(Lanes& way, const Descent& job, const void* const* rows,
                                      void* output, size_t count) {
  const size_t size = job.size;
  const auto line = [&](size_t i) {
    return advance<typename Lanes::State>(output, i * job.output_step);
  };
  for_each_strip(way, job.length, [&]<class S>(S strip) {
    typename S::Vectors shared, running, x;
    strip.enter_watched(shared, rows[size - 1]);
    for (size_t t = count - 1; t != size - 1; ++t) {
      strip.enter(x, rows[t]);
      strip.fold(shared, x);
    }

    strip.enter(running, rows[count - 2]);
    strip.fold(running, shared);
    for (size_t i = count - 2; strip.put(line(i), running), i-- != 0;) {
      strip.enter(x, rows[i]);
      strip.fold(running, x);
    }

    strip.enter_watched(running, rows[size]);
    for (size_t i = 1; i != count - 1; ++i) {
      strip.get(x, line(i));
      strip.fold(x, running);
      strip.put(line(i), x);
      strip.enter_watched(x, rows[size + i]);
      strip.fold(running, x);
    }
    strip.fold(running, shared);
    strip.put(line(count - 1), running);
  });
}

/// One window, whose even and odd pixels go to the two halves of the line.
template <class Lanes>
POOLPACK_INLINE void descend_split(Lanes& way, const Descent& job, const void* const* rows,
                                   void* output) {
  using State = typename Lanes::State;
  const auto split = [&]<size_t N>(Stretch<State, N> stretch) {
    Vec<State> x[N];
    Strip<Lanes, Stretch<State, N>>{way, stretch}.fold_down(x, rows, job.size);
    const auto put = [&]<class Pixel>(Pixel) {
      if constexpr (sizeof(Pixel) >= sizeof(State)) {
        const auto place = [&](size_t i) {
          const size_t pixel = job.first_pixel + stretch.start * sizeof(State) / sizeof(Pixel) + i;
          return advance<State>(output, pixel % 2 * job.odd_offset + pixel / 2 * sizeof(Pixel));
        };
        POOLPACK_UNROLL(v, N / 2) {
          const auto a = as<Pixel>(x[2 * v]);
          const auto b = as<Pixel>(x[2 * v + 1]);
          store(place(0) + v * lanes<State>, as<State>(evens(a, b)));
          store(place(1) + v * lanes<State>, as<State>(odds(a, b)));
        }
      }
    };
    if (job.split == 8)
      put(uint64_t{});
    else if (job.split == 4 || sizeof(State) == 4)
      put(uint32_t{});
    else if (job.split == 2 || sizeof(State) == 2)
      put(uint16_t{});
    else
      put(uint8_t{});
  };

  constexpr size_t pair = 2 * lanes<State>;
  size_t at = 0;
  for (; at + 2 * pair <= job.length; at += 2 * pair) POOLPACK_INLINED split(Stretch<State, 4>{at});
  for (; at < job.length; at += pair)
    POOLPACK_INLINED split(Stretch<State, 2>{at + pair <= job.length ? at : job.length - pair});
}

template <class Lanes>
POOLPACK_KERNEL bool slide_down(const Descent& given) {
  using State = typename Lanes::State;
  const Descent job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(job.together <= job.size &&
                  (job.together == 1 || (job.stride == 1 && job.split == 0)));
  POOLPACK_ASSERT(job.split == 0 || job.length >= 2 * lanes<State>);
  Lanes way(job.flip);

  for (size_t line = 0, count = 1; line < job.lines; line += count) {
    const void* const* rows = job.rows + line * job.stride;
    auto* output = advance<State>(job.output, line * job.output_step);
    count = job.lines - line < job.together ? job.lines - line : job.together;
    if (line == 0 && !job.continues) count = 1;

    if (Lanes::pairs && count == 2) {
      descend_together(way, job, rows, output, 2);
    } else if (count > 1) {
      descend_together(way, job, rows, output, count);
    } else if (sizeof(State) < 8 && job.split != 0) {
      descend_split(way, job, rows, output);
    } else {
      for_each_strip(way, job.length, [&]<class S>(S strip) {
        typename S::Vectors x;
        strip.fold_down(x, rows, job.size);
        strip.put(output, x);
      });
    }
  }
  return way.exact();
}

template <class Lanes>
POOLPACK_KERNEL bool slide_across(const Rows& given, uint64_t flip) {
  using State = typename Lanes::State;
  const Rows job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(!job.accumulate);
  Lanes way(flip);
  for_each_line<State>(job, [&](size_t, size_t offset, State* output) {
    for_each_strip(way, job.length, [&]<class S>(S strip) {
      typename S::Vectors x;
      strip.fold_across(x, job, offset);
      way.watch_results(x);
      for (Vec<State>& result : x) result = way.leave(result);
      strip.put(output, x);
    });
  });
  return way.exact();
}

}  // namespace poolpack::POOLPACK_ISA
