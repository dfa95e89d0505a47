// From sums to averages, in the same pass as the last additions.
#pragma once

#include "configs/window_kernels.hpp"
#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Divisors;

/// A reciprocal this much too large takes ties away from zero, and no other quotient across one.
inline constexpr float tie_breaker = 1 + 0x1p-21F;

/// The largest divisor for which that holds: quotients are at least 1 / 2d from a tie.
template <class T>
inline constexpr uint32_t most_quick_divisor = (1 << 19) >> (8 * sizeof(T));

/// Divides integers of up to 16 bits' worth, and rounds half away from zero.
struct RoundedDivisor {
  I32 count;
  F32 reciprocal = divide(splat(tie_breaker), to_float(count));

  /// Right for divisors up to `most_quick_divisor`. Else it may be one too far from zero.
  [[nodiscard]] I32 estimate(I32 sum, F32 rounder) const {
    return sub(as<int32_t>(add(mul(to_float(sum), reciprocal), rounder)), as<int32_t>(rounder));
  }

  /// The estimate's exact remainder tells.
  template <bool Signs>
  [[nodiscard]] I32 corrected(I32 estimate, I32 sum) const {
    const I32 sign = Signs ? sign_fill(sum) : splat(0);
    const auto with_sign = [&](I32 x) { return Signs ? sub(bit_xor(x, sign), sign) : x; };
    const I32 excess = with_sign(sub(mul(estimate, count), sum));
    return add(estimate, with_sign(sign_fill(sub(shift_right<1>(count), excess))));
  }
};

/// The floats near this one are whole numbers, which their low bits count.
inline F32 float_rounder() { return held(splat(0x1.8p23F)); }

// A division from sums of `Lane` to T. `set(count)` readies it for one divisor, and `evenly`
// applies that. `by` takes a divisor for each lane.

template <class T, class Lane>
struct FloatDivision {
  Vec<Lane> count = splat(Lane{1});
  Vec<Lane> witness = splat(Lane{0});

  explicit FloatDivision(uint32_t /*most*/) {}
  void set(uint32_t divisor) { count = splat(static_cast<Lane>(divisor)); }

  template <size_t N>
  POOLPACK_INLINE void evenly(Vec<Lane> (&x)[N]) {
    POOLPACK_UNROLL(v, N) x[v] = quotient(x[v], count);
    watch(x);
  }
  template <size_t N>
  POOLPACK_INLINE void by(Vec<Lane> (&x)[N], const Vec<Lane> (&counts)[N]) {
    POOLPACK_UNROLL(v, N) x[v] = quotient(x[v], counts[v]);
    watch(x);
  }
  [[nodiscard]] bool stayed_finite() const { return !any_nan(sub(witness, witness)); }

 private:
  static Vec<Lane> quotient(Vec<Lane> sum, Vec<Lane> divisor) {
    const Vec<Lane> exact = divide(sum, divisor);
    // This takes a tie away from zero, before it is rounded to even.
    if constexpr (is_float<T>)
      return exact;
    else
      return mul(exact, splat(1 + 0x1p-52));
  }
  template <size_t N>
  POOLPACK_INLINE void watch(const Vec<Lane> (&x)[N]) {
    if constexpr (is_float<T>) {
      Vec<Lane> sum = x[0];
      POOLPACK_UNROLL(v, N - 1) sum = add(sum, x[v + 1]);
      witness = add(witness, sum);
    }
  }
};

template <class T>
struct WordDivision {
  RoundedDivisor divisor{splat(1)};
  F32 rounder = float_rounder();
  bool quick;

  explicit WordDivision(uint32_t most) : quick(most <= most_quick_divisor<T>) {}
  void set(uint32_t count) { divisor = {splat(static_cast<int32_t>(count))}; }

  template <size_t N>
  POOLPACK_INLINE void evenly(I32 (&x)[N]) const {
    apply(x, [&](size_t) { return divisor; });
  }
  template <size_t N>
  POOLPACK_INLINE void by(I32 (&x)[N], const I32 (&counts)[N]) const {
    apply(x, [&](size_t v) { return RoundedDivisor{counts[v]}; });
  }
  [[nodiscard]] bool stayed_finite() const { return true; }

