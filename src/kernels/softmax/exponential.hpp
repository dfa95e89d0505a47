// exp and ln from sums and products alone, which every processor rounds alike.
#pragma once

#include "kernels/common/lanes.hpp"

namespace poolpack::POOLPACK_ISA {

/// exp(x * factor) for x <= 0. Exactly 1 at 0, and exactly 0 below -87.7 or for a NaN. The relative
/// error is within 3e-7 + 5e-8 |x|, and rounding x itself adds up to 3.8e-6. So softmax's bound has
/// no room left for a shorter polynomial.
///
/// It has two halves, for two short loops: a long one's chain of results fills a processor's
/// queues.
class Exponential {
 public:
  explicit Exponential(float factor)
      : to_base_2_(splat(static_cast<float>(1.4426950408889634 * static_cast<double>(factor)))) {}

  /// 2^n, and the r that is left of the exponent.
  struct Reduced {
    F32 power;
    F32 rest;
  };

  [[nodiscard]] POOLPACK_INLINE Reduced reduce(F32 x) const {
    const F32 exponent = max(least_, mul(x, to_base_2_));
    // Adding this rounds the exponent to an integer n, and leaves the exponent field of 2^n in the
    // low bits. At the clamp that field is 0, and so is the result.
    const F32 biased = add(exponent, rounder_);
    return {as<float>(shift_left<23>(as<int32_t>(biased))), add(exponent, sub(rounder_, biased))};
  }

  [[nodiscard]] POOLPACK_INLINE F32 finish(Reduced x) const {
    const F32 square = mul(x.rest, x.rest);
    const auto pair = [&](size_t i) { return add(mul(fit_[i + 1], x.rest), fit_[i]); };
    return mul(add(mul(add(mul(pair(4), square), pair(2)), square), pair(0)), x.power);
  }

 private:
  F32 to_base_2_;
  F32 least_ = held(splat(-127.0F));
  F32 rounder_ = held(splat(0x1.8p23F + 127));
  /// A minimax fit of 2^r on |r| <= 1/2.
  F32 fit_[6] = {held(splat(1.0F)),          held(splat(0.693146974F)),
                 held(splat(0.240222426F)),  held(splat(0.0555073408F)),
                 held(splat(0.0096715249F)), held(splat(0.00132647277F))};
};

/// ln x for finite x >= 1, within 2e-7 plus two roundings. Exactly 0 at 1.
inline F32 log_of_at_least_one(F32 x) {
  // x = 2^n m with m within a factor of sqrt 2 of 1, and ln m = 2 atanh((m - 1) / (m + 1)).
  const I32 n = shift_right<23>(sub(as<int32_t>(x), as<int32_t>(splat(0.70710678F))));
  const F32 m = as<float>(sub(as<int32_t>(x), shift_left<23>(n)));
  const F32 s = divide(sub(m, splat(1.0F)), add(m, splat(1.0F)));
  const F32 square = mul(s, s);
  F32 p = add(mul(splat(2.0F / 7), square), splat(2.0F / 5));
  p = add(mul(p, square), splat(2.0F / 3));
  p = add(mul(p, square), splat(2.0F));
  return add(mul(to_float(n), splat(0.693147181F)), mul(p, s));
}

}  // namespace poolpack::POOLPACK_ISA
