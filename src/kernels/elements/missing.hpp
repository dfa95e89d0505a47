// The element-wise steps of `ignore`. They work on bits, so one kernel serves all types of a width.
#pragma once

#include "configs/element_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// The elements that match are a range of integers, once `keep` has dropped a float's sign. Adding
/// `bias` moves that range to the very top, above `limit`.
template <class Word>
struct Match {
  Word keep;
  Word bias;
  Word limit;

  [[nodiscard]] Mask<Word> operator()(Vec<Word> x) const {
    return greater(add(bit_and(x, splat(keep)), splat(bias)), splat(limit));
  }
};

template <class T, class Word = Signed<Stored<T>>>
inline Match<Word> match_for(uint64_t ignored) {
  constexpr Word most = ~top_bit<Word>;
  if constexpr (is_float<T>) {
    const auto magnitude = static_cast<Word>(ignored & most);
    if (magnitude > FloatBits<T>::infinity) return {most, 0, FloatBits<T>::infinity};
    if (magnitude == 0) return {most, most, most - 1};
  }
  return {-1, static_cast<Word>(most - ignored), most - 1};
}

template <class Word>
POOLPACK_KERNEL detail::Replaced replace_words(const Lines& job, const Match<Word> matches,
                                               Word with) {
  const size_t length = job.length;
  const auto substitute = splat(with);
  auto matched = greater(substitute, substitute);
  auto met = matched;
  for_each_line<Word, Word>(job, [&](size_t, const Word* input, Word* output) {
    // In place, an overlap would take a substitute for data.
    for_each_stretch<Word>(length, Tail::exact, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) {
        const auto x = load_head(input + stretch.start + v * lanes<Word>, stretch.count);
        matched = either(matched, matches(x));
        met = either(met, equal(x, substitute));
        stretch.put(output, v, select(matches(x), substitute, x));
      }
    });
  });
  return {lane_bits(matched) != 0, lane_bits(met) != 0 && lane_bits(matches(substitute)) == 0};
}

template <class Word>
POOLPACK_KERNEL void presence_of_words(const Lines& job, const Match<Word> matches, Word one) {
  const size_t length = job.length;
  for_each_line<Word, Word>(job, [&](size_t, const Word* input, Word* output) {
    for_each_stretch<Word>(length, Tail::exact, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors)
        stretch.put(output, v, select(matches(stretch.get(input, v)), splat(Word{0}), splat(one)));
    });
  });
}

template <class Word>
POOLPACK_KERNEL void overlay_words(const Lines& job, const Match<Word> matches, Word with) {
  const size_t length = job.length;
  for_each_line<Word, Word>(job, [&](size_t, const Word* input, Word* output) {
    for_each_stretch<Word>(length, Tail::overlap, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors)
        stretch.put(output, v,
                    select(matches(stretch.get(input, v)), splat(with), stretch.get(output, v)));
    });
  });
}

template <class T>
static void overlay(const Lines& job, uint64_t ignored, uint64_t with) {
  overlay_words(job, match_for<T>(ignored), static_cast<Signed<Stored<T>>>(with));
}

template <class T>
static detail::Replaced replace(const Lines& job, uint64_t ignored, uint64_t with) {
  return replace_words(job, match_for<T>(ignored), static_cast<Signed<Stored<T>>>(with));
}

template <class T>
static void presence(const Lines& job, uint64_t ignored) {
  Signed<Stored<T>> one = 1;
  if constexpr (is_float<T>) one = FloatBits<T>::one;
  presence_of_words(job, match_for<T>(ignored), one);
}

}  // namespace poolpack::POOLPACK_ISA
