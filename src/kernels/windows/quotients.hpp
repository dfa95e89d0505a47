// Integer sums over their counts, rounded half away from zero, with no integer division.
#pragma once

#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// The largest divisor for which `WordDivisor::estimate` is right: quotients are at least 1 / 2d
/// from a tie.
template <class T>
inline constexpr uint32_t most_quick_divisor = (1 << 19) >> (8 * sizeof(T));

/// The floats near this one are whole numbers, which their low bits count.
inline F32 float_rounder() { return held(splat(0x1.8p23F)); }

/// For quotients of up to 16 bits.
struct WordDivisor {
  /// A reciprocal this much too large takes ties away from zero, and no other quotient across one.
  static constexpr float tie_breaker = 1 + 0x1p-21F;

  I32 count;
  F32 rounder;
  F32 reciprocal = divide(splat(tie_breaker), to_float(count));

  /// Beyond `most_quick_divisor`, it may be one too far from zero.
  [[nodiscard]] I32 estimate(I32 sum) const {
    return sub(as<int32_t>(add(mul(to_float(sum), reciprocal), rounder)), as<int32_t>(rounder));
  }

  /// The estimate's remainder tells.
  template <bool Signs>
  [[nodiscard]] I32 exact(I32 sum) const {
    const I32 guess = estimate(sum);
    const I32 sign = Signs ? sign_fill(sum) : splat(0);
    const auto with_sign = [&](I32 x) { return Signs ? sub(bit_xor(x, sign), sign) : x; };
    const I32 excess = with_sign(sub(mul(guess, count), sum));
    return add(guess, with_sign(sign_fill(sub(shift_right<1>(count), excess))));
  }
};

/// Divides 16-bit sums of T by way of words. `divisor(w)` is for the w-th vector of those.
template <class T>
POOLPACK_INLINE I16 divide_as_words(I16 sums, auto divisor) {
  I32 wide[parts<int16_t, int32_t>];
  widen_all(as<std::conditional_t<std::is_signed_v<T>, int16_t, uint16_t>>(sums), wide);
  POOLPACK_UNROLL(w, (parts<int16_t, int32_t>)) wide[w] = divisor(w).estimate(wide[w]);
  return narrow_all<int16_t>(wide);
}

// Each of the following divides sums of T by one count.

template <class T, bool Quick>
struct WordQuotient {
  WordDivisor divisor;

  explicit WordQuotient(uint32_t count)
      : divisor{splat(static_cast<int32_t>(count)), float_rounder()} {}

  I32 operator()(I32 sum) const {
    return Quick ? divisor.estimate(sum) : divisor.exact<std::is_signed_v<T>>(sum);
  }
  I16 operator()(I16 sum) const {
    return divide_as_words<T>(sum, [&](size_t) { return divisor; });
  }
};

/// For unsigned bytes. With 2^shift <= d, `(sum + d / 2) * factor >> 15 + shift` is exact: the
/// factor falls short by less than the rounding of `multiply_q15` makes up for.
struct ShiftedQuotient {
  static constexpr uint32_t most_count = 64;

  I16 half;
  I16 factor;
  int shift = 0;

  explicit ShiftedQuotient(uint32_t count) : half(splat(static_cast<int16_t>(count / 2))) {
    while (2U << shift <= count) ++shift;
    factor = splat(static_cast<int16_t>(((1U << (15 + shift)) - 1) / count));
  }

  I16 operator()(I16 sum) const {
    return as<int16_t>(shift_right(as<uint16_t>(multiply_q15(add(sum, half), factor)), shift));
  }
};

/// For unsigned bytes whose sums take all 16 bits. A guess from 15 of them is right or one too
/// high.
struct CorrectedQuotient {
  static constexpr uint32_t most_count = 254;

  I16 divisor;
  I16 half;
  I16 factor;

  explicit CorrectedQuotient(uint32_t count)
      : divisor(splat(static_cast<int16_t>(count))),
        half(shift_right<1>(divisor)),
        factor(splat(static_cast<int16_t>(((1U << 16) + count / 2) / count))) {}

  I16 operator()(I16 sum) const {
    const I16 biased = add(sum, half);
    const I16 guess = multiply_q15(as<int16_t>(shift_right<1>(as<uint16_t>(biased))), factor);
    return add(guess, sign_fill(sub(biased, mul(guess, divisor))));
  }
};

}  // namespace poolpack::POOLPACK_ISA
