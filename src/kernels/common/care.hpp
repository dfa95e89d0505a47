// An exact float extreme tries the quickest of best.hpp's ways first. A job goes in slices: one
// that turns out to need more care is redone with it, and so are all slices after it.
#pragma once

#include "kernels/common/best.hpp"

namespace poolpack::POOLPACK_ISA {

/// The alarms that a way needs.
template <class Best>
struct Watch {
  AlarmFor<Best> inputs;
  ZeroAlarm<typename Best::Element, Best::seeks, requires { Best::confuses_zeros; }> results;

  /// `none` if the results are right.
  [[nodiscard]] Care lacking() const {
    if (inputs.rang()) return Care::nans;
    return results.rang() ? Care::zeros : Care::none;
  }
};

/// One kernel for each degree of care. Each returns the care that it turned out to lack.
template <class Job>
struct Attempts {
  Care (*with[3])(const Job&);

  /// Does the job with `care` or more, and returns what it took.
  [[nodiscard]] Care run(const Job& job, Care care) const {
    for (Care more; (more = with[static_cast<size_t>(care)](job)) != Care::none;) care = more;
    return care;
  }
};

/// `Kernel<Way>::run` in the ways around `Best`.
template <template <class> class Kernel, class Best, class Job>
static constexpr Attempts<Job> attempts{
    {Kernel<typename Best::Quick>::run, Kernel<Best>::run, Kernel<typename Best::Careful>::run}};

template <class Job>
struct Slicer {
  const Attempts<Job>& kernels;
  Care care = Care::none;
  /// The input bytes in a slice. The first is short, since special data tends to be everywhere.
  size_t slice_bytes = 4 << 10;

  void run(const Job& slice) {
    care = kernels.run(slice, care);
    slice_bytes = 32 << 10;
  }

  /// How many of `left` units go in the next slice. It takes a short rest along.
  [[nodiscard]] size_t take(size_t left, size_t unit_bytes) const {
    if (uint64_t{left} * unit_bytes < 2 * slice_bytes) return left;
    return unit_bytes < slice_bytes ? slice_bytes / unit_bytes : 1;
  }
};

[[maybe_unused]] POOLPACK_KERNEL void run_in_slices(const Attempts<Rows>& kernels, const Rows& job,
                                                    size_t item) {
  // Lines are cut only between blocks.
  constexpr size_t cut = block_vectors * 64;
  Slicer<Rows> slicer{kernels, job.care};
  Rows slice = job;
  const size_t bytes = job.length * item;
  for (size_t line = 0; line < job.lines; line += slice.lines) {
    slice.lines = slicer.take(job.lines - line, job.taps * bytes);
    slice.rows = rows_of(job, line);
    for (size_t at = 0, part = 0; at < bytes; at += part) {
      const size_t cuts = (bytes - at) / cut;
      const size_t taken = slicer.take(cuts, job.taps * cut);
      part = taken == cuts ? bytes - at : taken * cut;
      slice.offset = job.offset + line * job.step + at;
      slice.output = advance<std::byte>(job.output, line * job.output_step + at);
      slice.length = item == 4 ? part / 4 : part / 8;
      slicer.run(slice);
    }
  }
}

[[maybe_unused]] POOLPACK_KERNEL void run_in_slices(const Attempts<Lines>& kernels,
                                                    const Lines& job, size_t item) {
  Slicer<Lines> slicer{kernels};
  const size_t bytes = job.length * item;
  // A long run cannot be cut, so its head stands in for the first slice.
  if (bytes > slicer.slice_bytes) slicer.run({job.input, 0, job.output, 0, 64, 1});
  Lines slice = job;
  for (size_t line = 0; line < job.count; line += slice.count) {
    slice.count = slicer.take(job.count - line, bytes);
    slice.input = advance<std::byte>(job.input, line * job.input_step);
    slice.output = advance<std::byte>(job.output, line * job.output_step);
    slicer.run(slice);
  }
}

/// Does the job with `Kernel<Way>::run`, in as many of the ways around `Best` as it takes.
template <template <class> class Kernel, class Best, class Job>
inline void run_exactly(const Job& job) {
  if constexpr (needs_alarm<Best>)
    run_in_slices(attempts<Kernel, Best, Job>, job, sizeof(typename Best::Element));
  else
    Kernel<Best>::run(job);
}

}  // namespace poolpack::POOLPACK_ISA
