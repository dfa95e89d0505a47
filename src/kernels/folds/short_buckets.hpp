// Folding a short bucket across the lanes costs more than all its loads. If buckets are of about
// one length, the rows kernel can fold at every position instead. With few lengths, each gets its
// own fold, and a bucket is one of those results. Else an extreme is the best of a few results for
// the shortest length, which may overlap.
#pragma once

#include "configs/fold_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

inline constexpr size_t bucket_batch = 128;
inline constexpr size_t most_bucket_picks = 4;

struct RowFold {
  void (*rows)(const Rows&);
  /// Whether an element may count twice.
  bool idempotent;
  /// Unless they are null: a test of floats, and a quicker kernel for those that pass it.
  bool (*is_plain)(const Lines&) = nullptr;
  void (*bare)(const Rows&) = nullptr;
};

/// Of at least a vector's worth of buckets.
struct BucketExtent {
  uint32_t begin;
  uint32_t end;
  uint32_t shortest;
  uint32_t longest;
};

/// Calls `visit(first, begins, ends)` for vectors of buckets. The last may overlap the one before.
template <class Visit>
POOLPACK_INLINE void for_each_bounds(const detail::Buckets& job, Visit visit) {
  constexpr size_t width = lanes<int32_t>;
  for (size_t at = 0;; at = lesser(at + width, job.count - width)) {
    const auto* words = reinterpret_cast<const int32_t*>(job.bounds + at);
    const I32 a = load(words);
    const I32 b = load(words + width);
    POOLPACK_INLINED visit(at, evens(a, b), odds(a, b));
    if (at + width == job.count) return;
  }
}

POOLPACK_INLINE BucketExtent extent_of(const detail::Buckets& job) {
  I32 begin = splat(INT32_MAX);
  I32 shortest = begin;
  I32 end = splat(0);
  I32 longest = end;
  for_each_bounds(job, [&](size_t, I32 begins, I32 ends) {
    begin = min(begin, begins);
    end = max(end, ends);
    shortest = min(shortest, sub(ends, begins));
    longest = max(longest, sub(ends, begins));
  });
  const auto least = [](I32 v) {
    return static_cast<uint32_t>(first(fold_lanes(v, [](I32 a, I32 b) { return min(a, b); })));
  };
  const auto most = [](I32 v) {
    return static_cast<uint32_t>(first(fold_lanes(v, [](I32 a, I32 b) { return max(a, b); })));
  };
  return {least(begin), most(end), least(shortest), most(longest)};
}

template <class Word>
POOLPACK_INLINE void pick_words(const void* from, const int32_t* places, size_t count, void* to) {
  size_t at = 0;
  do {
    POOLPACK_UNROLL(i, 4)
      write(static_cast<Word*>(to) + at + i,
            read<Word>(advance<Word>(from, static_cast<size_t>(places[at + i]) * sizeof(Word))));
  } while ((at += 4) < count);
}

/// Does a batch and returns true, if its buckets are short and alike. A pixel is one word.
POOLPACK_KERNEL bool pick_buckets(const detail::Buckets& job, const RowFold& fold) {
  alignas(64) std::byte folded[12 << 10];
  alignas(64) std::byte picked[most_bucket_picks * bucket_batch * sizeof(uint64_t)];
  int32_t places[most_bucket_picks * bucket_batch];
  const size_t pixel = job.step;
  if (job.count < 16) return false;
  const BucketExtent extent = extent_of(job);
  const size_t taps = lesser(extent.shortest, detail::first_pass_taps);
  const size_t span = extent.end - extent.begin;
  if (taps == 0 || extent.longest > most_bucket_picks * taps) return false;
  const bool overlaps = fold.idempotent && extent.longest > taps + 1;
  const size_t lengths = overlaps ? 1 : extent.longest - taps + 1;
  const size_t picks = overlaps ? (extent.longest + taps - 1) / taps : 1;
  if (lengths > most_bucket_picks || span > sizeof folded / pixel / lengths) return false;

  const void* picked_rows[most_bucket_picks];
  for (size_t p = 0; p < picks; ++p) {
    const I32 skip = splat(static_cast<int32_t>(p * taps));
    const I32 length = splat(static_cast<int32_t>(taps));
    const I32 origin = splat(static_cast<int32_t>(extent.begin));
    const I32 pitch = splat(static_cast<int32_t>(overlaps ? 0 : span));
    for_each_bounds(job, [&](size_t at, I32 begins, I32 ends) {
      const I32 latest = sub(ends, length);
      store(places + p * job.count + at,
            add(sub(min(add(begins, skip), latest), origin), mul(sub(latest, begins), pitch)));
    });
    picked_rows[p] = picked + p * job.count * pixel;
  }
  const size_t count = picks * job.count;
  for (size_t i = count; i % 4 != 0; ++i) places[i] = 0;

  const size_t channels = job.lines.length;
  for (size_t line = 0; line < job.lines.count; ++line) {
    const auto* const first =
        advance<std::byte>(job.lines.input, line * job.lines.input_step + extent.begin * pixel);
    const bool plain =
        fold.is_plain != nullptr && fold.is_plain({first, 0, nullptr, 0, span * channels, 1});
    const auto fold_rows = plain ? fold.bare : fold.rows;
    const void* rows[detail::first_pass_taps];
    for (size_t t = 0; t < taps; ++t) rows[t] = first + t * pixel;
    for (size_t i = 0; i < lengths; ++i) {
      std::byte* const results = folded + i * span * pixel;
      fold_rows(
          {rows, i == 0 ? taps : 2, 0, 0, results, 0, (span - taps - i + 1) * channels, 1, false});
      rows[0] = results;
      rows[1] = first + (taps + i) * pixel;
    }
    if (pixel == 1) pick_words<uint8_t>(folded, places, count, picked);
    if (pixel == 2) pick_words<uint16_t>(folded, places, count, picked);
    if (pixel == 4) pick_words<uint32_t>(folded, places, count, picked);
    if (pixel == 8) pick_words<uint64_t>(folded, places, count, picked);
    void* output = advance<std::byte>(job.lines.output, line * job.lines.output_step);
    if (picks == 1)
      std::memcpy(output, picked, job.count * pixel);
    else
      fold_rows({picked_rows, picks, 0, 0, output, 0, job.count * channels, 1, false});
  }
  return true;
}

/// Batches that `pick_buckets` declines go to `fold_each`.
POOLPACK_KERNEL void fold_bucket_batches(const detail::Buckets& job, size_t item,
                                         const RowFold& fold,
                                         void (*fold_each)(const detail::Buckets&)) {
  const size_t pixel = job.lines.length * item;
  const bool is_word = pixel <= 8 && (pixel & (pixel - 1)) == 0;
  if (lanes<float> == 1 || !is_word || job.step != pixel || job.output_step != pixel)
    return fold_each(job);
  detail::Buckets batch = job;
  for (size_t done = 0; done < job.count; done += batch.count) {
    const size_t left = job.count - done;
    batch.count = left <= bucket_batch ? left : lesser(bucket_batch, left / 2);
    batch.bounds = job.bounds + done;
    batch.lines.output = advance<std::byte>(job.lines.output, done * pixel);
    if (!pick_buckets(batch, fold)) fold_each(batch);
  }
}

}  // namespace poolpack::POOLPACK_ISA
