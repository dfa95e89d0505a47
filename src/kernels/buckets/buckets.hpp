// The minimum and the maximum of uneven buckets, in one pass. Rows have a column in each lane. A
// run folds into two vectors, and then a group of runs folds across the lanes.
#pragma once

#include "configs/bucket_kernels.hpp"
#include "kernels/common/locate.hpp"
#include "kernels/elements/missing.hpp"
#include "kernels/folds/short_runs.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::BucketResults;
using detail::Buckets;

/// Compares elements as they are: integers, and floats as long as none is NaN or -0.
template <class T>
struct PlainOrder {
  using Lane = T;

  NanAlarm<T> nans;
  ZeroAlarm<T, Order::max, Real<T>> zeros;

  static Vec<T> lowest() { return worst<T, Order::max>(); }
  static Vec<T> highest() { return worst<T, Order::min>(); }
  template <size_t N>
  void enter(Vec<T> (&x)[N]) {
    nans.watch(x);
    POOLPACK_UNROLL(v, N) zeros.watch(x[v]);
  }
  [[nodiscard]] bool failed() const { return nans.rang() || zeros.rang(); }
  static void leave(Vec<T>& /*least*/, Vec<T>& /*most*/) {}
};

/// For floats whose NaNs are ignored. The hardware passes over a second operand that is one.
template <class T>
struct NumberOrder : PlainOrder<T> {
  static constexpr bool skips_nans = true;

  template <size_t N>
  void enter(Vec<T> (&x)[N]) {
    POOLPACK_UNROLL(v, N) this->zeros.watch(x[v]);
  }
};

/// Compares floats as integers, with the negative ones reversed. NaNs lie beyond the infinities.
template <class T>
struct KeyedOrder {
  using Lane = Bits<T>;

  static Vec<Lane> lowest() { return splat<Lane>(~FloatBits<T>::infinity); }
  static Vec<Lane> highest() { return splat(FloatBits<T>::infinity); }
  static Vec<Lane> reversed(Vec<Lane> x) {
    return bit_xor(x, bit_and(sign_fill(x), splat(FloatBits<T>::magnitude)));
  }
  template <size_t N>
  static void enter(Vec<Lane> (&x)[N]) {
    POOLPACK_UNROLL(v, N) x[v] = reversed(x[v]);
  }
  static bool failed() { return false; }
  static void leave(Vec<Lane>& least, Vec<Lane>& most) {
    const auto has_nan = either(greater(lowest(), least), greater(most, highest()));
    least = select(has_nan, splat(FloatBits<T>::quiet_nan), reversed(least));
    most = select(has_nan, splat(FloatBits<T>::quiet_nan), reversed(most));
  }
};

template <class T, class Way, bool Ignores>
class BucketFolder {
  using Lane = typename Way::Lane;
  using Word = Signed<Lane>;
  static constexpr size_t width = lanes<Lane>;
  static constexpr size_t block = block_vectors * width;
  static constexpr size_t group = group_lanes<Lane>;
  /// So many vectors of results stay in registers.
  static constexpr size_t unrolled = group <= 4 ? group : 1;

 public:
  explicit BucketFolder(const Buckets& job)
      : job_(job),
        ignored_(static_cast<Word>(Ignores ? *job.ignored : 0)),
        is_ignored_(match_for<T>(static_cast<Unsigned<Word>>(ignored_))) {}

  // These three do a line from a bucket on, and return the first one that they could not do.

