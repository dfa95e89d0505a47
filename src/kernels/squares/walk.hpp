// What the kernels of small square windows share. They fold both ways in one loop: each column is
// folded once, down its rows, and then waits in registers for the later windows that hold it.
#pragma once

#include "configs/square_kernels.hpp"
#include "kernels/folds/sum.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Squares;

/// Moves vectors to the front of their array, over the first `Count`. LLVM would make a loop a
/// `memmove`, and so keep them in memory.
template <size_t Count, size_t Next = 0, class T, size_t N>
POOLPACK_INLINE void drop_first(Vec<T> (&x)[N]) {
  if constexpr (Next + Count < N) {
    x[Next] = x[Next + Count];
    drop_first<Count, Next + 1>(x);
  }
}

/// One plane of a job, and what is known so far of the job's results.
template <class Way, size_t Size, size_t Stride>
class SquareWalk {
 public:
  using T = typename Way::Element;
  static constexpr ptrdiff_t centre = (Size - 1) / 2;

  explicit SquareWalk(const Squares& given) : job(given) {}

  /// For an extreme, a row of padding repeats the nearest real one, which its window holds anyway.
  [[nodiscard]] POOLPACK_INLINE const T* row(size_t plane, ptrdiff_t y) const {
    const auto rows = static_cast<ptrdiff_t>(job.input.rows);
    if (Sums<Way> && (y < 0 || y >= rows)) return static_cast<const T*>(job.blank_row);
    const auto nearest = static_cast<size_t>(y < 0 ? 0 : y < rows ? y : rows - 1);
    return advance<T>(job.input.data, plane * job.input.plane_step + nearest * job.input.row_step);
  }

  [[nodiscard]] POOLPACK_INLINE T* line(size_t plane, size_t y) const {
    return advance<T>(job.output.data, plane * job.output.plane_step + y * job.output.row_step);
  }

  /// The loops watch only the `Stride` rows from each window's centre on. This watches the others.
  POOLPACK_INLINE void watch_outer_rows(size_t plane) {
    if constexpr (needs_alarm<Way>) {
      const ptrdiff_t first = job.top + centre;
      const ptrdiff_t end = first + static_cast<ptrdiff_t>(job.output.rows * Stride);
      const bool dense = job.input.pixel_step == job.channels * sizeof(T);
      const auto watch_row = [&](ptrdiff_t y) {
        for_each_input<T>(
            {row(plane, y), job.input.pixel_step, nullptr, 0, 1, dense ? 1 : job.input.columns},
            [&](const T* run) {
              const size_t length = job.channels * (dense ? job.input.columns : 1);
              for_each_stretch<T>(length, Tail::overlap, [&]<class Part>(Part part) {
                Vec<T> x[Part::vectors];
                POOLPACK_UNROLL(v, Part::vectors) x[v] = part.get(run, v);
                watch.inputs.watch(x);
              });
            });
      };
      const auto rows = static_cast<ptrdiff_t>(job.input.rows);
      for (ptrdiff_t y = 0; y < rows; ++y) {
        if (y >= first && y < end) y = end;
        if (y < rows) watch_row(y);
      }
    }
  }

  /// Makes results of some windows' folds. `count(i)` is the number of taps of one.
  template <size_t N>
  POOLPACK_INLINE void finish(Vec<T> (&x)[N], [[maybe_unused]] auto count) {
    if constexpr (Sums<Way>) {
      POOLPACK_UNROLL(i, N) x[i] = divide(x[i], count(i));
      witness_ = add(witness_, sum_of_all<N>(x));
    } else {
      POOLPACK_UNROLL(i, N) watch.results.watch(x[i]);
    }
  }

  /// For an average, `nans` says that a sum may not have been finite.
  [[nodiscard]] POOLPACK_INLINE Care lacking() const {
    if constexpr (Sums<Way>)
      return any_nan(sub(witness_, witness_)) ? Care::nans : Care::none;
    else
      return watch.lacking();
  }

  /// An attempt that has failed need not go on.
  [[nodiscard]] POOLPACK_INLINE bool gives_up(size_t y) const {
    return needs_alarm<Way> && y % 8 == 0 && lacking() != Care::none;
  }

  /// A copy, which stores cannot alias.
  const Squares job;
  Watch<Way> watch;

 private:
  Vec<T> witness_ = splat(T{0});
};

/// Does a job with `Kernel<Way, Size, Stride>::run`, and as much care as it takes.
template <template <class, size_t, size_t> class Kernel, class Way, size_t Size, size_t Stride>
inline bool fold_squares(const Squares& job) {
  if constexpr (needs_alarm<Way>) {
    static constexpr Attempts<Squares> ways{{Kernel<typename Way::Quick, Size, Stride>::run,
                                             Kernel<Way, Size, Stride>::run,
                                             Kernel<typename Way::Careful, Size, Stride>::run}};
    static_cast<void>(ways.run(job, Care::none));
    return true;
  } else {
    return Kernel<Way, Size, Stride>::run(job) == Care::none;
  }
}

}  // namespace poolpack::POOLPACK_ISA
