// From sums to averages, in the same pass as the last additions.
#pragma once

#include "configs/assert.hpp"
#include "kernels/sum.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Divisors;

/// A reciprocal this much too large takes ties away from zero, and no other quotient across one.
inline constexpr float tie_breaker = 1 + 0x1p-21F;

/// The largest divisor for which that holds: quotients are at least 1 / 2d from a tie.
template <class T>
inline constexpr int32_t most_quick_divisor = (1 << 19) >> (8 * sizeof(T));

template <class Count>
POOLPACK_KERNEL void invert(const void* given, double factor, void* products, float* reciprocals,
                            size_t length) {
  const Vec<Count> times = splat(static_cast<Count>(factor));
  size_t at = 0;
  do {
    const Vec<Count> count = mul(load(static_cast<const Count*>(given) + at), times);
    store(static_cast<Count*>(products) + at, count);
    if constexpr (is<Count, float>) store(reciprocals + at, divide(splat(1.0F), count));
    if constexpr (is<Count, int32_t>)
      store(reciprocals + at, divide(splat(tie_breaker), to_float(count)));
  } while ((at += lanes<Count>) < length);
}

/// The divisors of one line.
template <class Count>
struct LineDivisors {
  LineDivisors(const Divisors& all, size_t line, F32 reciprocal)
      : counts(all.counts == nullptr ? nullptr
                                     : static_cast<const Count*>(all.counts) + line * all.step),
        reciprocals(all.counts == nullptr ? nullptr : all.reciprocals + line * all.step),
        uniform(splat(static_cast<Count>(all.most))),
        uniform_reciprocal(reciprocal) {}

  [[nodiscard]] Vec<Count> count(size_t at) const {
    return counts != nullptr ? load(counts + at) : uniform;
  }

  /// One test for a whole stretch.
  template <size_t N>
  POOLPACK_INLINE void get_reciprocals(F32 (&to)[N], size_t at) const {
    if (reciprocals == nullptr) {
      POOLPACK_UNROLL(v, N) to[v] = uniform_reciprocal;
    } else {
      POOLPACK_UNROLL(v, N) to[v] = load(reciprocals + at + v * lanes<float>);
    }
  }

  const Count* counts;
  const float* reciprocals;
  Vec<Count> uniform;
  F32 uniform_reciprocal;
};

inline I32 nearest_integer(F32 a, F32 b) {
  const F32 rounder = splat(0x1.8p23F);
  return sub(as<int32_t>(multiply_add(a, b, rounder)), as<int32_t>(rounder));
}

/// An estimate with the tie breaker is right, or one too far from zero. Its exact remainder tells.
template <bool Signs>
inline I32 corrected(I32 estimate, I32 sum, I32 count) {
  const I32 sign = Signs ? sign_fill(sum) : splat(0);
  const auto with_sign = [&](I32 x) { return Signs ? sub(bit_xor(x, sign), sign) : x; };
  const I32 excess = with_sign(sub(mul(estimate, count), sum));
  return add(estimate, with_sign(sign_fill(sub(shift_right<1>(count), excess))));
}

template <class T, class Lane, size_t N>
POOLPACK_INLINE void put_results(Stretch<Lane, N> stretch, Stored<T>* output,
                                 const Vec<Lane> (&x)[N]) {
  constexpr size_t per_vector = parts<Stored<T>, Lane>;
  if constexpr (is<T, Half>) {
    POOLPACK_UNROLL(v, N) stretch.put(output, v, float_to_half(x[v]));
  } else if constexpr (per_vector > 1 && N % per_vector == 0) {
    POOLPACK_UNROLL(v, N / per_vector)
      store(output + stretch.start + v * lanes<T>, narrow_all<T>(x + v * per_vector));
  } else {
    POOLPACK_UNROLL(v, N) stretch.put_narrowed(output, v, x[v]);
  }
}

/// Adds up each stretch of a job's rows, and writes what `finish(x, at, divisors)` makes of it.
template <class T, class Lane, class Count, bool Blocks, class Finish>
POOLPACK_INLINE void for_each_sum(const Rows job, const Divisors divisors, Finish finish) {
  const F32 reciprocal =
      splat((is_float<T> ? 1.0F : tie_breaker) / static_cast<float>(divisors.most));
  for_each_line<Stored<T>>(job, [&](size_t line, size_t offset, Stored<T>* output) {
    const LineDivisors<Count> line_divisors(divisors, line, reciprocal);
    for_each_stretch<Lane, Blocks && (lanes<Lane> > 1)>(
        job.length, Tail::overlap, [&]<class S>(S stretch) {
          Vec<Lane> x[S::vectors];
          const void* const* tap = job.rows;
          POOLPACK_UNROLL(v, S::vectors) x[v] = stretch.get(advance<Lane>(*tap, offset), v);
          if constexpr (is<Lane, int32_t>) {
            if (job.taps == 2) {
              POOLPACK_UNROLL(v, S::vectors)
                x[v] = sub(stretch.get(advance<Lane>(tap[1], offset), v), x[v]);
            }
          } else {
            for (const void* const* end = tap + job.taps; ++tap != end;) {
              POOLPACK_UNROLL(v, S::vectors)
                x[v] = add(x[v], stretch.get(advance<Lane>(*tap, offset), v));
            }
          }
          POOLPACK_INLINED finish(x, stretch.start, line_divisors);
          put_results<T>(stretch, output, x);
        });
  });
}

