// The moments of buckets that are runs. Each run is summed into 16 bytes of lanes, and those are
// then added across for many buckets at once, so that a short bucket costs little.
//
// Element i of a run goes to lane i mod 16 of floats, or i mod 8 of doubles. After each piece the
// lanes are added into the 16 bytes. Lanes are always added upper half to lower.
#pragma once

#include "kernels/buckets/moments.hpp"

namespace poolpack::POOLPACK_ISA {

/// The buckets that go through each step together.
inline constexpr size_t moment_batch = 64;

/// 16 bytes of partial sums for each bucket of a batch.
template <class Lane>
class PartialSums {
 public:
  static constexpr size_t size = 16 / sizeof(Lane);
  /// The vectors that hold one bucket's, in their first group.
  static constexpr size_t vectors = size / group_lanes<Lane>;

  /// The rest of the vector spills over the next buckets, so they must come in order.
  void set(size_t bucket, size_t v, Vec<Lane> x) { store(sums_ + bucket * size + v, x); }

  /// Gives a value to what `totals` reads after the last bucket.
  void end_at(size_t count) {
    if constexpr (lanes<Lane> > 1)
      POOLPACK_UNROLL(v, size) store(sums_ + count * size + v * lanes<Lane>, splat(Lane{0}));
  }

  /// A vector of buckets' totals, from this one on.
  [[nodiscard]] POOLPACK_INLINE Vec<Lane> totals(size_t bucket) const {
    const Lane* const from = sums_ + bucket * size;
    if constexpr (lanes<Lane> == 1) {
      const auto pair = [&](size_t i) { return add(load(from + i), load(from + i + size / 2)); };
      return size == 2 ? pair(0) : add(pair(0), pair(1));
    } else {
      Vec<Lane> x[size];
      POOLPACK_UNROLL(v, size) x[v] = load_groups(from + v * size, 16 * size);
      return fold_groups(x, [](Vec<Lane> a, Vec<Lane> b) { return add(a, b); });
    }
  }

 private:
  alignas(64) Lane sums_[(moment_batch + lanes<Lane>)*size];
};

/// Adds all groups of 16 bytes into the first.
template <class T>
inline Vec<T> sum_of_groups(Vec<T> x) {
  if constexpr (sizeof x > 32) x = add(x, upper<32>(x));
  if constexpr (sizeof x > 16) x = add(x, upper<16>(x));
  return x;
}

/// A bucket's elements. Its line goes on for `room` of them, which may be read.
template <class T>
struct BucketRun {
  const Stored<T>* data;
  size_t length;
  size_t room;

  template <class Lane>
  [[nodiscard]] POOLPACK_INLINE Vec<Lane> get(size_t at) const {
    return Stretch<Lane, 1>{at}.template get_numbers<T>(data, 0);
  }
  /// With junk in the lanes beyond the bucket.
  template <class Lane>
  [[nodiscard]] POOLPACK_INLINE Vec<Lane> get_last(size_t at) const {
    if (at + lanes<Lane> <= room) return get<Lane>(at);
    return Stretch<Lane, 1>{at, room - at}.template get_numbers<T>(data, 0);
  }
};

/// Widens N vectors of results, from `bucket` on, and calls `write(stretch, doubles)` for each part
/// that has some of a batch's `count`.
template <class Total, class Lane, size_t N>
POOLPACK_INLINE void for_each_widened(size_t bucket, size_t count, const Vec<Lane> (&x)[N],
                                      auto write) {
  constexpr size_t halves = parts<Lane, Total>;
  Vec<Total> wide[N][halves];
  POOLPACK_UNROLL(i, N) widen_all(x[i], wide[i]);
  POOLPACK_UNROLL(h, halves) {
    const size_t at = bucket + h * lanes<Total>;
    if (at >= count) break;
    Vec<Total> half[N];
    POOLPACK_UNROLL(i, N) half[i] = wide[i][h];
    POOLPACK_INLINED write(Stretch<Total, 1>{at, lesser(count - at, lanes<Total>)}, half);
  }
}

/// Where a batch's moments go, end to end.
template <class Total>
struct BatchMoments {
  Total* sums;
  Total* squares;
  Total* counts;
  Total* units;
};

/// Sums in floats or doubles.
template <class T, class Lane = Statistic<T>>
class FloatMoments {
  static constexpr size_t width = lanes<Lane>;
  static constexpr size_t row = 64 / sizeof(Lane);
  static constexpr size_t vectors = row / width;
  static constexpr size_t kept = PartialSums<Lane>::vectors;
  /// That makes 132 roundings of a float at most.
  static constexpr size_t piece = 64 * row;

 public:
  using Partial = PartialSums<Lane>;
  explicit FloatMoments(Partial* partials) : sums_(partials[0]), squares_(partials[1]) {}

