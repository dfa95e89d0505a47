// Folding a short run across the lanes costs more than reading it. So `lanes` runs go side by side,
// 16 bytes of each at a time, and one tree of shuffles then leaves each run's result in a lane.
#pragma once

#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// The lanes in a group of 16 bytes, which are the most that a quick shuffle mixes.
template <class T>
inline constexpr size_t group_lanes = lanes<T> == 1 ? 1 : 16 / sizeof(T);

/// Folds the lanes of each group of each vector, upper half into lower. Lane i of a group of the
/// result is from vector i. That takes three instructions a vector, however many lanes it has.
template <class T, class Fold>
POOLPACK_INLINE Vec<T> fold_groups(const Vec<T> (&vectors)[group_lanes<T>],
                                   [[maybe_unused]] Fold fold) {
  Vec<T> x[group_lanes<T>];
  POOLPACK_UNROLL(v, group_lanes<T>) x[v] = vectors[v];
  if constexpr (lanes<T> > 1) {
    POOLPACK_UNROLL(round, 4) {
      const size_t half = group_lanes<T> / 2 >> round;
      POOLPACK_UNROLL(v, half) x[v] = fold(zip<0>(x[v], x[v + half]), zip<1>(x[v], x[v + half]));
    }
  }
  return x[0];
}

/// Writes the first `count` lanes, `step` bytes apart.
template <size_t Lanes, class T>
POOLPACK_INLINE void store_lanes(void* to, size_t step, Vec<T> x, size_t count = Lanes) {
  if (step != sizeof(T) || count != Lanes) {
    T results[lanes<T>];
    store(results, x);
    for (size_t i = 0; i < count; ++i)
      write(advance<T>(to, i * step), read<Signed<T>>(results + i));
  } else if constexpr (Lanes == lanes<T>) {
    store(static_cast<T*>(to), x);
  } else {
    store_low<Lanes>(static_cast<T*>(to), x);
  }
}

/// `lanes<T>` runs, in `group_lanes<T>` vectors.
template <class T>
struct ShortRuns {
  const T* first;
  size_t step;

  /// A group of elements from `at` on, of run v and of every `group_lanes<T>`th after it.
  [[nodiscard]] POOLPACK_INLINE Vec<T> get(size_t v, size_t at) const {
    return load_groups(advance<T>(first + at, v * step), group_lanes<T> * step);
  }
};

/// Whether there are enough runs for that, from a group up to `longest` elements long.
template <class T>
inline bool go_side_by_side(const Lines& job, size_t longest) {
  return lanes<T> > 1 && job.count >= lanes<T> && job.length >= group_lanes<T> &&
         job.length <= longest;
}

/// Writes the vectors that `fold(runs)` gives, which have a result for each run.
template <class T, class Fold>
POOLPACK_INLINE void fold_side_by_side(const Lines job, Fold fold) {
  const size_t last = job.count - lanes<T>;
  for (size_t next = 0; next < job.count; next += lanes<T>) {
    const size_t line = lesser(next, last);
    const ShortRuns<T> runs{advance<T>(job.input, line * job.input_step), job.input_step};
    POOLPACK_INLINED store_lanes<lanes<T>>(advance<std::byte>(job.output, line * job.output_step),
                                           job.output_step, fold(runs));
  }
}

}  // namespace poolpack::POOLPACK_ISA
