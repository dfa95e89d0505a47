// Maxima of small windows on rows of single elements, in one pass. The rows are folded first, and
// then each vector with its neighbours, shifted in registers: no scratch, no margins and no
// de-interleaving.
#pragma once

#include <iterator>
#include <utility>

#include "kernels/best.hpp"
#include "kernels/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Slide;

inline F32 lowest_floats() { return splat_bits<float>(FloatBits<float>::infinity | INT32_MIN); }

template <class Best, size_t N>
POOLPACK_INLINE F32 best_floats(const F32 (&x)[N]) {
  Vec<typename Best::Element> elements[N];
  POOLPACK_UNROLL(v, N) elements[v] = as<typename Best::Element>(x[v]);
  return as<float>(best_of_all<Best>(elements).result());
}

/// Three stretches of a row in a queue, the middle of which has all its neighbours.
template <Slide slide>
struct Conveyor {
  static constexpr int stride = slide.stride;

  /// One for each place in the stride.
  struct Phase {
    F32 older;
    F32 middle = lowest_floats();
    F32 newer = lowest_floats();

    void push(F32 x) {
      older = middle;
      middle = newer;
      newer = x;
    }
  } phases[stride];

  POOLPACK_INLINE void push(const F32 (&columns)[stride]) {
    if constexpr (stride == 1) {
      phases[0].push(columns[0]);
    } else {
      phases[0].push(evens(columns[0], columns[1]));
      phases[1].push(odds(columns[0], columns[1]));
    }
  }

  /// The elements `Offset` places after those that the middle's strides start at.
  template <int Offset>
  [[nodiscard]] POOLPACK_INLINE F32 neighbours() const {
    constexpr int phase = (Offset % stride + stride) % stride;
    constexpr int shift = (Offset - phase) / stride;
    if constexpr (shift < 0)
      return shifted<lanes<float> + shift>(phases[phase].older, phases[phase].middle);
    else if constexpr (shift > 0)
      return shifted<shift>(phases[phase].middle, phases[phase].newer);
    else
      return phases[phase].middle;
  }

  template <class Best, int... Tap>
  [[nodiscard]] POOLPACK_INLINE F32 fold(std::integer_sequence<int, Tap...> /*taps*/,
                                         bool padded) const {
    if constexpr (slide.or_unpadded) {
      if (!padded) return best_floats<Best>({neighbours<Tap>()...});
    }
    return best_floats<Best>({neighbours<Tap - slide.before>()...});
  }
};

/// The maxima of `count` columns at the end of the rows, and then the identity.
template <class Best>
POOLPACK_SHARED F32 last_columns(const void* const* rows, size_t taps, size_t offset,
                                 size_t count) {
  const Stretch<float, 1> stretch{0, count};
  Best best;
  F32 witness = stretch.get(advance<float>(rows[0], offset), 0);
  best.start(as<typename Best::Element>(witness));
  for (size_t t = 1; t < taps; ++t) {
    const F32 x = stretch.get(advance<float>(rows[t], offset), 0);
    witness = nan_witness(witness, x);
    best.add(as<typename Best::Element>(x));
  }
  F32 result = as<float>(best.result());
  // A lane that may have had a NaN gives one, for the caller's alarm.
  if constexpr (needs_alarm<Best>) result = select(equal(witness, witness), result, witness);
  return select(first_lanes<float>(count), result, lowest_floats());
}

template <class Best, Slide slide>
POOLPACK_KERNEL void slide_max(const Rows& given, size_t inputs, bool padded) {
  constexpr size_t width = lanes<float>;
  constexpr auto taps = std::make_integer_sequence<int, slide.size>();
  const Rows job = given;  // A copy, which stores cannot alias.
  const size_t strides = inputs / slide.stride;
  const size_t whole = (strides < job.length ? strides : job.length) / width * width;
  AlarmFor<Best> alarm;
  // A window with fewer rows repeats its first. The main loop keeps its own copy in registers.
  const void* rows[slide.size];
  const void* rows_in_memory[slide.size];
  POOLPACK_UNROLL(t, slide.size) rows[t] = rows_in_memory[t] = job.rows[t < job.taps ? t : 0];

  for_each_line<float>(job, [&](size_t, size_t offset, float* output) {
    Conveyor<slide> conveyor;
    F32 columns[slide.stride];

    // The outputs trail the columns by a vector, so the first store is junk that the next replaces.
    float* to = output;
    for (size_t at = 0; at != whole; to = output + at, at += width) {
      POOLPACK_UNROLL(p, slide.stride) {
        F32 x[slide.size];
        POOLPACK_UNROLL(t, slide.size)
          x[t] = load(advance<float>(rows[t], offset) + slide.stride * at + p * width);
        alarm.watch(x);
        columns[p] = best_floats<Best>(x);
      }
      conveyor.push(columns);
      store(to, conveyor.template fold<Best>(taps, padded));
    }

    for (size_t at = whole; at < job.length + width; at += width) {
      POOLPACK_UNROLL(p, slide.stride) {
        const size_t column = slide.stride * at + p * width;
        const size_t count = column + width <= inputs ? width : inputs % width;
        columns[p] = column < inputs ? last_columns<Best>(rows_in_memory, slide.size,
                                                          offset + 4 * column, count)
                                     : lowest_floats();
      }
      alarm.watch(columns);
      conveyor.push(columns);
      if (at == 0) continue;
      const size_t count = at <= job.length ? width : job.length % width;
      Stretch<float, 1>{at - width, count}.put(output, 0,
                                               conveyor.template fold<Best>(taps, padded));
    }
  });

  if constexpr (needs_alarm<Best>) {
    if (alarm.rang()) slide_max<typename Best::Careful, slide>(given, inputs, padded);
  }
}

template <class Best, class = std::make_index_sequence<std::size(detail::slides)>>
struct SlideKernels;

template <class Best, size_t... Index>
struct SlideKernels<Best, std::index_sequence<Index...>> {
  static constexpr detail::SlideKernel all[] = {slide_max<Best, detail::slides[Index]>...};
};

}  // namespace poolpack::POOLPACK_ISA