  POOLPACK_INLINE size_t fold_rows(const Lane* line, size_t bucket, BucketResults minima,
                                   BucketResults maxima) {
    for (; bucket < job_.count; ++bucket) {
      const size_t rows = job_.ends[bucket] - job_.begins[bucket];
      const size_t begin = job_.begins[bucket] - job_.origin;
      for_each_stretch<Lane>(job_.columns, Tail::overlap, [&]<class S>(S stretch) {
        Extremes columns[S::vectors];
        POOLPACK_UNROLL(v, S::vectors) columns[v] = none_;
        for (size_t row = begin; row < begin + rows; ++row) {
          POOLPACK_UNROLL(v, S::vectors) {
            Vec<Lane> x[1] = {stretch.get(advance<Lane>(line, row * job_.row_step), v)};
            columns[v].add(extremes_of(x));
          }
        }
        POOLPACK_UNROLL(v, S::vectors) {
          const Extremes result = finished(columns[v]);
          stretch.put(advance<Lane>(minima.data, bucket * minima.bucket_step), v, result.low);
          stretch.put(advance<Lane>(maxima.data, bucket * maxima.bucket_step), v, result.high);
        }
      });
      if (way_.failed()) break;
    }
    return bucket;
  }

  POOLPACK_INLINE size_t fold_runs(const Lane* line, size_t bucket, BucketResults minima,
                                   BucketResults maxima) {
    for (; bucket < job_.count; bucket += group) {
      Vec<Lane> lows[group];
      Vec<Lane> highs[group];
      for (size_t part = 0; part < group; part += unrolled) {
        POOLPACK_UNROLL(i, unrolled) {
          const Extremes extremes =
              bucket + part + i < job_.count ? fold_run(line, bucket + part + i) : none_;
          lows[part + i] = extremes.low;
          highs[part + i] = extremes.high;
        }
      }
      if (way_.failed()) break;
      const Extremes results =
          finished({fold_across<Order::min>(lows), fold_across<Order::max>(highs)});
      const size_t count = lesser(job_.count - bucket, group);
      store_lanes<group>(minima.data + bucket * minima.bucket_step, minima.bucket_step, results.low,
                         count);
      store_lanes<group>(maxima.data + bucket * maxima.bucket_step, maxima.bucket_step,
                         results.high, count);
    }
    return bucket;
  }

  /// A bucket is one run, in whose vectors each lane stays with its column.
  POOLPACK_INLINE size_t fold_pixels(const Lane* line, size_t bucket, BucketResults minima,
                                     BucketResults maxima) {
    const size_t columns = job_.columns;
    for (; bucket < job_.count; ++bucket) {
      const Lane* const run = line + (job_.begins[bucket] - job_.origin) * columns;
      const size_t length = (job_.ends[bucket] - job_.begins[bucket]) * columns;
      Extremes extremes = none_;
      if (length >= width) {
        extremes = fold_vectors(run, length);
      } else if (length != 0) {
        Vec<Lane> x[1] = {load_partial(run, length)};
        const Extremes padded = extremes_of(x);
        const auto inside = first_lanes<Lane>(length);
        extremes = {select(inside, padded.low, none_.low), select(inside, padded.high, none_.high)};
      }
      if (way_.failed()) break;
      extremes = finished(fold_to_pixel(extremes));
      store_partial(advance<Lane>(minima.data, bucket * minima.bucket_step), extremes.low, columns);
      store_partial(advance<Lane>(maxima.data, bucket * maxima.bucket_step), extremes.high,
                    columns);
    }
    return bucket;
  }

 private:
  struct Extremes {
    Vec<Lane> low;
    Vec<Lane> high;

    void add(const Extremes& other) {
      low = min(low, other.low);
      high = max(high, other.high);
    }
  };

  /// Only where there was no element is the minimum above the maximum.
  [[nodiscard]] POOLPACK_INLINE Extremes finished(Extremes x) const {
    const auto has_none = greater(x.low, x.high);
    Way::leave(x.low, x.high);
    if constexpr (!Ignores) return x;
    const auto ignored = as<Lane>(splat(ignored_));
    return {select(has_none, ignored, x.low), select(has_none, ignored, x.high)};
  }

