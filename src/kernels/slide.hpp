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

  size_t at = 0;
  do {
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
  } while ((at += block) < job.length);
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
/// share their middle rows. Either way, a turn's last two rows are the ones not yet watched.
/// Returns how many lines it has written.
template <size_t Size, size_t Stride, class Lanes>
POOLPACK_INLINE size_t descend_unrolled(Lanes& way, const Descent& job) {
  using State = typename Lanes::State;
  using Pair = Strip<Lanes, Stretch<State, 2>>;
  constexpr size_t count = 2 / Stride;
  constexpr size_t height = Size + count - 1;
  constexpr size_t pair = 2 * lanes<State>;
  size_t line = 0;
  for (; line + count <= job.lines; line += count) {
    const void* rows[height];
    POOLPACK_UNROLL(t, height) rows[t] = job.rows[line * Stride + t];
    auto* const to = advance<State>(job.output, line * job.output_step);
    size_t at = 0;
    do {
      const Pair strip{way, {lesser(at, job.length - pair)}};
      typename Pair::Vectors x[height];
      POOLPACK_UNROLL(t, height - 2) strip.enter(x[t], rows[t]);
      POOLPACK_UNROLL(t, 2) strip.enter_watched(x[height - 2 + t], rows[height - 2 + t]);
      POOLPACK_UNROLL(t, Size - 2) strip.fold(x[1], x[t + 2]);
      POOLPACK_UNROLL(i, count) {
        strip.fold(x[i * Size], x[1]);
        strip.put_watched(advance<State>(to, i * job.output_step), x[i * Size]);
      }
    } while ((at += pair) < job.length);
  }
  return line;
}

/// Does as many lines as it can, if the windows are among the `unrolled_windows`.
template <size_t Index = 0, class Lanes>
POOLPACK_INLINE size_t descend_if_unrolled(Lanes& way, const Descent& job) {
  if constexpr (Index < sizeof detail::unrolled_windows / sizeof(detail::Square)) {
    constexpr detail::Square window = detail::unrolled_windows[Index];
    if constexpr (!Lanes::runs || window.stride != 1) {
      if (job.size == window.size && job.stride == window.stride)
        return descend_unrolled<window.size, window.stride>(way, job);
    }
    return descend_if_unrolled<Index + 1>(way, job);
  }
  return 0;
}

template <class Lanes>
POOLPACK_KERNEL bool slide_down(const Descent& given) {
  using State = typename Lanes::State;
  const Descent job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(job.together <= job.size && (job.together == 1 || job.stride == 1));
  Lanes way;
  size_t line = 0;
  if constexpr (Lanes::unrolled) {
    if (job.length >= 2 * lanes<State>) line = descend_if_unrolled(way, job);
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
