// An exact float extreme tries the quickest of best.hpp's ways first. A job goes in slices: one
// that raises a doubt is redone in the way that settles it, and so are all slices after it.
#pragma once

#include "kernels/best.hpp"

namespace poolpack::POOLPACK_ISA {

/// What a way may have got wrong. It is also the rung of the way that gets it right.
enum class Doubt : uint8_t { none, zeros, nans };

/// The alarms that a way needs.
template <class Best>
struct Watch {
  AlarmFor<Best> inputs;
  ZeroAlarm<typename Best::Element, Best::seeks, requires { Best::confuses_zeros; }> results;

  [[nodiscard]] Doubt doubt() const {
    if (inputs.rang()) return Doubt::nans;
    return results.rang() ? Doubt::zeros : Doubt::none;
  }
};

template <class Job>
struct Ladder {
  Doubt (*ways[3])(const Job&);
};

template <class Job>
struct Climb {
  const Ladder<Job>& ladder;
  size_t rung = 0;
  /// The input bytes in a slice. The first is short, since special data tends to be everywhere.
  size_t slice_bytes = 4 << 10;

  void run(const Job& slice) {
    for (Doubt doubt; (doubt = ladder.ways[rung](slice)) != Doubt::none;)
      rung = static_cast<size_t>(doubt);
    slice_bytes = 32 << 10;
  }

  /// How many of `left` units go in the next slice. It takes a short rest along.
  [[nodiscard]] size_t take(size_t left, size_t unit_bytes) const {
    if (uint64_t{left} * unit_bytes < 2 * slice_bytes) return left;
    return unit_bytes < slice_bytes ? slice_bytes / unit_bytes : 1;
  }
};

[[maybe_unused]] POOLPACK_KERNEL void climb(const Ladder<Rows>& ladder, const Rows& job,
                                            size_t item) {
  // Lines are cut only between blocks.
  constexpr size_t cut = block_vectors * 64;
  Climb<Rows> way{ladder};
  Rows slice = job;
  const size_t bytes = job.length * item;
  for (size_t line = 0; line < job.lines; line += slice.lines) {
    slice.lines = way.take(job.lines - line, job.taps * bytes);
    slice.rows = rows_of(job, line);
    for (size_t at = 0, part = 0; at < bytes; at += part) {
      const size_t cuts = (bytes - at) / cut;
      const size_t taken = way.take(cuts, job.taps * cut);
      part = taken == cuts ? bytes - at : taken * cut;
      slice.offset = job.offset + line * job.step + at;
      slice.output = advance<std::byte>(job.output, line * job.output_step + at);
      slice.length = item == 4 ? part / 4 : part / 8;
      way.run(slice);
    }
  }
}

[[maybe_unused]] POOLPACK_KERNEL void climb(const Ladder<Lines>& ladder, const Lines& job,
                                            size_t item) {
  Climb<Lines> way{ladder};
  const size_t bytes = job.length * item;
  // A long run cannot be cut, so its head stands in for the first slice.
  if (bytes > way.slice_bytes) way.run({job.input, 0, job.output, 0, 64, 1});
  Lines slice = job;
  for (size_t line = 0; line < job.count; line += slice.count) {
    slice.count = way.take(job.count - line, bytes);
    slice.input = advance<std::byte>(job.input, line * job.input_step);
    slice.output = advance<std::byte>(job.output, line * job.output_step);
    way.run(slice);
  }
}

/// Does the job with `Kernel<Way>::run`, in as many of the ways around `Best` as it takes.
template <template <class> class Kernel, class Best, class Job>
inline void run_exactly(const Job& job) {
  if constexpr (needs_alarm<Best>) {
    static constexpr Ladder<Job> ladder{{Kernel<typename Best::Quick>::run, Kernel<Best>::run,
                                         Kernel<typename Best::Careful>::run}};
    climb(ladder, job, sizeof(typename Best::Element));
  } else {
    Kernel<Best>::run(job);
  }
}

}  // namespace poolpack::POOLPACK_ISA
