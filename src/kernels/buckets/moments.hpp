// The sums and the sums of squares of uneven buckets, and the statistics that follow from them.
//
// Element i of a run goes to lane i mod 16 of floats, or i mod 8 of doubles. After each piece the
// lanes are added, upper half to lower, into a double. Rows are added as doubles, first to last.
#pragma once

#include "configs/bucket_kernels.hpp"
#include "kernels/folds/sum_runs.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::BucketMoments;
using detail::BucketResults;
using detail::Buckets;

template <class T>
using Statistic = std::conditional_t<is<Sum<T>, float>, float, double>;

/// Whether the squares of a T could leave the range of a `Lane`.
template <class T, class Lane>
inline constexpr bool needs_unit = is<T, Lane> || (is<T, BFloat> && is<Lane, float>);

/// The power of two at or below the larger magnitude, but within the range where both it and its
/// reciprocal are normal.
template <class Lane>
struct Unit {
  using Float = FloatBits<Lane>;
  static constexpr Bits<Lane> least = Bits<Lane>{1} << Float::fraction_bits;

  static Vec<Lane> of(Vec<Lane> low, Vec<Lane> high) {
    const auto exponent = splat_bits<Lane>(Float::infinity);
    const auto larger = max(bit_and(low, exponent), bit_and(high, exponent));
    return min(max(larger, splat_bits<Lane>(least)), splat_bits<Lane>(2 * Float::one - least));
  }
  static Vec<Lane> reciprocal(Vec<Lane> unit) {
    return as<Lane>(sub(splat<Bits<Lane>>(2 * Float::one), as<Bits<Lane>>(unit)));
  }
};

template <class Lane>
struct Moments {
  Vec<Lane> sum = splat(no_sum<Lane>);
  Vec<Lane> squares = splat(no_sum<Lane>);

  void take(Vec<Lane> x) { join({x, mul(x, x)}); }
  void join(const Moments& other) {
    sum = add(sum, other.sum);
    squares = add(squares, other.squares);
  }
};

template <class T>
POOLPACK_INLINE Vec<T> sum_of_lanes(Vec<T> v) {
  return fold_lanes(v, [](Vec<T> a, Vec<T> b) { return add(a, b); });
}

/// A vector's worth of a run from `at` on, of which the line still has `room` elements.
template <class Lane>
inline Stretch<Lane, 1> stretch_within(size_t at, size_t room) {
  return {at, lesser(room - at, lanes<Lane>)};
}

/// The moments of a run's elements times `scale`, in the first lane.
template <class T, class Lane, class Total>
POOLPACK_INLINE Moments<Total> moments_of_run(const Stored<T>* run, size_t length, size_t room,
                                              Vec<Lane> scale) {
  constexpr size_t width = lanes<Lane>;
  constexpr size_t row = 64 / sizeof(Lane);
  constexpr size_t vectors = row / width;
  // That makes 132 roundings of a float at most.
  constexpr size_t piece = 128 * row;
  const auto term = [&](Stretch<Lane, 1> stretch) {
    const Vec<Lane> x = stretch.template get_numbers<T>(run, 0);
    return needs_unit<T, Lane> ? mul(x, scale) : x;
  };

  Moments<Total> total;
  size_t at = 0;
  do {
    Moments<Lane> part[vectors];
    const size_t end = lesser(at + piece, length);
    for (; at + row <= end; at += row)
      POOLPACK_UNROLL(v, vectors) part[v].take(term({at + v * width}));
    POOLPACK_UNROLL(v, vectors) {
      if (at >= end) break;
      part[v].take(select(first_lanes<Lane>(end - at), term(stretch_within<Lane>(at, room)),
                          splat(no_sum<Lane>)));
      at += width;
    }
    POOLPACK_UNROLL(round, 4) {
      const size_t half = vectors / 2 >> round;
      POOLPACK_UNROLL(v, half) part[v].join(part[v + half]);
    }
    total.join({to_numbers<Total, Lane>(sum_of_lanes(part[0].sum)),
                to_numbers<Total, Lane>(sum_of_lanes(part[0].squares))});
  } while (at < length);
  return total;
}

/// Integers of up to 16 bits, exactly and so in any order, two to a product.
template <class T, class Total, class Short = std::conditional_t<sizeof(T) <= 2, int16_t, T>>
POOLPACK_INLINE Moments<Total> moments_of_shorts(const T* run, size_t length, size_t room) {
  constexpr size_t width = lanes<Short>;
  constexpr int64_t bias = is<T, uint16_t> ? 0x8000 : 0;
  const auto term = [&](Stretch<Short, 1> stretch) {
    const Vec<Short> x = stretch.get_widened(run, 0);
    return bias != 0 ? bit_xor(x, splat(top_bit<Short>)) : x;
  };
  const Vec<Short> ones = held(splat(Short{1}));
  I32 sums = splat(0);
  // The sum of squares wraps, and that of their upper halves tells how often.
  U32 wrapped = splat(0U);
  U32 uppers = wrapped;
  const auto take = [&](Vec<Short> x) {
    const auto squares = as<uint32_t>(multiply_pairs(x, x));
    sums = add(sums, multiply_pairs(x, ones));
    wrapped = add(wrapped, squares);
    if constexpr (sizeof(T) == 2) uppers = add(uppers, shift_right<16>(squares));
  };
  size_t at = 0;
  for (; at + block_vectors * width <= length; at += block_vectors * width)
    POOLPACK_UNROLL(v, block_vectors) take(term({at + v * width}));
  for (; at < length; at += width) {
    take(select(first_lanes<Short>(length - at), term(stretch_within<Short>(at, room)),
                splat(Short{0})));
  }

  const int64_t sum = first(sum_of_lanes(sums));
  const int64_t upper = int64_t{first(sum_of_lanes(uppers))} << 16;
  const uint32_t lower = first(sum_of_lanes(wrapped)) - static_cast<uint32_t>(upper);
  const int64_t unbiased = sum + bias * static_cast<int64_t>(length);
  return {splat(static_cast<Total>(unbiased)),
          splat(static_cast<Total>(upper + lower + bias * (sum + unbiased)))};
}

