// Turns lines into columns: planes into channels and back, and short runs into rows.
#pragma once

#include "configs/element_kernels.hpp"
#include "kernels/common/preconditions.hpp"

namespace poolpack::POOLPACK_ISA {

/// The columns that are transposed at once.
template <class Word>
inline constexpr size_t group_columns = detail::transposed_bytes / sizeof(Word);

template <class Word>
POOLPACK_KERNEL void transpose(const Lines& given) {
  expect<uint8_t, uint8_t>(given);
  const Lines job = given;  // A copy, which stores cannot alias.
  constexpr size_t width = lanes<Word>;
  constexpr size_t group = group_columns<Word>;
  if (job.length < group || job.count < width) {
    for (size_t column = 0; column < job.length; ++column) {
      const Word* input = static_cast<const Word*>(job.input) + column;
      auto* output = advance<Word>(job.output, column * job.output_step);
      for (size_t line = 0; line < job.count; ++line)
        write(output + line, read<Word>(advance<Word>(input, line * job.input_step)));
    }
    return;
  }
  // The last columns, and the last lines, overlap those before them.
  const size_t last_column = job.length - group;
  const size_t last_line = job.count - width;
  for (size_t column = 0;; column = lesser(column + group, last_column)) {
    const Word* input = static_cast<const Word*>(job.input) + column;
    auto* output = advance<Word>(job.output, column * job.output_step);
    for (size_t line = 0;; line = lesser(line + width, last_line)) {
      Vec<Word> x[group];
      load_columns(advance<Word>(input, line * job.input_step), job.input_step, x);
      POOLPACK_UNROLL(v, group) store(advance<Word>(output + line, v * job.output_step), x[v]);
      if (line == last_line) break;
    }
    if (column == last_column) return;
  }
}

}  // namespace poolpack::POOLPACK_ISA
