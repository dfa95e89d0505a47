// The moments of sliding windows, at a cost that does not grow with them. The windows of a block
// all hold one row. Each is a suffix of the rows up to that one and a prefix of those after it (van
// Herk, Gil and Werman), so nothing is ever taken away, and no element reaches another window.
#pragma once

#include "kernels/spread/scan.hpp"

namespace poolpack::POOLPACK_ISA {

/// Some windows of one block. The first starts at `start`, and the prefixes at `split`.
struct WindowBlock {
  const void* input;
  const void* core;
  void* output;
  size_t outputs;
  int64_t start;
  int64_t split;
};

/// `is_whole` says that the windows have a stride of 1, and that no end of the input cuts them.
template <class T, Held input_kind, bool is_whole, class S, class Put>
POOLPACK_INLINE void slide_block(const Slide& job, const WindowBlock& block, S stretch, Vec<T> one,
                                 Put put) {
  const size_t row_step = job.input.row_step;
  const int64_t split = is_whole ? block.split : clamped(block.split, job.rows);
  const size_t split_offset = static_cast<size_t>(split) * row_step;
  const auto scan_from = [&](size_t offset, size_t step) {
    return Scan<T, input_kind, S>{stretch,    block.input, job.input.plane_step, offset, step,
                                  job.period, one};
  };
  // A suffix of fewer lanes than a vector spills over the place of the next one.
  const size_t pitch = stretch.count * sizeof(T);
  constexpr Stretch<T, 1> whole{0};
  T* kept = job.suffixes;

  auto suffix = scan_from(split_offset - row_step, 0 - row_step);
  if (input_kind == Held::gapped && block.core != nullptr) {
    const auto core = Moments<T>::get(stretch, 0, block.core, job.cores.plane_step);
    suffix.moments[0] = core.about(core.mean());
  }
  int64_t row = split;
  int64_t start = block.start + static_cast<int64_t>(block.outputs - 1) * job.stride;
  if constexpr (is_whole) {
    suffix.start();
    for (; row > start + 1; --row) suffix.take_row();
  }
  for (size_t left = block.outputs;; start -= job.stride) {
    if constexpr (is_whole) {
      suffix.take_row();
    } else {
      const int64_t stop = start < 0 ? 0 : start;
      if (row == split && row > stop) suffix.start();
      for (; row > stop; --row) suffix.take_row();
    }
    if (--left == 0) break;
    suffix.moments[0].put(whole, 0, kept, pitch);
    kept += detail::moment_count * stretch.count;
  }

  auto prefix = scan_from(split_offset, row_step);
  int64_t end = block.start + job.size;
  const int64_t last_end = end + static_cast<int64_t>(block.outputs - 1) * job.stride;
  if ((is_whole ? last_end : clamped(last_end, job.rows)) > split) prefix.start();
  Moments<T> window = suffix.moments[0];
  row = split;
  // Only a block that a tile cuts has a prefix for its first window.
  if (end != block.split) {
    for (const int64_t stop = clamped(end, job.rows); row < stop; ++row) prefix.take_row();
    if (row != split) window.take(prefix.moments[0]);
  }
  void* output = block.output;
  for (size_t left = block.outputs;;) {
    put(window, output);
    if (--left == 0) return;
    output = advance<T>(output, job.output.row_step);
    if constexpr (is_whole) {
      prefix.take_row();
    } else {
      end += job.stride;
      for (const int64_t stop = end < job.rows ? end : job.rows; row < stop; ++row)
        prefix.take_row();
    }
    kept -= detail::moment_count * stretch.count;
    window = Moments<T>::get(whole, 0, kept, pitch);
    if (is_whole || row != split) window.take(prefix.moments[0]);
  }
}

template <class T, Held input_kind, bool finishes>
POOLPACK_KERNEL void slide(const Slide& given) {
  const Slide job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(job.lines >= 1 && job.length >= 1 && job.place < job.block && job.period >= 1);
  POOLPACK_ASSERT(static_cast<int64_t>(job.block - 1) * job.stride < job.size);
  const Finisher<T> finish(job.spread);
  const Vec<T> one = held(splat(T{1}));
  for (size_t line = 0; line < job.lines; ++line) {
    WindowBlock block{};
    block.input = advance<T>(job.input.data, line * job.input.line_step);
    if (job.cores.data != nullptr)
      block.core = advance<T>(job.cores.data, line * job.cores.line_step);
    for (size_t done = 0, place = job.place; done < job.outputs; done += block.outputs, place = 0) {
      block.output =
          advance<T>(job.output.data, line * job.output.line_step + done * job.output.row_step);
      block.outputs = lesser(job.block - place, job.outputs - done);
      block.start = job.first + static_cast<int64_t>(done) * job.stride;
      block.split = block.start + job.size - static_cast<int64_t>(place) * job.stride;
      const auto slide_stretch = [&]<bool is_whole>(Stretch<T, 1> stretch) {
        slide_block<T, input_kind, is_whole>(
            job, block, stretch, one, [&](const Moments<T>& window, void* output) {
              if constexpr (finishes)
                stretch.put(static_cast<T*>(output), 0, finish(window));
              else
                window.put(stretch, 0, output, job.output.plane_step);
            });
      };
      const int64_t last_end = block.start + static_cast<int64_t>(block.outputs - 1) + job.size;
      if (job.stride == 1 && block.start >= 0 && last_end <= job.rows && job.length >= lanes<T>) {
        for (size_t at = 0; at < job.length; at += lanes<T>)
          POOLPACK_INLINED slide_stretch.template operator()<true>(
              {lesser(at, job.length - lanes<T>)});
        continue;
      }
      for_each_stretch<T, false>(job.length, Tail::overlap, [&](auto stretch) {
        POOLPACK_INLINED slide_stretch.template operator()<false>(stretch);
      });
    }
  }
}

}  // namespace poolpack::POOLPACK_ISA