  /// The best lane of each vector, in the first group.
  template <Order order>
  POOLPACK_INLINE static Vec<Lane> fold_across(const Vec<Lane> (&vectors)[group]) {
    Vec<Lane> x = fold_groups(vectors, better<order, Lane>);
    if constexpr (sizeof x > 32) x = better<order>(x, upper<32>(x));
    if constexpr (sizeof x > 16) x = better<order>(x, upper<16>(x));
    return x;
  }

  template <size_t Lanes = width / 2>
  [[nodiscard]] POOLPACK_INLINE Extremes fold_to_pixel(Extremes x) const {
    if constexpr (Lanes > 1) {
      if (Lanes < job_.columns) return x;
      x.add({upper<Lanes * sizeof(Lane)>(x.low), upper<Lanes * sizeof(Lane)>(x.high)});
      return fold_to_pixel<Lanes / 2>(x);
    } else {
      return x;
    }
  }

  template <size_t N>
  POOLPACK_INLINE Extremes extremes_of(Vec<Lane> (&x)[N]) {
    if constexpr (requires { Way::skips_nans; }) {
      way_.enter(x);
      Extremes numbers = none_;
      POOLPACK_UNROLL(v, N) numbers.add({x[v], x[v]});
      return numbers;
    }
    Mask<Word> gaps[N];
    if constexpr (Ignores) {
      // A zero rings no alarm.
      POOLPACK_UNROLL(v, N) gaps[v] = is_ignored_(as<Word>(x[v]));
      POOLPACK_UNROLL(v, N) x[v] = select(gaps[v], splat(Lane{0}), x[v]);
    }
    way_.enter(x);
    Extremes each[N];
    POOLPACK_UNROLL(v, N) {
      each[v] = {x[v], x[v]};
      if constexpr (Ignores)
        each[v] = {select(gaps[v], none_.low, x[v]), select(gaps[v], none_.high, x[v])};
      if (v != 0) each[0].add(each[v]);
    }
    return each[0];
  }

  template <size_t N>
  POOLPACK_INLINE Extremes extremes_at(const Lane* from) {
    Vec<Lane> x[N];
    POOLPACK_UNROLL(v, N) x[v] = load(from + v * width);
    return extremes_of(x);
  }

  POOLPACK_INLINE Extremes fold_run(const Lane* line, size_t bucket) {
    const size_t begin = job_.begins[bucket] - job_.origin;
    const size_t length = job_.ends[bucket] - job_.begins[bucket];
    const Lane* at = line + begin;
    if (length - 1 < width) {
      // The lanes beyond the bucket repeat its first element.
      Vec<Lane> x[1] = {begin + width <= job_.length ? load(at) : load_head(at, length)};
      x[0] = select(greater(splat(static_cast<Word>(length)), lane_numbers_), x[0],
                    as<Lane>(splat(read<Word>(at))));
      return extremes_of(x);
    }
    return length == 0 ? none_ : fold_vectors(at, length);
  }

  /// For a run that fills a vector.
  POOLPACK_INLINE Extremes fold_vectors(const Lane* at, size_t length) {
    const Lane* const last = at + length - width;
    Extremes extremes = extremes_at<1>(at);
    for (at += width; at + (block - width) < last; at += block)
      extremes.add(extremes_at<block_vectors>(at));
    for (; at < last; at += width) extremes.add(extremes_at<1>(at));
    extremes.add(extremes_at<1>(last));
    return extremes;
  }

  const Buckets job_;
  const Word ignored_;
  const Match<Word> is_ignored_;
  const Extremes none_{Way::highest(), Way::lowest()};
  const Vec<Word> lane_numbers_ = held(lane_numbers<Lane>());
  Way way_;
};

enum class BucketForm : uint8_t { runs, pixels, rows };

