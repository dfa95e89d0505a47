// The steps around a count of the elements that are not ignored.
#pragma once

#include "configs/window_kernels.hpp"
#include "kernels/elements/missing.hpp"

namespace poolpack::POOLPACK_ISA {

/// The lanes of some vectors as one of bytes, which hold them.
template <class Word>
POOLPACK_INLINE Vec<int8_t> as_bytes(const Vec<Word>* words) {
  if constexpr (sizeof(Word) < 8) {
    return narrow_all<int8_t>(words);
  } else if constexpr (lanes<Word> == 1) {
    return splat(static_cast<int8_t>(first(words[0])));
  } else {
    I32 low[parts<int8_t, int32_t>];
    POOLPACK_UNROLL(v, (parts<int8_t, int32_t>))
      low[v] = evens(as<int32_t>(words[2 * v]), as<int32_t>(words[2 * v + 1]));
    return as_bytes(low);
  }
}

/// Writes a byte for each word of a row, a whole vector at a time: 0 where `fails(stretch)` has a
/// lane of ones, and 1 where it has 0. Returns those lanes, ORed together.
template <class Word>
POOLPACK_INLINE Vec<int8_t> mark_row(size_t length, int8_t* marks, auto fails) {
  constexpr size_t vectors = parts<int8_t, Word>;
  const Vec<int8_t> one = held(splat(int8_t{1}));
  Vec<int8_t> failed = splat(int8_t{0});
  Vec<Word> masks[vectors];
  const auto put = [&](size_t at) {
    const Vec<int8_t> bytes = as_bytes(masks);
    failed = bit_or(failed, bytes);
    store(marks + at, add(bytes, one));
  };
  size_t at = 0;
  for (; at + lanes<int8_t> <= length; at += lanes<int8_t>) {
    POOLPACK_UNROLL(v, vectors) masks[v] = fails(Stretch<Word, 1>{at + v * lanes<Word>});
    POOLPACK_INLINED put(at);
  }
  if (at == length) return failed;
  for (size_t v = 0, from = at; v != vectors; ++v, from += lanes<Word>) {
    masks[v] = from < length ? fails(Stretch<Word, 1>{from, lesser(length - from, lanes<Word>)})
                             : splat(Word{0});
  }
  POOLPACK_INLINED put(at);
  return failed;
}

template <class Word>
inline Vec<Word> ones_where(Mask<Word> mask) {
  return select(mask, splat(Word{-1}), splat(Word{0}));
}

template <class Word>
POOLPACK_KERNEL bool sift_words(const Lines& job, const Match<Word> matches, Word with,
                                int8_t* marks) {
  const size_t length = job.length;
  const Vec<Word> keep = held(splat(matches.keep));
  const Vec<Word> bias = held(splat(matches.bias));
  const Vec<Word> limit = held(splat(matches.limit));
  const Vec<Word> substitute = held(splat(with));
  Vec<int8_t> matched = splat(int8_t{0});
  for_each_line<Word, Word>(job, [&](size_t line, const Word* input, Word* output) {
    const auto sift = [&](Stretch<Word, 1> stretch) {
      const Vec<Word> x = load_head(input + stretch.start, stretch.count);
      const Mask<Word> is_ignored = greater(add(bit_and(x, keep), bias), limit);
      stretch.put(output, 0, select(is_ignored, substitute, x));
      return ones_where<Word>(is_ignored);
    };
    matched = bit_or(matched, mark_row<Word>(length, marks + line * length, sift));
  });
  return lane_bits(greater(splat(int8_t{0}), matched)) != 0;
}

template <class T>
static bool sift(const Lines& job, uint64_t ignored, uint64_t with, void* marks) {
  return sift_words(job, match_for<T>(ignored), static_cast<Signed<Stored<T>>>(with),
                    static_cast<int8_t*>(marks));
}

template <class Count>
POOLPACK_KERNEL void flag_enough(const void* counts, size_t length, uint32_t least, void* flags) {
  const Vec<Count> bar = splat(static_cast<Count>(least));
  mark_row<Count>(length, static_cast<int8_t*>(flags), [&](Stretch<Count, 1> stretch) {
    return ones_where<Count>(greater(bar, stretch.get(static_cast<const Count*>(counts), 0)));
  });
}

}  // namespace poolpack::POOLPACK_ISA