  POOLPACK_INLINE void take(size_t bucket, const BucketRun<T>& run, Vec<Lane> scale) {
    const auto scaled = [&](Vec<Lane> x) { return needs_unit<T, Lane> ? mul(x, scale) : x; };
    const auto last = [&](size_t at) {
      const auto inside = greater(splat(static_cast<Signed<Lane>>(run.length - at)), numbers_);
      return scaled(select(inside, run.template get_last<Lane>(at), none_));
    };
    if (width > 1 && run.length - 1 < width)
      return keep(bucket, 0, across(PowerSums<Lane>::of(last(0))));

    PowerSums<Lane> total[kept];
    POOLPACK_UNROLL(v, kept) total[v] = {none_, none_};
    for (size_t at = 0; at < run.length;) {
      PowerSums<Lane> part[vectors];
      POOLPACK_UNROLL(v, vectors) part[v] = {none_, none_};
      const size_t end = lesser(at + piece, run.length);
      for (; at + row <= end; at += row)
        POOLPACK_UNROLL(v, vectors) part[v].take(scaled(run.template get<Lane>(at + v * width)));
      POOLPACK_UNROLL(v, vectors) {
        if (at >= end) break;
        part[v].take(last(at));
        at += width;
      }
      POOLPACK_UNROLL(round, 2) {
        const size_t half = vectors / 2 >> round;
        POOLPACK_UNROLL(v, half) part[v].join(part[v + half]);
      }
      POOLPACK_UNROLL(v, kept) total[v].join(across(part[v]));
    }
    POOLPACK_UNROLL(v, kept) keep(bucket, v, total[v]);
  }

  template <class Total>
  POOLPACK_INLINE void write(const BatchMoments<Total>& to, size_t count) {
    sums_.end_at(count);
    squares_.end_at(count);
    for (size_t bucket = 0; bucket < count; bucket += width) {
      for_each_widened<Total, Lane>(bucket, count, {sums_.totals(bucket), squares_.totals(bucket)},
                                    [&](auto stretch, const auto& x) {
                                      stretch.put(to.sums, 0, x[0]);
                                      stretch.put(to.squares, 0, x[1]);
                                    });
    }
  }

 private:
  static PowerSums<Lane> across(PowerSums<Lane> x) {
    return {sum_of_groups(x.sum), sum_of_groups(x.squares)};
  }
  void keep(size_t bucket, size_t v, PowerSums<Lane> x) {
    sums_.set(bucket, v, x.sum);
    squares_.set(bucket, v, x.squares);
  }

  PartialSums<Lane>& sums_;
  PartialSums<Lane>& squares_;
  const Vec<Lane> none_ = held(splat(no_sum<Lane>));
  const Vec<Signed<Lane>> numbers_ = held(lane_numbers<Lane>());
};

/// Sums integers of up to 16 bits, two to a product. That is exact, and so may have any order.
/// `Short` depends on T since the scalar set has no such products.
template <class T, class Short = std::conditional_t<Integer<T>, int16_t, T>>
class ShortMoments {
  static constexpr size_t width = lanes<Short>;
  /// What is taken from each element, to make it signed.
  static constexpr int32_t bias = is<T, uint16_t> ? 0x8000 : 0;

 public:
  using Partial = PartialSums<int32_t>;
  explicit ShortMoments(Partial* partials) : partials_(partials) {}

  POOLPACK_INLINE void take(size_t bucket, const BucketRun<T>& run, auto /*scale*/) {
    I32 sums = splat(0);
    // The sum of squares wraps, and that of their upper halves tells how often.
    I32 wrapped = sums;
    I32 uppers = sums;
    const auto biased = [&](Vec<Short> x) { return bias != 0 ? bit_xor(x, top_) : x; };
    const auto take_in = [&](Vec<Short> x) {
      const I32 squares = multiply_pairs(x, x);
      sums = add(sums, multiply_pairs(x, ones_));
      wrapped = add(wrapped, squares);
      if constexpr (sizeof(T) == 2)
        uppers = add(uppers, as<int32_t>(shift_right<16>(as<uint32_t>(squares))));
    };
    size_t at = 0;
    for (; at + block_vectors * width <= run.length; at += block_vectors * width)
      POOLPACK_UNROLL(v, block_vectors) take_in(biased(run.template get<Short>(at + v * width)));
    for (; at < run.length; at += width) {
      const auto inside = greater(splat(static_cast<Short>(run.length - at)), numbers_);
      take_in(select(inside, biased(run.template get_last<Short>(at)), splat(Short{0})));
    }
    partials_[0].set(bucket, 0, sum_of_groups(sums));
    partials_[1].set(bucket, 0, sum_of_groups(sub(wrapped, shift_left<16>(uppers))));
    partials_[2].set(bucket, 0, sum_of_groups(uppers));
  }

