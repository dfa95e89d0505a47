// Turns planes into channels and back, for planes whose rows are too short to fill the vectors.
#pragma once

#include "kernels/lanes.hpp"

namespace poolpack::POOLPACK_ISA {

POOLPACK_KERNEL void transpose(const Lines& given) {
  const Lines job = given;  // A copy, which stores cannot alias.
  constexpr size_t width = lanes<float>;
  if (job.length < 4 || job.count < width) {
    for (size_t line = 0; line < job.count; ++line) {
      const auto* input = advance<float>(job.input, line * job.input_step);
      for (size_t column = 0; column < job.length; ++column)
        std::memcpy(advance<float>(job.output, column * job.output_step) + line, input + column, 4);
    }
    return;
  }
  // The last four columns, and the last lines, overlap those before them.
  const size_t last_column = job.length - 4;
  const size_t last_line = job.count - width;
  for (size_t column = 0;; column = column + 4 < last_column ? column + 4 : last_column) {
    const float* input = static_cast<const float*>(job.input) + column;
    auto* output = advance<float>(job.output, column * job.output_step);
    for (size_t line = 0;; line = line + width < last_line ? line + width : last_line) {
      F32 x[4];
      load_columns(advance<float>(input, line * job.input_step), job.input_step, x);
      POOLPACK_UNROLL(v, 4) store(advance<float>(output + line, v * job.output_step), x[v]);
      if (line == last_line) break;
    }
    if (column == last_column) return;
  }
}

}  // namespace poolpack::POOLPACK_ISA