template <class T>
POOLPACK_INLINE bool divide_floats(const Rows& job, const Divisors& divisors) {
  F32 total = splat(0.0F);
  for_each_sum<T, float, float, is<T, float>>(job, divisors,
                                              [&]<size_t N>(F32(&x)[N], size_t at, const auto& by) {
                                                F32 reciprocals[N];
                                                by.get_reciprocals(reciprocals, at);
                                                total = add(total, sum_of_all<N>(x));
                                                POOLPACK_UNROLL(v, N)
                                                  x[v] = mul(x[v], reciprocals[v]);
                                              });
  return !any_nan(sub(total, total));
}

/// For float64, and for 32-bit integers, whose quotients are exact enough to round once.
template <class T, class Lane = double>
POOLPACK_INLINE bool divide_doubles(const Rows& job, const Divisors& divisors) {
  for_each_sum<T, Lane, Lane, false>(job, divisors,
                                     [](Vec<Lane>(&x)[1], size_t at, const auto& by) {
                                       x[0] = divide(x[0], by.count(at));
                                       if constexpr (!is_float<T>)
                                         x[0] = mul(x[0], splat(1 + 0x1p-52));
                                     });
  return true;
}

template <class T>
POOLPACK_INLINE bool divide_integers(const Rows& job, const Divisors& divisors) {
  POOLPACK_ASSERT(job.taps <= 2);
  const bool quick = divisors.most <= most_quick_divisor<T>;
  const auto finish = [quick]<size_t N>(I32(&x)[N], size_t at, const auto& by) {
    F32 reciprocals[N];
    by.get_reciprocals(reciprocals, at);
    I32 quotients[N];
    POOLPACK_UNROLL(v, N) quotients[v] = nearest_integer(to_float(x[v]), reciprocals[v]);
    if (!quick) {
      POOLPACK_UNROLL(v, N)
        quotients[v] =
            corrected<std::is_signed_v<T>>(quotients[v], x[v], by.count(at + v * lanes<int32_t>));
    }
    POOLPACK_UNROLL(v, N) x[v] = quotients[v];
  };
  for_each_sum<T, int32_t, int32_t, !is<T, int8_t>>(job, divisors, finish);
  return true;
}

template <class T>
POOLPACK_KERNEL bool divide_sums(const Rows& job, const Divisors& divisors) {
  if constexpr (is<Sum<T>, float>)
    return divide_floats<T>(job, divisors);
  else if constexpr (is<Sum<T>, double>)
    return divide_doubles<T>(job, divisors);
  else
    return divide_integers<T>(job, divisors);
}

#ifndef POOLPACK_SIMD_SCALAR
/// For uint8, whose sums stay in 16-bit lanes.
[[maybe_unused]] POOLPACK_KERNEL bool divide_short_sums(const Rows& job, const Divisors& divisors) {
  const auto count = static_cast<uint32_t>(divisors.most);
  POOLPACK_ASSERT(count <= detail::short_sum_taps);
  const I16 half = splat(static_cast<int16_t>(count / 2));
  // For one divisor d, (sum + d / 2) / d is a multiplication by 2^(16 + shift) / d, rounded up. The
  // dividend has 15 bits and the factor 16, which makes that exact.
  int shift = 0;
  while (2U << shift < count) ++shift;
  const U16 factor = splat(static_cast<uint16_t>(((1U << (16 + shift)) + count - 1) / count));
  // A power of two needs only the low half of a product, which every set has as one instruction.
  const bool halves = divisors.counts == nullptr && (count & (count - 1)) == 0;
  const I16 up_to_byte = splat(static_cast<int16_t>(256 / count));
  const auto finish = [&]<size_t N>(I16(&x)[N], size_t at, const auto& by) {
    if (halves) {
      POOLPACK_UNROLL(v, N)
        x[v] = as<int16_t>(shift_right<8>(as<uint16_t>(mul(add(x[v], half), up_to_byte))));
      return;
    }
    if (divisors.counts == nullptr) {
      POOLPACK_UNROLL(v, N)
        x[v] =
            as<int16_t>(shift_right(multiply_high(as<uint16_t>(add(x[v], half)), factor), shift));
      return;
    }
    F32 reciprocals[2 * N];
    by.get_reciprocals(reciprocals, at);
    POOLPACK_UNROLL(v, N) {
      x[v] = narrow<int16_t>(
          nearest_integer(to_float(widen_low<int32_t>(x[v])), reciprocals[2 * v]),
          nearest_integer(to_float(widen_high<int32_t>(x[v])), reciprocals[2 * v + 1]));
    }
  };
  for_each_sum<uint8_t, int16_t, int32_t, true>(job, divisors, finish);
  return true;
}
#endif

}  // namespace poolpack::POOLPACK_ISA