 private:
  template <size_t N>
  POOLPACK_INLINE void apply(I32 (&x)[N], auto divisor_of) const {
    if (quick) {
      POOLPACK_UNROLL(v, N) x[v] = divisor_of(v).estimate(x[v], rounder);
      return;
    }
    POOLPACK_UNROLL(v, N) {
      const RoundedDivisor own = divisor_of(v);
      x[v] = own.corrected<std::is_signed_v<T>>(own.estimate(x[v], rounder), x[v]);
    }
  }
};

/// Of bytes, whose sums are in 16 bits.
template <class T>
struct ShortDivision {
  /// Up to this divisor d, with 2^shift <= d, `(sum + d / 2) * factor >> 15 + shift` is exact. The
  /// factor falls short by less than the rounding of `multiply_q15` makes up for.
  static constexpr uint32_t most_in_shorts = std::is_signed_v<T> ? 0 : 64;
  static constexpr size_t words = parts<int16_t, int32_t>;

  RoundedDivisor divisor{splat(1)};
  F32 rounder = float_rounder();
  bool in_shorts = false;
  I16 half = splat<int16_t>(0);
  I16 factor = half;
  int shift = 0;

  explicit ShortDivision(uint32_t /*most*/) {}
  void set(uint32_t count) {
    in_shorts = count <= most_in_shorts;
    divisor = {splat(static_cast<int32_t>(count))};
    for (shift = 0; 2U << shift <= count;) ++shift;
    half = splat(static_cast<int16_t>(count / 2));
    factor = splat(static_cast<int16_t>(((1U << (15 + shift)) - 1) / count));
  }

  template <size_t N>
  POOLPACK_INLINE void evenly(I16 (&x)[N]) const {
    if (in_shorts) {
      POOLPACK_UNROLL(v, N)
        x[v] = as<int16_t>(shift_right(as<uint16_t>(multiply_q15(add(x[v], half), factor)), shift));
      return;
    }
    POOLPACK_UNROLL(v, N) x[v] = in_words(x[v], [&](size_t) { return divisor; });
  }
  template <size_t N>
  POOLPACK_INLINE void by(I16 (&x)[N], const I16 (&counts)[N]) const {
    POOLPACK_UNROLL(v, N) {
      I32 wide[words];
      widen_all(counts[v], wide);
      x[v] = in_words(x[v], [&](size_t w) { return RoundedDivisor{wide[w]}; });
    }
  }
  [[nodiscard]] bool stayed_finite() const { return true; }

 private:
  POOLPACK_INLINE I16 in_words(I16 sums, auto divisor_of) const {
    I32 wide[words];
    widen_all(as<std::conditional_t<std::is_signed_v<T>, int16_t, uint16_t>>(sums), wide);
    POOLPACK_UNROLL(w, words) wide[w] = divisor_of(w).estimate(wide[w], rounder);
    return narrow_all<int16_t>(wide);
  }
};

template <class T, class Lane>
using Division =
    std::conditional_t<Real<Lane>, FloatDivision<T, Lane>,
                       std::conditional_t<is<Lane, int32_t>, WordDivision<T>, ShortDivision<T>>>;

/// Rounds a stretch of results to T.
template <class T, class Lane, size_t N>
POOLPACK_INLINE void put_results(Stretch<Lane, N> stretch, Stored<T>* output,
                                 const Vec<Lane> (&x)[N]) {
  constexpr size_t per_vector = parts<Stored<T>, Lane>;
  if constexpr (is<T, Half> && is<Lane, double>) {
    POOLPACK_UNROLL(v, N) stretch.put(output, v, float_to_half(narrow_low<float>(x[v])));
  } else if constexpr (is<T, Half>) {
    POOLPACK_UNROLL(v, N) stretch.put(output, v, float_to_half(x[v]));
  } else if constexpr (sizeof(T) == 2 && is<Lane, double>) {
    POOLPACK_UNROLL(v, N) stretch.put(output, v, narrow_low<T>(narrow_low<int32_t>(x[v])));
  } else if constexpr (per_vector > 1 && N % per_vector == 0) {
    POOLPACK_UNROLL(v, N / per_vector)
      store(output + stretch.start + v * lanes<T>, narrow_all<T>(x + v * per_vector));
  } else {
    POOLPACK_UNROLL(v, N) stretch.put_narrowed(output, v, x[v]);
  }
}

