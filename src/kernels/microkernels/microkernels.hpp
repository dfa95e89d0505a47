// The public microkernels of poolpack/backend.hpp, as loops over the row kernels.
#pragma once

#include <cfloat>

#include "kernels/elements/clamp.hpp"
#include "kernels/elements/fill.hpp"
#include "kernels/folds/best_rows.hpp"
#include "kernels/folds/best_runs.hpp"
#include "kernels/searches/arg_rows.hpp"
#include "poolpack/backend.hpp"

namespace poolpack::POOLPACK_ISA {

/// Calls `body(first_pixel, job)` for groups of pixels, whose results stay in the first-level cache
/// from one pass to the next. Each pixel is a line, and groups are of whole pairs.
template <class T, class Body>
POOLPACK_INLINE void for_each_group(const Indirection& input, T* output, size_t output_increment,
                                    Body body) {
  POOLPACK_ASSERT(input.pixels >= 1 && input.taps >= 1 && input.channels >= 1);
  constexpr size_t group_bytes = 8 << 10;
  const size_t group = 2 + 2 * (group_bytes / 2 / (input.channels * sizeof(T)));
  const Rows all{input.pointers,   input.taps,     input.offset, 0,     output,
                 output_increment, input.channels, input.pixels, false, input.increment};
  for (size_t pixel = 0; pixel < all.lines; pixel += group) {
    Rows job = all;
    job.rows = rows_of(all, pixel);
    job.output = advance<T>(all.output, pixel * output_increment);
    job.lines = lesser(all.lines - pixel, group);
    body(pixel, job);
  }
}

/// Calls `pass(first_tap, part)` for nine of a job's taps, then for eight at a time.
template <class Pass>
POOLPACK_INLINE void for_each_pass(const Rows& job, Pass pass) {
  Rows part = job;
  for (size_t tap = 0; tap < job.taps; tap += part.taps, part.accumulate = true) {
    part.rows = job.rows + tap;
    part.taps =
        lesser(job.taps - tap, tap == 0 ? detail::first_pass_taps : detail::later_pass_taps);
    pass(tap, part);
  }
}

template <class Best>
POOLPACK_KERNEL void best_in_passes(const Rows& job) {
  for_each_pass(job, [](size_t, const Rows& part) { best_rows<Best>(part); });
}

/// Where the lists of neighbours overlap by much, as those of a wide window do, each pair of pixels
/// folds its common taps once.
template <class Best>
POOLPACK_INLINE void best_of_pixels(Rows job) {
  const size_t own = job.list_step / sizeof(void*);
  if (job.lines >= 2 && own != 0 && own < job.taps &&
      job.taps - own >= 2 * detail::later_pass_taps) {
    Rows pairs = job;
    pairs.lines = job.lines / 2;
    pairs.list_step = 2 * job.list_step;
    pairs.output_step = 2 * job.output_step;
    void* const second = advance<std::byte>(job.output, job.output_step);
    const auto fold = [&](size_t first_tap, size_t taps, void* output) {
      pairs.rows = job.rows + first_tap;
      pairs.taps = taps;
      pairs.output = output;
      best_in_passes<Best>(pairs);
    };
    fold(own, job.taps - own, job.output);
    const void* const common = job.output;
    best_rows<Best>({&common, 1, 0, pairs.output_step, second, pairs.output_step, job.length,
                     pairs.lines, false});
    pairs.accumulate = true;
    fold(0, own, job.output);
    fold(job.taps, own, second);

    if (job.lines % 2 == 0) return;
    job.rows = rows_of(job, job.lines - 1);
    job.output = advance<std::byte>(job.output, (job.lines - 1) * job.output_step);
    job.lines = 1;
  }
  best_in_passes<Best>(job);
}

/// Pixels of under two `Word`s, in one or two overlapping pieces. Broadcasting the widest word that
/// fits costs a tap one instruction, where a partial load takes several.
template <class Best, class Word = uint64_t>
POOLPACK_INLINE void best_of_small_pixels(const Rows job) {
  using T = typename Best::Element;
  const size_t bytes = job.length * sizeof(T);
  if constexpr (sizeof(Word) > sizeof(T)) {
    using Shorter = Unsigned<SignedOfSize<sizeof(Word) / 2>>;
    if (bytes < sizeof(Word)) return best_of_small_pixels<Best, Shorter>(job);
  }
  const size_t last = bytes - sizeof(Word);
  for_each_line<T>(job, [&](size_t line, size_t offset, T* output) {
    const void* const* const rows = rows_of(job, line);
    for (size_t at = 0;; at = last) {
      const auto get = [&](size_t tap) {
        return as<T>(splat(read<Word>(advance<std::byte>(rows[tap], offset + at))));
      };
      Best best;
      best.start(get(0));
      // With an even count, the first tap is taken twice.
      for (size_t tap = job.taps % 2; tap < job.taps; tap += 2) {
        best.add(get(tap));
        best.add(get(tap + 1));
      }
      write(advance<std::byte>(output, at), first(as<Word>(best.result())));
      if (at == last) break;
    }
  });
}

template <class T, class Best>
POOLPACK_KERNEL void maxpool(const Indirection* input, T* output, size_t output_increment, T low,
                             T high) {
  const bool clamps = Real<T> ? !(low < -FLT_MAX && high > FLT_MAX) : low > 0 || high < UINT8_MAX;
  for_each_group(*input, output, output_increment, [&](size_t, const Rows& job) {
    if (lanes<T> == 1 || job.length * sizeof(T) >= 16) {
      best_of_pixels<Best>(job);
    } else if constexpr (lanes<T> > 1) {
      using Exact = std::conditional_t<needs_alarm<Best>, CarefulBest<T, Order::max>, Best>;
      best_of_small_pixels<Exact>(job);
    }
    if (!clamps) return;
    clamp<T>({job.output, job.output_step, job.output, job.output_step, job.length, job.lines},
             static_cast<uint64_t>(read<Bits<T>>(&low)),
             static_cast<uint64_t>(read<Bits<T>>(&high)));
  });
}

template <class T>
POOLPACK_KERNEL void argmaxpool(const Indirection* input, T* output, size_t output_increment,
                                uint32_t* positions) {
  static constexpr uint32_t counting[detail::first_pass_taps] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  for_each_group(*input, output, output_increment, [&](size_t pixel, const Rows& job) {
    for_each_pass(job, [&](size_t first_tap, const Rows& part) {
      arg_rows<T, Order::max>(
          part, {counting, positions + pixel * job.length, job.length * sizeof(uint32_t),
                 static_cast<uint32_t>(first_tap), 0, nullptr, 0});
    });
  });
}

/// Outputs may repeat, so every fill comes before any value, and values go in among what is there.
POOLPACK_KERNEL void unpool(size_t taps, size_t channels, uint32_t pattern, const uint32_t* values,
                            const uint32_t* positions, uint32_t* const* outputs) {
  POOLPACK_ASSERT(taps >= 1 && channels >= 1);
  for_each_stretch<uint32_t, false>(channels, Tail::overlap, [&](auto stretch) {
    for (size_t tap = 0; tap < taps; ++tap) stretch.put(outputs[tap], 0, splat(pattern));
  });
  for_each_stretch<uint32_t, false>(channels, Tail::overlap, [&](auto stretch) {
    const U32 value = stretch.get(values, 0);
    const U32 position = stretch.get(positions, 0);
    for (size_t tap = 0; tap < taps; ++tap) {
      const auto here = equal(position, splat(static_cast<uint32_t>(tap)));
      stretch.put(outputs[tap], 0, select(here, value, stretch.get(outputs[tap], 0)));
    }
  });
}

template <class T, class Best>
POOLPACK_KERNEL void rmax(size_t count, const T* input, T* output) {
  best_runs<Best>({input, 0, output, 0, count, 1});
}

static void fill(size_t rows, size_t bytes, void* output, size_t stride, uint32_t pattern) {
  fill_lines({nullptr, 0, output, stride, bytes, rows}, uint64_t{pattern} << 32 | pattern);
}

}  // namespace poolpack::POOLPACK_ISA
