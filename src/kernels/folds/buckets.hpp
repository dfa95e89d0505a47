// Uneven windows, from a table of their bounds.
#pragma once

#include "kernels/folds/best_runs.hpp"
#include "kernels/elements/fill.hpp"
#include "kernels/folds/short_buckets.hpp"
#include "kernels/folds/sum.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Bounds;
using detail::Buckets;

POOLPACK_KERNEL void walk_bounds(const detail::BoundsWalk& walk, Bounds* bounds, size_t count) {
  constexpr size_t words = 2 * detail::BoundsWalk::group;
  const U32 most_step = splat(walk.step + 1);
  const U32 modulus = splat(walk.modulus);
  const U32 shortfall = splat(walk.modulus - walk.extra);
  constexpr size_t vectors = words / lanes<uint32_t>;
  U32 positions[vectors];
  U32 rests[vectors];
  POOLPACK_UNROLL(v, vectors) {
    positions[v] = load(walk.positions + v * lanes<uint32_t>);
    rests[v] = load(walk.rests + v * lanes<uint32_t>);
  }
  size_t at = 0;
  do {
    POOLPACK_UNROLL(v, vectors) {
      store(reinterpret_cast<uint32_t*>(bounds) + at + v * lanes<uint32_t>, positions[v]);
      const U32 rest = sub(rests[v], shortfall);
      const U32 no_carry = as<uint32_t>(sign_fill(as<int32_t>(rest)));
      rests[v] = add(rest, bit_and(no_carry, modulus));
      positions[v] = add(positions[v], add(most_step, no_carry));
    }
  } while ((at += words) < 2 * count);
}

/// A sum, with the members of best.hpp's ways.
template <class T>
struct Total {
  using Element = T;

  Vec<T> sum;

  void start(Vec<T> x) { sum = x; }
  void add(Vec<T> x) { sum = POOLPACK_ISA::add(sum, x); }
  [[nodiscard]] Vec<T> result() const { return sum; }
};

/// Buckets of single elements, folded across the lanes. `get(from, count)` loads a vector.
template <class Way, class In, class Get>
POOLPACK_INLINE void fold_element_buckets(const Buckets& job, Vec<typename Way::Element> identity,
                                          void (*runs)(const Lines&), Get get) {
  using T = typename Way::Element;
  constexpr size_t width = lanes<T>;
  const auto fold_two = [](Vec<T> a, Vec<T> b) { return best_of_all<Way>({a, b}).result(); };
  for_each_line<In, T>(job.lines, [&](size_t, const In* line, T* output) {
    for (const Bounds* bucket = job.bounds; bucket != job.bounds + job.count;
         ++bucket, output = advance<T>(output, job.output_step)) {
      const size_t length = bucket->end - bucket->begin;
      const In* run = line + bucket->begin;
      // One test for both the empty buckets and the long ones.
      if (length - 1 >= 2 * block_vectors * width) {
        if (length == 0)
          write(output, first(as<Signed<T>>(identity)));
        else
          runs({run, 0, output, 0, length, 1});
        continue;
      }
      const size_t last = (length - 1) / width * width;
      const bool may_overrun = bucket->begin + last + width <= job.pixels;
      Way way;
      way.start(select(first_lanes<T>(length - last),
                       get(run + last, may_overrun ? width : length - last), identity));
      for (size_t at = 0; at != last; at += width) way.add(get(run + at, width));
      write(output, first(as<Signed<T>>(fold_lanes(way.result(), fold_two))));
    }
  });
}

/// Buckets of pixels, with a channel in each lane. Where pixels lie end to end, a vector spills
/// over into the next ones, since that costs less than a partial load or store.
template <class Way, class In, class Get>
POOLPACK_INLINE void fold_pixel_buckets(const Buckets& job, Vec<typename Way::Element> identity,
                                        Get get) {
  using T = typename Way::Element;
  constexpr size_t width = lanes<T>;
  const size_t channels = job.lines.length;
  const auto with_room = [&](size_t pixels, bool dense) -> size_t {
    const size_t spill = (width - 1) / channels;
    return spill == 0 ? pixels : dense && pixels > spill ? pixels - spill : 0;
  };
  const size_t roomy_inputs = with_room(job.pixels, job.step == channels * sizeof(In));
  const size_t roomy_outputs = with_room(job.count, job.output_step == channels * sizeof(T));
  const size_t last = channels > width ? channels - width : 0;

  for_each_line<In, T>(job.lines, [&](size_t, const In* line, T* output) {
    size_t i = 0;
    do {
      const Bounds bucket = job.bounds[i];
      const size_t loaded = bucket.end <= roomy_inputs ? width : channels;
      for (size_t channel = 0;; channel = channel + width < last ? channel + width : last) {
        const In* pixel = advance<In>(line + channel, bucket.begin * job.step);
        Way whole;
        whole.start(identity);
        // In pieces, which keeps down the rounding errors of a sum.
        for (size_t left = bucket.end - bucket.begin; left != 0;) {
          size_t taps = lesser(left, detail::bucket_piece);
          left -= taps;
          Way piece;
          piece.start(identity);
          do {
            piece.add(get(pixel, loaded));
            pixel = advance<In>(pixel, job.step);
          } while (--taps != 0);
          whole.add(piece.result());
        }
        Stretch<T, 1>{channel, i < roomy_outputs ? width : channels}.put(output, 0, whole.result());
        if (channel == last) break;
      }
      output = advance<T>(output, job.output_step);
    } while (++i != job.count);
  });
}

