// Folding a run across the lanes costs more than reading a short one. So short runs are transposed,
// and each lane folds one of them: float32 in registers, and the rest by their type's rows kernel.
#pragma once

#include "configs/fold_kernels.hpp"
#include "kernels/elements/transpose.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T>
inline bool fold_in_registers(const Lines& job) {
  return is<T, float> && lanes<T> > 1 && job.length >= 4 && job.length <= detail::short_run_limit &&
         job.count >= lanes<T> && job.output_step == sizeof(T);
}

/// Writes `finish(state)` for each run, where `start(x)` makes the state from its first four
/// elements and `add(state, x)` folds in each later four. To end with the run, the second
/// four may repeat some of the first.
template <class Start, class Add, class Finish>
POOLPACK_INLINE void fold_short_runs(const Lines job, Start start, Add add, Finish finish) {
  const size_t last = job.count - lanes<float>;
  for (size_t line = 0;; line = lesser(line + lanes<float>, last)) {
    const auto* runs = advance<float>(job.input, line * job.input_step);
    F32 x[4];
    load_columns(runs, job.input_step, x);
    auto state = start(x);
    for (size_t at = (job.length - 1) % 4 + 1; at < job.length; at += 4) {
      load_columns(runs + at, job.input_step, x);
      POOLPACK_INLINED add(state, x);
    }
    store(static_cast<float*>(job.output) + line, as<float>(finish(state)));
    if (line == last) return;
  }
}

/// The most runs that `fold_as_rows` hands on at once.
inline constexpr size_t run_batch = 256;

template <class Word, class Result>
POOLPACK_KERNEL void fold_transposed(const Lines& job, void (*fold_rows)(const Rows&)) {
  constexpr size_t group = group_columns<Word>;
  alignas(64) Word columns[2 * detail::short_run_limit * lanes<Word>];
  alignas(64) Result results[run_batch];
  const size_t length = job.length;
  const size_t room = sizeof columns / sizeof(Word) / (length < group ? group : length);
  const size_t batch = lesser(room / lanes<Word> * lanes<Word>, run_batch);
  const void* rows[detail::short_run_limit];
  for (size_t t = 0; t < length; ++t) rows[t] = columns + t * batch;

  // A run that is shorter than a group is read together with the next ones, if there is no gap.
  const size_t step = job.input_step;
  const size_t bytes = length * sizeof(Word);
  const bool borrows = length < group && step != 0 && step <= bytes;
  const size_t borrowers = borrows ? job.count - lesser(job.count, (15 - bytes) / step + 1) : 0;

  for (size_t line = 0; line < job.count; line += batch) {
    const size_t count = lesser(batch, job.count - line);
    const size_t early = lesser(count, borrowers - lesser(borrowers, line));
    const auto* runs = advance<Word>(job.input, line * step);
    if (early != 0) transpose<Word>({runs, step, columns, batch * sizeof(Word), group, early});
    if (early != count) {
      transpose<Word>({advance<Word>(runs, early * step), step, columns + early,
                       batch * sizeof(Word), length, count - early});
    }
    auto* output = advance<Result>(job.output, line * job.output_step);
    const bool dense = job.output_step == sizeof(Result);
    fold_rows({rows, length, 0, 0, dense ? output : results, 0, count, 1, false});
    for (size_t i = 0; !dense && i < count; ++i)
      write(advance<Result>(output, i * job.output_step), read<Result>(results + i));
  }
}

/// Does the job with a rows kernel and returns true, if that pays.
template <class T, class Result>
inline bool fold_as_rows(const Lines& job, void (*fold_rows)(const Rows&)) {
  if constexpr (lanes<T> == 1) {
    return false;
  } else {
    if (job.length > detail::short_run_limit || job.length * sizeof(T) > detail::short_run_bytes ||
        job.count < lanes<T> || fold_in_registers<T>(job))
      return false;
    fold_transposed<Unsigned<T>, Unsigned<Result>>(job, fold_rows);
    return true;
  }
}

}  // namespace poolpack::POOLPACK_ISA
