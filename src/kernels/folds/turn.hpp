// A run that is shorter than 16 bytes would leave lanes idle. So many such runs are turned into a
// few long rows, and each lane folds one of them.
#pragma once

#include "configs/fold_kernels.hpp"
#include "kernels/elements/transpose.hpp"
#include "kernels/folds/short_runs.hpp"

namespace poolpack::POOLPACK_ISA {

#ifndef POOLPACK_SIMD_SCALAR
/// Turns lines of `Length` elements that lie end to end, and returns how many it did. A perfect
/// shuffle doubles each element's position, so a few of them sort the elements by column.
template <class Word, size_t Length>
POOLPACK_INLINE size_t deinterleave(const Lines job) {
  // A shuffle takes an even number of vectors, and a loop four at least.
  constexpr size_t parts = Length < 4 ? 2 : 1;
  constexpr size_t group = group_lanes<Word>;
  constexpr size_t width = lanes<Word>;
  if (job.count < parts * width) return 0;
  const size_t last = job.count - parts * width;
  for (size_t next = 0; next < job.count; next += parts * width) {
    const size_t line = lesser(next, last);
    const Word* input = static_cast<const Word*>(job.input) + line * Length;
    Vec<Word> x[parts * Length];
    POOLPACK_UNROLL(v, parts * Length)
      x[v] = load_groups(input + v % Length * group + v / Length * Length * width, 16 * Length);
    interleave<parts * group>(x, std::make_index_sequence<parts * Length>());
    POOLPACK_UNROLL(v, parts * Length)
      store(advance<Word>(job.output, v / parts * job.output_step) + line + v % parts * width,
            x[v]);
  }
  return job.count;
}
#endif

/// For one side that is too short for a shuffle, with the longer loop inside.
template <class Word>
POOLPACK_INLINE void copy_strided(const void* from, size_t from_step, void* to, size_t to_step,
                                  size_t count) {
  const auto copy = [&](size_t i) {
    write(advance<Word>(to, i * to_step), read<Word>(advance<Word>(from, i * from_step)));
  };
  size_t done = 0;
  for (; done + 4 <= count; done += 4)
    POOLPACK_UNROLL(i, 4) copy(done + i);
  for (; done < count; ++done) copy(done);
}

template <class Word>
POOLPACK_KERNEL void turn(const Lines& job) {
  constexpr size_t group = group_lanes<Word>;
  const size_t step = job.input_step;
  const size_t bytes = job.length * sizeof(Word);
  if (job.length >= group) return transpose<Word>(job);
  size_t done = 0;
#ifndef POOLPACK_SIMD_SCALAR
  if constexpr (group > 2) {
    if (step == bytes && job.length == 2) done = deinterleave<Word, 2>(job);
    if (step == bytes && job.length == 3) done = deinterleave<Word, 3>(job);
    if (step == bytes && job.length == 4 && group > 4) done = deinterleave<Word, 4>(job);
  }
#endif
  // A line that is shorter than a group is read together with the next ones, if there is no gap.
  if (done == 0 && 4 * job.length > group && step != 0 && step <= bytes &&
      job.count > 2 * lanes<Word>) {
    done = job.count - ((15 - bytes) / step + 1);
    transpose<Word>({job.input, step, job.output, job.output_step, group, done});
  }
  for (size_t column = 0; column < job.length && done < job.count; ++column) {
    copy_strided<Word>(advance<Word>(job.input, done * step) + column, step,
                       advance<Word>(job.output, column * job.output_step) + done, sizeof(Word),
                       job.count - done);
  }
}

template <class Word>
POOLPACK_KERNEL void turn_back(const Lines& job) {
  constexpr size_t width = lanes<Word>;
  if (job.count >= width && job.length >= group_lanes<Word>) return transpose<Word>(job);
  size_t done = 0;
  // Whole vectors spill junk over the next line, which is written after them.
  if (sizeof(Word) >= 4 && 2 * job.count > width && job.output_step == job.count * sizeof(Word) &&
      job.length > group_lanes<Word>) {
    done = job.length - 1;
    transpose<Word>({job.input, job.input_step, job.output, job.output_step, done, width});
  }
  for (size_t line = 0; line < job.count; ++line) {
    copy_strided<Word>(advance<Word>(job.input, line * job.input_step) + done, sizeof(Word),
                       advance<Word>(job.output, done * job.output_step) + line, job.output_step,
                       job.length - done);
  }
}

/// The most runs that are turned at once, and the longest.
inline constexpr size_t most_turned_runs = 1024;
inline constexpr size_t longest_turned_run = 64;

/// Does a job for a `runs` kernel with a `rows` kernel.
template <class Word, class Result>
POOLPACK_KERNEL void fold_turned(const Lines& job, void (*fold_rows)(const Rows&)) {
  POOLPACK_ASSERT(job.length <= longest_turned_run);
  alignas(64) Word turned[(16 << 10) / sizeof(Word)];
  alignas(64) Result results[most_turned_runs];
  const size_t lines = job.length < group_lanes<Word> ? group_lanes<Word> : job.length;
  const size_t pitch = lesser(sizeof turned / lines / 64 * 64, most_turned_runs * sizeof(Word));
  const void* rows[longest_turned_run];
  for (size_t t = 0; t < job.length; ++t) rows[t] = advance<Word>(turned, t * pitch);

  const bool is_dense = job.output_step == sizeof(Result);
  for (size_t line = 0, count = 0; line < job.count; line += count) {
    count = lesser(pitch / sizeof(Word), job.count - line);
    auto* output = advance<Result>(job.output, line * job.output_step);
    turn<Word>({advance<Word>(job.input, line * job.input_step), job.input_step, turned, pitch,
                job.length, count});
    fold_rows({rows, job.length, 0, 0, is_dense ? output : results, 0, count, 1, false});
    if (!is_dense) copy_strided<Result>(results, sizeof(Result), output, job.output_step, count);
  }
}

}  // namespace poolpack::POOLPACK_ISA
