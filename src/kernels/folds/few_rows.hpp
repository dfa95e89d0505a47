// Most passes of a separable window fold up to five rows. With the count fixed, the rows' places
// stay in registers, and no loop over them is left.
#pragma once

#include "configs/fold_kernels.hpp"
#include "kernels/folds/summing.hpp"

namespace poolpack::POOLPACK_ISA {

/// The two loops over a job's blocks. Short lines are walked down, so the inner one is never short.
struct Sweep {
  struct Loop {
    size_t count, input_step, output_step;
  };
  Loop outer;
  Loop inner;
};

/// It is apart from the loops, since V8 would choose anew on every turn.
[[maybe_unused]] POOLPACK_KERNEL Sweep plan_sweep(const Rows& job, const Sweep::Loop& along) {
  const Sweep::Loop down{job.lines, job.step, job.output_step};
  return along.count < lesser(job.lines, block_vectors) ? Sweep{along, down} : Sweep{down, along};
}

/// Calls `body(stretch, input, output)` all over a job's lines, which fill a vector. `input` is in
/// the first row.
template <class Lane, class Term, class Out = Lane, class Body>
POOLPACK_INLINE void sweep_lines(const Rows& job, Body body) {
  constexpr size_t width = lanes<Lane>;
  constexpr size_t block = block_vectors * width;
  const auto walk = [&](auto stretch, const Term* input, Out* output, Sweep::Loop loop) {
    do {
      POOLPACK_INLINED body(stretch, input, output);
      input = advance<Term>(input, loop.input_step);
      output = advance<Out>(output, loop.output_step);
    } while (--loop.count != 0);
  };

  const auto* const input = advance<Term>(job.rows[0], job.offset);
  auto* const output = static_cast<Out*>(job.output);
  const size_t length = job.length;
  const Sweep::Loop down{job.lines, job.step, job.output_step};
  const auto [outer, inner] =
      plan_sweep(job, {length / block, block * sizeof(Term), block * sizeof(Out)});
  for (size_t i = 0; i != outer.count; ++i) {
    POOLPACK_INLINED walk(Stretch<Lane, block_vectors>{0},
                          advance<Term>(input, i * outer.input_step),
                          advance<Out>(output, i * outer.output_step), inner);
  }
  for (size_t next = length / block * block; next < length; next += width) {
    const size_t at = lesser(next, length - width);
    POOLPACK_INLINED walk(Stretch<Lane, 1>{0}, input + at, output + at, down);
  }
}

/// It wraps if `to` comes first.
inline size_t bytes_between(const void* from, const void* to) {
  return reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from);
}

/// Where a job's rows lie, from its first.
template <size_t Taps>
struct FixedRows {
  size_t gaps[Taps];

  POOLPACK_INLINE explicit FixedRows(const Rows& job) {
    POOLPACK_UNROLL(t, Taps) gaps[t] = bytes_between(job.rows[0], job.rows[t]);
  }

  template <class T>
  [[nodiscard]] POOLPACK_INLINE const T* from(const T* first, size_t tap) const {
    return tap == 0 ? first : advance<T>(first, gaps[tap]);
  }
};

/// Only the last `Watched` rows are watched for NaNs.
template <class Way, size_t Taps, size_t Watched = Taps>
POOLPACK_KERNEL Care fold_fixed_rows(const Rows& job) {
  using T = typename Way::Element;
  const FixedRows<Taps> rows(job);
  Watch<Way> watch;
  sweep_lines<T, TermOf<Way>>(job, [&]<class Part>(Part stretch, const auto* input, T* output) {
    POOLPACK_UNROLL(v, Part::vectors) {
      Vec<T> x[Taps];
      Vec<T> fresh[Watched];
      POOLPACK_UNROLL(t, Taps) x[t] = enter<Way>(stretch, rows.from(input, t), v);
      POOLPACK_UNROLL(t, Watched) fresh[t] = x[Taps - Watched + t];
      const Vec<T> result = best_of_all<Way>(x).result();
      watch.inputs.watch_now(fresh);
      watch.results.watch(result);
      stretch.put(output, v, result);
    }
  });
  return watch.lacking();
}

template <class Way>
inline bool has_few_rows(const Rows& job) {
  constexpr size_t width = lanes<typename Way::Element>;
  return job.taps <= detail::most_fixed_taps && job.length >= width && !job.accumulate &&
         job.list_step == 0;
}

/// Calls `visit<Taps>()` with a number of taps from 1 to `most_fixed_taps`.
template <size_t Most = detail::most_fixed_taps>
POOLPACK_INLINE auto with_fixed_taps(size_t taps, auto visit) {
  if constexpr (Most > 1) {
    if (taps < Most) return with_fixed_taps<Most - 1>(taps, visit);
  }
  return visit.template operator()<Most>();
}

/// For a job that `has_few_rows`. All but its last `fresh` rows have been watched before.
template <class Way>
static Care fold_few_rows(const Rows& job, size_t fresh = detail::most_fixed_taps) {
  return with_fixed_taps(job.taps, [&]<size_t Taps>() {
    if constexpr (needs_alarm<Way>) {
      return with_fixed_taps<Taps>(
          fresh, [&]<size_t Watched>() { return fold_fixed_rows<Way, Taps, Watched>(job); });
    } else {
      return fold_fixed_rows<Way, Taps>(job);
    }
  });
}

}  // namespace poolpack::POOLPACK_ISA
