// Folding a run across the lanes costs more than reading a short one. So short runs of floats are
// transposed as they are read, and each lane folds one of them.
#pragma once

#include "kernels/lanes.hpp"

namespace poolpack::POOLPACK_ISA {

inline bool are_short_runs(const Lines& job) {
  return lanes<float> > 1 && job.length >= 4 && job.length <= detail::short_run_limit &&
         job.count >= lanes<float> && job.output_step == 4;
}

/// Writes `finish(state)` for each run, where `start(x)` makes the state from its first four
/// elements and `add(state, x)` folds in each later four. To end with the run, the second
/// four may repeat some of the first.
template <class T, class Start, class Add, class Finish>
POOLPACK_INLINE void fold_short_runs(const Lines job, Start start, Add add, Finish finish) {
  const size_t last = job.count - lanes<float>;
  for (size_t line = 0;; line = line + lanes<float> < last ? line + lanes<float> : last) {
    const auto* runs = advance<T>(job.input, line * job.input_step);
    Vec<T> x[4];
    load_columns(runs, job.input_step, x);
    auto state = start(x);
    for (size_t at = (job.length - 1) % 4 + 1; at < job.length; at += 4) {
      load_columns(runs + at, job.input_step, x);
      POOLPACK_INLINED add(state, x);
    }
    store(static_cast<T*>(job.output) + line, as<T>(finish(state)));
    if (line == last) return;
  }
}

}  // namespace poolpack::POOLPACK_ISA