  template <class Total>
  POOLPACK_INLINE void write(const BatchMoments<Total>& to, size_t count) {
    POOLPACK_UNROLL(i, 3) partials_[i].end_at(count);
    for (size_t bucket = 0; bucket < count; bucket += lanes<int32_t>) {
      // Carrying brings the lower sum within the range of signed lanes.
      const auto lower = as<uint32_t>(partials_[1].totals(bucket));
      const I32 upper = add(partials_[2].totals(bucket), as<int32_t>(shift_right<16>(lower)));
      const I32 rest = as<int32_t>(bit_and(lower, splat(0xFFFFU)));
      for_each_widened<Total, int32_t>(
          bucket, count, {partials_[0].totals(bucket), rest, upper},
          [&](auto stretch, const auto& x) {
            Vec<Total> sum = x[0];
            Vec<Total> squares = add(x[1], mul(x[2], splat(Total{0x1p16})));
            if constexpr (bias != 0) {
              sum = add(sum, mul(stretch.get(to.counts, 0), splat(Total{bias})));
              squares = add(squares, mul(add(sum, x[0]), splat(Total{bias})));
            }
            stretch.put(to.sums, 0, sum);
            stretch.put(to.squares, 0, squares);
          });
    }
  }

 private:
  Partial* partials_;
  const Vec<Short> ones_ = held(splat(Short{1}));
  const Vec<Short> top_ = held(splat(top_bit<Short>));
  const Vec<Short> numbers_ = held(lane_numbers<Short>());
};

/// Writes the counts and the units of a batch, and the reciprocals of those to `scales`.
template <class T, class Total, class Lane = Statistic<T>>
POOLPACK_INLINE void measure_batch(const uint32_t* begins, const uint32_t* ends, size_t count,
                                   const Stored<T>* minima, const Stored<T>* maxima,
                                   const BatchMoments<Total>& to, Lane* scales) {
  for_each_stretch<Total, false>(count, Tail::overlap, [&](auto stretch) {
    const U32 lengths = sub(stretch.get(ends, 0), stretch.get(begins, 0));
    stretch.put(to.counts, 0, widen_low<Total>(as<int32_t>(lengths)));
    Vec<Lane> unit = splat(Lane{1});
    if constexpr (needs_unit<T, Lane>) {
      if (minima != nullptr) {
        unit = Unit<Lane>::of(to_numbers<Lane, T>(stretch.get(minima, 0)),
                              to_numbers<Lane, T>(stretch.get(maxima, 0)));
      }
      stretch.put(scales, 0, Unit<Lane>::reciprocal(unit));
    }
    stretch.put(to.units, 0, to_numbers<Total, Lane>(unit));
  });
}

/// `Total` is a parameter since a set may have no doubles.
template <class T, class Total = double>
POOLPACK_KERNEL void moments_of_runs(const Buckets& given, const BucketResults* extremes,
                                     const BucketMoments& moments) {
  using Lane = Statistic<T>;
  using Way =
      std::conditional_t<Integer<Sum<T>> && (lanes<Lane> > 1), ShortMoments<T>, FloatMoments<T>>;
  const Buckets job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(job.count == 1 || moments.sums.bucket_step == sizeof(Total));
  typename Way::Partial partials[3];
  Lane scales[moment_batch];
  Way way(partials);
  for (size_t line = 0; line < job.lines; ++line) {
    const auto* const input = advance<Stored<T>>(job.input, line * job.line_step);
    for (size_t first = 0; first < job.count; first += moment_batch) {
      const size_t count = lesser(job.count - first, moment_batch);
      const uint32_t* const begins = job.begins + first;
      const uint32_t* const ends = job.ends + first;
      const auto place = [&](const BucketResults& of) { return place_of<Total>(of, line, first); };
      const auto extreme = [&](size_t which) {
        return extremes != nullptr ? place_of<Stored<T>>(extremes[which], line, first) : nullptr;
      };
      const BatchMoments<Total> to{place(moments.sums), place(moments.squares),
                                   place(moments.counts), place(moments.units)};
      measure_batch<T>(begins, ends, count, extreme(0), extreme(1), to, scales);
      for (size_t i = 0; i < count; ++i) {
        const size_t begin = begins[i] - job.origin;
        POOLPACK_ASSERT(ends[i] - begins[i] <= detail::most_moment_rows);
        way.take(i, {input + begin, ends[i] - begins[i], job.length - begin},
                 splat(needs_unit<T, Lane> ? scales[i] : Lane{1}));
      }
      way.write(to, count);
    }
  }
}

}  // namespace poolpack::POOLPACK_ISA
