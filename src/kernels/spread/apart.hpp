// The moments of windows that do not overlap, such as a whole axis.
#pragma once

#include "kernels/spread/scan.hpp"

namespace poolpack::POOLPACK_ISA {

/// As many vectors as keep their moments in 16 registers.
template <Held input_kind>
inline constexpr size_t scanned_vectors = input_kind == Held::elements ? 4
                                          : input_kind == Held::gapped ? 2
                                                                       : 1;

template <class T, Held input_kind, bool finishes>
POOLPACK_KERNEL void fold_apart(const Slide& given) {
  const Slide job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(job.lines >= 1 && job.length >= 1 && job.period >= 1);
  constexpr size_t vectors = scanned_vectors<input_kind>;
  const Finisher<T> finish(job.spread);
  const Vec<T> one = held(splat(T{1}));
  for (size_t line = 0; line < job.lines; ++line) {
    const T* const input = advance<T>(job.input.data, line * job.input.line_step);
    for (size_t i = 0; i < job.outputs; ++i) {
      T* const output =
          advance<T>(job.output.data, line * job.output.line_step + i * job.output.row_step);
      const int64_t start = job.first + static_cast<int64_t>(i) * job.stride;
      const auto first = static_cast<size_t>(clamped(start, job.rows));
      const size_t rows = static_cast<size_t>(clamped(start + job.size, job.rows)) - first;
      const auto fold = [&]<class S>(S stretch) {
        Scan<T, input_kind, S> scan{
            stretch,    input, job.input.plane_step, first * job.input.row_step, job.input.row_step,
            job.period, one};
        if (rows != 0) scan.start();
        for (size_t left = rows; left != 0; --left) scan.take_row();
        POOLPACK_UNROLL(v, S::vectors) {
          if constexpr (finishes)
            stretch.put(output, v, finish(scan.moments[v]));
          else
            scan.moments[v].put(stretch, v, output, job.output.plane_step);
        }
      };
      size_t at = 0;
      for (; at + vectors * lanes<T> <= job.length; at += vectors * lanes<T>)
        POOLPACK_INLINED fold(Stretch<T, vectors>{at});
      for (; at < job.length; at += lanes<T>)
        POOLPACK_INLINED fold(Stretch<T, 1>{at, lesser(lanes<T>, job.length - at)});
    }
  }
}

}  // namespace poolpack::POOLPACK_ISA