/// Folds the buckets from the given one of the given line on, for as long as `Way` is right.
template <class T, class Way, bool Ignores, BucketForm form>
POOLPACK_KERNEL void fold_buckets(const Buckets& job, const BucketResults& minima,
                                  const BucketResults& maxima, size_t line, size_t bucket) {
  using Lane = typename Way::Lane;
  BucketFolder<T, Way, Ignores> folder(job);
  for (; line < job.lines; ++line, bucket = 0) {
    const auto* input = advance<Lane>(job.input, line * job.line_step);
    const auto in_line = [line](BucketResults results) {
      results.data += line * results.line_step;
      return results;
    };
    if constexpr (form == BucketForm::runs)
      bucket = folder.fold_runs(input, bucket, in_line(minima), in_line(maxima));
    else if constexpr (form == BucketForm::pixels)
      bucket = folder.fold_pixels(input, bucket, in_line(minima), in_line(maxima));
    else
      bucket = folder.fold_rows(input, bucket, in_line(minima), in_line(maxima));
    if constexpr (Real<Lane>) {
      if (bucket < job.count)
        return fold_buckets<T, KeyedOrder<T>, Ignores, form>(job, minima, maxima, line, bucket);
    }
  }
}

template <class T, class Way, bool Ignores>
static void fold_runs_or_rows(const Buckets& job, const BucketResults& minima,
                              const BucketResults& maxima) {
  const bool as_runs = job.columns == 1 && job.row_step == sizeof(Stored<T>);
  const auto fold = as_runs ? fold_buckets<T, Way, Ignores, BucketForm::runs>
                            : fold_buckets<T, Way, Ignores, BucketForm::rows>;
  fold(job, minima, maxima, 0, 0);
}

template <class T>
using OrderFor = std::conditional_t<!is_float<T> || (Real<T> && exact_float_compares),
                                    PlainOrder<Stored<T>>, KeyedOrder<T>>;

template <class T>
static void pixel_extremes(const Buckets& job, const BucketResults& minima,
                           const BucketResults& maxima) {
  POOLPACK_ASSERT(job.columns > 1 && lanes<Stored<T>> / 2 % job.columns == 0);
  fold_buckets<T, OrderFor<T>, false, BucketForm::pixels>(job, minima, maxima, 0, 0);
}

template <class T>
static void bucket_extremes(const Buckets& job, const BucketResults& minima,
                            const BucketResults& maxima) {
  using Way = OrderFor<T>;
  if (job.ignored == nullptr) return fold_runs_or_rows<T, Way, false>(job, minima, maxima);
  if constexpr (Real<T> && exact_float_compares) {
    if ((static_cast<Bits<T>>(*job.ignored) & FloatBits<T>::magnitude) > FloatBits<T>::infinity)
      return fold_runs_or_rows<T, NumberOrder<T>, true>(job, minima, maxima);
  }
  fold_runs_or_rows<T, Way, true>(job, minima, maxima);
}

template <class T>
POOLPACK_KERNEL void locate_in_buckets(const Buckets& given, const BucketResults& extremes,
                                       const BucketResults& positions) {
  using Word = Unsigned<Stored<T>>;
  const Buckets job = given;  // A copy, which stores cannot alias.
  const auto none = static_cast<Word>(job.ignored != nullptr ? *job.ignored : 0);
  for (size_t line = 0; line < job.lines; ++line) {
    const Word* input = advance<Word>(job.input, line * job.line_step);
    const Word* wanted = advance<Word>(extremes.data, line * extremes.line_step);
    auto* output = advance<uint32_t>(positions.data, line * positions.line_step);
    for (size_t i = 0; i < job.count; ++i) {
      const uint32_t begin = job.begins[i];
      const size_t length = job.ends[i] - begin;
      output[i] = UINT32_MAX;
      if (length == 0 || (job.ignored != nullptr && read<Word>(wanted + i) == none)) continue;
      // The first match lies in the bucket, so a whole vector may reach past it.
      const size_t at = begin - job.origin;
      const size_t reach = length < lanes<Word> ? lesser(lanes<Word>, job.length - at) : length;
      output[i] = begin + static_cast<uint32_t>(locate<T>(input + at, reach, wanted + i));
    }
  }
}

}  // namespace poolpack::POOLPACK_ISA
