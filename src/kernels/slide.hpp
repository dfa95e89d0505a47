// The first half of a slide: down the columns into lines of scratch, which the row kernels then
// fold across. Each column is folded once, however many windows hold it.
#pragma once

#include "configs/assert.hpp"
#include "kernels/slide_lanes.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Descent;

/// A stretch of states, and what the loops below do to all of its vectors.
template <class Lanes, class S>
struct Strip {
  using State = typename Lanes::State;
  using Vectors = Vec<State>[S::vectors];

  Lanes& way;
  S stretch;

  POOLPACK_INLINE void enter(Vectors& x, const void* row) const {
    POOLPACK_UNROLL(v, S::vectors)
      x[v] = Lanes::enter(stretch, static_cast<const typename Lanes::Element*>(row), v);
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
  POOLPACK_INLINE void put_watched(State* line, const Vectors& x) const {
    way.watch_results(x);
    put(line, x);
  }
  POOLPACK_INLINE static void fold(Vectors& into, const Vectors& x) {
    POOLPACK_UNROLL(v, S::vectors) into[v] = Lanes::combine(into[v], x[v]);
  }
};

template <class Lanes>
POOLPACK_INLINE void descend_alone(Lanes& way, const Descent& job, const void* const* rows,
                                   typename Lanes::State* line) {
  for_each_stretch<typename Lanes::State>(job.length, Tail::overlap, [&]<class S>(S stretch) {
    const Strip<Lanes, S> strip{way, stretch};
    typename Strip<Lanes, S>::Vectors result, x;
    strip.enter_watched(result, *rows);
    for (const void* const* row = rows + 1; row != rows + job.size; ++row) {
      strip.enter_watched(x, *row);
      strip.fold(result, x);
    }
    strip.put_watched(line, result);
  });
}

/// `count` windows, each a row below the last, that all hold the rows from `count - 1` up to
/// `size`. Each is a suffix of the first window and a prefix of the rows after it (van Herk, Gil
/// and Werman), so the cost of a line does not grow with `size`.
template <class Lanes>
POOLPACK_INLINE void descend_together(Lanes& way, const Descent& job, const void* const* rows,
                                      typename Lanes::State* first, size_t count) {
  using State = typename Lanes::State;
  using Block = Strip<Lanes, Stretch<State, block_vectors>>;
  constexpr size_t block = block_vectors * lanes<State>;
  const void* const* const later = rows + job.size - 1;

  for (size_t at = 0; at < job.length; at += block) {
    const Block strip{way, {lesser(at, job.length - block)}};
    typename Block::Vectors running, x;
    // Upwards, for the suffixes.
    State* line = advance<State>(first, count * job.output_step);
    strip.enter_watched(running, *later);
    for (const void* const* row = later; row-- != rows;) {
      if (row + 1 < rows + count)
        strip.put(line = advance<State>(line, 0 - job.output_step), running);
      strip.enter(x, *row);
      strip.fold(running, x);
    }
    strip.put_watched(line = first, running);

    strip.enter_watched(running, later[1]);
    for (const void* const* row = later + 2;; ++row) {
      strip.get(x, line = advance<State>(line, job.output_step));
      strip.fold(x, running);
      strip.put_watched(line, x);
      if (row == later + count) break;
      strip.enter_watched(x, *row);
      strip.fold(running, x);
    }
  }
}

/// An exact sum adds the row that enters, and takes away the one that leaves.
template <class Lanes>
POOLPACK_INLINE void descend_running(const Descent& job, const void* const* rows,
                                     const typename Lanes::State* previous,
                                     typename Lanes::State* line) {
  const auto* leaving = static_cast<const typename Lanes::Element*>(*(rows - 1));
  const auto* entering = static_cast<const typename Lanes::Element*>(rows[job.size - 1]);
  for_each_stretch<typename Lanes::State>(job.length, Tail::exact, [&]<class S>(S stretch) {
    POOLPACK_UNROLL(v, S::vectors) {
      const auto change =
          sub(Lanes::enter(stretch, entering, v), Lanes::enter(stretch, leaving, v));
      stretch.put(line, v, add(stretch.get(previous, v), change));
    }
  });
}

/// Small windows, with the rows' pointers in registers. At a stride of 1, two lines go at once and
/// share their middle rows. Either way, a turn's last two rows are the ones not yet watched. Lines
/// are split if `Pixel` is not void. Returns how many it has written.
template <size_t Size, size_t Stride, class Pixel = void, class Lanes>
POOLPACK_INLINE size_t descend_unrolled(Lanes& way, const Descent& job) {
  using State = typename Lanes::State;
  using Pair = Strip<Lanes, Stretch<State, 2>>;
  constexpr size_t count = 2 / Stride;
  constexpr size_t height = Size + count - 1;
  constexpr size_t pair = 2 * lanes<State>;
  const size_t last = job.length - pair;

  size_t line = 0;
  for (; line + count <= job.lines; line += count) {
    const void* rows[height];
    POOLPACK_UNROLL(t, height) rows[t] = job.rows[line * Stride + t];
    // Whole pairs of vectors, and then one that overlaps them.
    for (size_t at = 0; at != job.length; at = at > last && at != job.length ? last : at) {
      State* to[2] = {advance<State>(job.output, line * job.output_step)};
      to[1] = advance<State>(to[0], job.output_step);
      if constexpr (!is<Pixel, void>) {
        const size_t pixel = job.first_pixel + at * sizeof(State) / sizeof(Pixel);
        State* const start = to[0];
        POOLPACK_UNROLL(i, 2)
          to[i] = advance<State>(
              start, (pixel + i) % 2 * job.odd_offset + (pixel + i) / 2 * sizeof(Pixel));
      }
      for (; at <= last; at += pair) {
        const Pair strip{way, {at}};
        typename Pair::Vectors x[height];
        POOLPACK_UNROLL(t, height - 2) strip.enter(x[t], rows[t]);
        POOLPACK_UNROLL(t, 2) strip.enter_watched(x[height - 2 + t], rows[height - 2 + t]);
        POOLPACK_UNROLL(t, Size - 2) strip.fold(x[1], x[t + 2]);
        strip.fold(x[0], x[1]);
        way.watch_results(x[0]);
        if constexpr (is<Pixel, void>) {
          strip.put(to[0], x[0]);
        } else {
          store(to[0], as<State>(evens(as<Pixel>(x[0][0]), as<Pixel>(x[0][1]))));
          store(to[1], as<State>(odds(as<Pixel>(x[0][0]), as<Pixel>(x[0][1]))));
          POOLPACK_UNROLL(i, 2) to[i] += lanes<State>;
        }
        if constexpr (count == 2) {
          strip.fold(x[1], x[Size]);
          strip.put_watched(to[1], x[1]);
        }
      }
    }
  }
  return line;
}

template <size_t Size, class Lanes>
POOLPACK_INLINE size_t descend_by_two(Lanes& way, const Descent& job) {
  using State = typename Lanes::State;
  if (job.split == 0) return descend_unrolled<Size, 2>(way, job);
  if constexpr (sizeof(State) < 4) {
    if (job.split == 4) return descend_unrolled<Size, 2, SignedOfSize<4 * sizeof(State)>>(way, job);
  }
  return descend_unrolled<Size, 2, Signed<State>>(way, job);
}

template <class Lanes>
POOLPACK_KERNEL bool slide_down(const Descent& given) {
  using State = typename Lanes::State;
  const Descent job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(job.together <= job.size && (job.together == 1 || job.stride == 1));
  POOLPACK_ASSERT(job.split == 0 ||
                  (Lanes::unrolled && job.length >= 2 * lanes<State> &&
                   detail::can_split(job.size, job.stride, job.split, sizeof(State))));
  Lanes way;

  size_t line = 0;
  if constexpr (Lanes::unrolled) {
    if (job.length >= 2 * lanes<State>) {
      if constexpr (!Lanes::runs) {
        if (job.stride == 1 && job.size == 3) line = descend_unrolled<3, 1>(way, job);
        if (job.stride == 1 && job.size == 5) line = descend_unrolled<5, 1>(way, job);
      }
      if (job.stride == 2 && job.size == 2) line = descend_by_two<2>(way, job);
      if (job.stride == 2 && job.size == 3) line = descend_by_two<3>(way, job);
    }
  }
  const size_t most = job.length >= block_vectors * lanes<State> ? job.together : 1;
  for (size_t count = 0; line < job.lines; line += count) {
    const void* const* rows = job.rows + line * job.stride;
    auto* output = advance<State>(job.output, line * job.output_step);
    count = Lanes::runs ? 1 : lesser(job.lines - line, most);
    if constexpr (Lanes::runs) {
      const auto* previous = line == 0 ? static_cast<const State*>(job.previous)
                                       : advance<State>(output, 0 - job.output_step);
      if (job.stride == 1 && job.size > 2 && previous != nullptr) {
        descend_running<Lanes>(job, rows, previous, output);
        continue;
      }
    } else if (count > 1) {
      descend_together(way, job, rows, output, count);
      continue;
    }
    descend_alone(way, job, rows, output);
  }
  return way.exact();
}

}  // namespace poolpack::POOLPACK_ISA
