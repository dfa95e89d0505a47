// The sums and the sums of squares of uneven buckets, and the statistics that follow from them.
// Rows are added as doubles, from first to last. run_moments.hpp has the runs.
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
struct PowerSums {
  Vec<Lane> sum;
  Vec<Lane> squares;

  static PowerSums of(Vec<Lane> x) { return {x, mul(x, x)}; }
  void take(Vec<Lane> x) { join(of(x)); }
  void join(const PowerSums& other) {
    sum = add(sum, other.sum);
    squares = add(squares, other.squares);
  }
};

template <class T>
inline T* place_of(const BucketResults& results, size_t line, size_t bucket) {
  return advance<T>(results.data, line * results.line_step + bucket * results.bucket_step);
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
        PowerSums<Lane> columns[S::vectors];
        Vec<Lane> scale[S::vectors];
        POOLPACK_UNROLL(v, S::vectors) {
          Vec<Lane> unit = splat(Lane{1});
          if (needs_unit<T, Lane> && extremes != nullptr) {
            unit = Unit<Lane>::of(stretch.get(place(extremes[0]), v),
                                  stretch.get(place(extremes[1]), v));
          }
          stretch.put(place(to.units), v, unit);
          scale[v] = Unit<Lane>::reciprocal(unit);
          columns[v] = PowerSums<Lane>::of(splat(no_sum<Lane>));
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
    for_each_stretch<Lane>(length, Tail::overlap, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) {
        Vec<Lane> x = divide(stretch.get(sums, v), stretch.get(advance<Lane>(sums, to_counts), v));
        if constexpr (TakesRoot) x = square_root(x);
        // Rounding may have taken a finite result past its largest element.
        const Vec<Lane> zero_if_finite = sub(x, x);
        const Vec<Lane> value = mul(x, stretch.get(advance<Lane>(sums, to_units), v));
        x = select(equal(zero_if_finite, zero_if_finite), min(max(value, least), most), x);
        stretch.put(output, v, from_numbers<Result>(x));
      }
    });
  });
}

}  // namespace poolpack::POOLPACK_ISA