template <class T>
inline T* place_of(const BucketResults& results, size_t line, size_t bucket) {
  return advance<T>(results.data, line * results.line_step + bucket * results.bucket_step);
}

/// `Total` is a parameter since a set may have no doubles.
template <class T, class Total = double>
POOLPACK_KERNEL void moments_of_runs(const Buckets& given, const BucketResults* extremes,
                                     const BucketMoments& moments) {
  using Lane = Statistic<T>;
  const Buckets job = given;  // Copies, which stores cannot alias.
  const BucketMoments to = moments;
  for (size_t line = 0; line < job.lines; ++line) {
    for (size_t bucket = 0; bucket < job.count; ++bucket) {
      const size_t begin = job.begins[bucket] - job.origin;
      const size_t length = job.ends[bucket] - job.begins[bucket];
      POOLPACK_ASSERT(length <= detail::most_moment_rows);
      const auto* run = advance<Stored<T>>(job.input, line * job.line_step) + begin;
      const auto extreme = [&](size_t which) {
        return to_numbers<Lane, T>(splat(*place_of<Stored<T>>(extremes[which], line, bucket)));
      };
      Vec<Lane> unit = splat(Lane{1});
      if constexpr (needs_unit<T, Lane>) {
        if (extremes != nullptr) unit = Unit<Lane>::of(extreme(0), extreme(1));
      }
      Moments<Total> total;
      if constexpr (Integer<Sum<T>> && lanes<Lane> > 1) {
        total = moments_of_shorts<T, Total>(run, length, job.length - begin);
      } else {
        total = moments_of_run<T, Lane, Total>(run, length, job.length - begin,
                                               Unit<Lane>::reciprocal(unit));
      }
      *place_of<Total>(to.sums, line, bucket) = first(total.sum);
      *place_of<Total>(to.squares, line, bucket) = first(total.squares);
      *place_of<Total>(to.counts, line, bucket) = static_cast<int32_t>(length);
      *place_of<Total>(to.units, line, bucket) = first(to_numbers<Total, Lane>(unit));
    }
  }
}

template <class T, class Lane = double>
POOLPACK_KERNEL void moments_of_rows(const Buckets& given, const BucketResults* extremes,
                                     const BucketMoments& moments) {
  const Buckets job = given;  // Copies, which stores cannot alias.
  const BucketMoments to = moments;
  for (size_t line = 0; line < job.lines; ++line) {
    for (size_t bucket = 0; bucket < job.count; ++bucket) {
      const size_t begin = job.begins[bucket] - job.origin;
      const size_t rows = job.ends[bucket] - job.begins[bucket];
      const auto place = [&](const BucketResults& of) { return place_of<Lane>(of, line, bucket); };
      const Vec<Lane> count = splat(static_cast<Lane>(static_cast<int32_t>(rows)));
      for_each_stretch<Lane>(job.columns, Tail::overlap, [&]<class S>(S stretch) {
        Moments<Lane> columns[S::vectors];
        Vec<Lane> scale[S::vectors];
        POOLPACK_UNROLL(v, S::vectors) {
          Vec<Lane> unit = splat(Lane{1});
          if (needs_unit<T, Lane> && extremes != nullptr) {
            unit = Unit<Lane>::of(stretch.get(place(extremes[0]), v),
                                  stretch.get(place(extremes[1]), v));
          }
          stretch.put(place(to.units), v, unit);
          scale[v] = Unit<Lane>::reciprocal(unit);
        }
        for (size_t row = begin; row < begin + rows; ++row) {
          const auto* input =
              advance<Stored<T>>(job.input, line * job.line_step + row * job.row_step);
          POOLPACK_UNROLL(v, S::vectors) {
            const Vec<Lane> x = stretch.template get_numbers<T>(input, v);
            columns[v].take(needs_unit<T, Lane> ? mul(x, scale[v]) : x);
          }
        }
        POOLPACK_UNROLL(v, S::vectors) {
          stretch.put(place(to.sums), v, columns[v].sum);
          stretch.put(place(to.squares), v, columns[v].squares);
          stretch.put(place(to.counts), v, count);
        }
      });
    }
  }
}

template <class Result, bool TakesRoot, class Lane = double>
POOLPACK_KERNEL void finish_moments(const Lines& job, size_t to_counts, size_t to_units) {
  const Vec<Lane> most =
      held(to_numbers<Lane, Result>(splat_bits<Result>(FloatBits<Result>::infinity - 1)));
  const Vec<Lane> least = sub(splat(Lane{0}), most);
  const size_t length = job.length;
  for_each_line<Lane, Result>(job, [&](size_t, const Lane* sums, Result* output) {
    for_each_stretch<Lane, false>(length, Tail::overlap, [&](auto stretch) {
      Vec<Lane> x = divide(stretch.get(sums, 0), stretch.get(advance<Lane>(sums, to_counts), 0));
      if constexpr (TakesRoot) x = square_root(x);
      // Rounding may have taken a finite result past its largest element.
      const Vec<Lane> zero_if_finite = sub(x, x);
      const Vec<Lane> value = mul(x, stretch.get(advance<Lane>(sums, to_units), 0));
      x = select(equal(zero_if_finite, zero_if_finite), min(max(value, least), most), x);
      stretch.put(output, 0, from_numbers<Result>(x));
    });
  });
}

}  // namespace poolpack::POOLPACK_ISA