template <class Way, class In, class Get>
POOLPACK_INLINE void fold_buckets(const Buckets job, void (*runs)(const Lines&), Get get) {
  using T = typename Way::Element;
  const auto identity = as<T>(splat(static_cast<Signed<T>>(job.identity)));
  if (job.lines.length == 1 && job.step == sizeof(In))
    fold_element_buckets<Way, In>(job, identity, runs, get);
  else
    fold_pixel_buckets<Way, In>(job, identity, get);
}

template <class Best>
POOLPACK_KERNEL void best_of_each_bucket(const Buckets& job) {
  using T = typename Best::Element;
  AlarmFor<Best> alarm;
  fold_buckets<Best, T>(job, best_runs<Best>, [&](const T* from, size_t count) {
    const Vec<T> x[1] = {Stretch<T, 1>{0, count}.get(from, 0)};
    alarm.watch(x);
    return x[0];
  });
  if constexpr (needs_alarm<Best>) {
    if (alarm.rang()) best_of_each_bucket<typename Best::Careful>(job);
  }
}

/// A call of the row kernels for each bucket, which takes that bucket of every line.
POOLPACK_KERNEL void call_for_each_bucket(const Buckets& job, size_t item, uint64_t pattern,
                                          void (*rows)(const Rows&), void (*runs)(const Lines&)) {
  Lines lines = job.lines;
  for (const Bounds* bucket = job.bounds; bucket != job.bounds + job.count; ++bucket) {
    const size_t offset = bucket->begin * job.step;
    const size_t length = bucket->end - bucket->begin;
    if (length == 0) {
      fill_lines({nullptr, 0, lines.output, lines.output_step, lines.length * item, lines.count},
                 pattern);
    } else if (lines.length == 1 && job.step == item) {
      runs({advance<std::byte>(lines.input, offset), lines.input_step, lines.output,
            lines.output_step, length, lines.count});
    } else {
      const void* taps[detail::first_pass_taps];
      for (size_t done = 0, count = 0; done != length; done += count) {
        count = lesser(length - done, detail::first_pass_taps);
        for (size_t t = 0; t < count; ++t)
          taps[t] = advance<std::byte>(lines.input, (done + t) * job.step);
        rows({taps, count, offset, lines.input_step, lines.output, lines.output_step, lines.length,
              lines.count, done != 0});
      }
    }
    lines.output = advance<std::byte>(lines.output, job.output_step);
  }
}

/// Buckets that are neither short and alike, nor long enough to repay a call, have a loop of their
/// own only for the elements of sounds and pictures. It would take 2 KB of a download for the rest.
template <class Best>
static void best_buckets(const Buckets& job) {
  using T = typename Best::Element;
  static constexpr RowFold fold = [] {
    if constexpr (needs_alarm<Best>)
      return RowFold{best_rows<Best>, true, is_plain<T>, best_rows<PlainBest<T, Best::seeks>>};
    else
      return RowFold{best_rows<Best>, true};
  }();
  fold_bucket_batches(job, sizeof(T), fold, [](const Buckets& batch) {
    if constexpr (is<T, float> || is<T, uint8_t>) {
      best_of_each_bucket<Best>(batch);
    } else {
      constexpr auto all_ones = static_cast<Unsigned<T>>(-1);
      const uint64_t pattern = (batch.identity & all_ones) * (UINT64_MAX / all_ones);
      call_for_each_bucket(batch, sizeof(T), pattern, best_rows<Best>, best_runs<Best>);
    }
  });
}

template <class T, class Lane>
POOLPACK_KERNEL void sum_each_bucket(const Buckets& job) {
  const auto get = [](const Stored<T>* from, size_t count) {
    return get_term<T, Term::element, Lane>(Stretch<Lane, 1>{0, count}, from, 0);
  };
  fold_buckets<Total<Lane>, Stored<T>>(job, sum_runs<T, Term::element, Lane>, get);
}

template <class T, class Lane = Sum<T>>
static void sum_buckets(const Buckets& job) {
  if constexpr (is<T, Lane>) {
    static constexpr RowFold fold{sum_rows<T, Term::element, T>, false};
    fold_bucket_batches(job, sizeof(T), fold, sum_each_bucket<T, T>);
  } else {
    sum_each_bucket<T, Lane>(job);
  }
}

}  // namespace poolpack::POOLPACK_ISA
