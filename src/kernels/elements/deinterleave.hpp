// Splits a row into its phases, so that the taps of a strided window become plain rows.
#pragma once

#include "configs/element_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// Writes `Phases` phases from `first` on. `split(from, x)` has a vector of each.
template <class Word, size_t Phases>
POOLPACK_INLINE void write_phases(const detail::Phases& job, size_t first, auto split) {
  const size_t step = job.output_step;
  const size_t advance_by = job.stride * lanes<Word>;
  const Word* input = static_cast<const Word*>(job.input) + first;
  auto* output = advance<Word>(job.output, first * step);
  for (const Word* end = output + job.length; output < end; output += lanes<Word>) {
    Vec<Word> x[16 / sizeof(Word)];
    POOLPACK_INLINED split(input, x);
    POOLPACK_UNROLL(p, Phases) store(advance<Word>(output, p * step), x[p]);
    input += advance_by;
  }
}

template <class Word>
POOLPACK_KERNEL void deinterleave(const detail::Phases& given) {
  constexpr size_t group = 16 / sizeof(Word);
  const detail::Phases job = given;  // A copy, which stores cannot alias.
  if (job.stride == 2) {
    return write_phases<Word, 2>(job, 0, [](const Word* from, auto& x) {
      const Vec<Word> a = load(from);
      const Vec<Word> b = load(from + lanes<Word>);
      x[0] = evens(a, b);
      x[1] = odds(a, b);
    });
  }
  const auto transposed = [&](const Word* from, auto& x) {
    load_columns(from, job.stride * sizeof(Word), x);
  };
  for (size_t first = 0; first < job.count; first += group) {
    if (job.count - first < group)
      write_phases<Word, group - 1>(job, first, transposed);
    else
      write_phases<Word, group>(job, first, transposed);
  }
}

}  // namespace poolpack::POOLPACK_ISA