template <class T, class Lane, bool IsDifference>
POOLPACK_KERNEL bool divide_rows(const Rows& given, const Divisors& given_divisors) {
  const Rows job = given;  // Copies, which stores cannot alias.
  const Divisors divisors = given_divisors;
  const void* const* const end = job.rows + job.taps;
  Division<T, Lane> division(divisors.most);
  uint32_t factor = 0;

  for_each_line<Stored<T>>(job, [&](size_t line, size_t offset, Stored<T>* output) {
    const uint32_t own =
        divisors.factors != nullptr ? divisors.factors[line * divisors.factors_step] : 1;
    if (own != factor) division.set((factor = own) * divisors.even);
    const auto* const counts = advance<Lane>(divisors.counts, line * divisors.counts_step);
    const auto* const head = advance<Lane>(job.rows[0], offset);

    for_each_stretch<Lane>(job.length, Tail::overlap, [&]<class Part>(Part stretch) {
      constexpr size_t vectors = Part::vectors;
      // Lines of sums have slack, but junk there could pass for a sum that is not finite.
      const auto get = [&](const Lane* row, size_t v) {
        return stretch.padded(Part{stretch.start}.get(row, v), splat(Lane{1}));
      };
      Vec<Lane> x[vectors];
      POOLPACK_UNROLL(v, vectors) x[v] = get(head, v);
      if constexpr (IsDifference) {
        POOLPACK_UNROLL(v, vectors) x[v] = sub(get(advance<Lane>(job.rows[1], offset), v), x[v]);
      } else {
        for (const void* const* row = job.rows; ++row != end;)
          POOLPACK_UNROLL(v, vectors) x[v] = add(x[v], get(advance<Lane>(*row, offset), v));
      }

      if (stretch.start >= divisors.even_begin &&
          stretch.start + vectors * stretch.count <= divisors.even_end) {
        division.evenly(x);
      } else {
        Vec<Lane> products[vectors];
        POOLPACK_UNROLL(v, vectors)
          products[v] = mul(get(counts, v), splat(static_cast<Lane>(factor)));
        division.by(x, products);
      }
      put_results<T>(stretch, output, x);
    });
  });
  return division.stayed_finite();
}

template <class T, class Lane>
static bool average_rows(const Rows& job, bool is_difference, const Divisors& divisors) {
  POOLPACK_ASSERT(!is_difference || (is<Lane, int32_t> && job.taps == 2));
  if constexpr (is<Lane, int32_t>) {
    if (is_difference) return divide_rows<T, Lane, true>(job, divisors);
  }
  return divide_rows<T, Lane, false>(job, divisors);
}

template <class T, class Lane = double>
POOLPACK_KERNEL void root(const Lines& job) {
  const size_t length = job.length;
  for_each_line<Lane, Stored<T>>(job, [&](size_t, const Lane* sums, Stored<T>* output) {
    for_each_stretch<Lane>(length, Tail::overlap, [&]<class Part>(Part stretch) {
      Vec<Lane> x[Part::vectors];
      POOLPACK_UNROLL(v, Part::vectors) {
        const Vec<Lane> sum = stretch.get(sums, v);
        x[v] =
            select(equal(sum, sum), square_root(sum), splat_bits<Lane>(FloatBits<Lane>::quiet_nan));
      }
      put_results<T>(stretch, output, x);
    });
  });
}

/// 2^31 elements below 2^-32 of the largest number cannot overflow.
template <Real T>
POOLPACK_KERNEL bool has_huge(const Lines& job) {
  using Word = Bits<T>;
  constexpr Word least = FloatBits<T>::infinity - (Word{32} << FloatBits<T>::fraction_bits);
  const size_t length = job.length;
  // The huge magnitudes move to the top of the range, and the infinite ones wrap around.
  const auto lift =
      held(splat(static_cast<Word>(FloatBits<T>::magnitude - FloatBits<T>::infinity + 1)));
  const auto bar = add(splat(static_cast<Word>(least - 1)), lift);
  const auto magnitude = held(splat(FloatBits<T>::magnitude));
  auto found = greater(bar, bar);
  for_each_input<Word>(job, [&](const Word* row) {
    for_each_stretch<Word>(length, Tail::overlap, [&]<class Part>(Part stretch) {
      POOLPACK_UNROLL(v, Part::vectors)
        found = either(found, greater(add(bit_and(stretch.get(row, v), magnitude), lift), bar));
    });
  });
  return lane_bits(found) != 0;
}

}  // namespace poolpack::POOLPACK_ISA
