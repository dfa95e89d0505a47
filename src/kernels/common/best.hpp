// Ways to keep each lane's IEEE maximum or minimum. Each has start, add and result. One that names
// a `Careful` way is right only without NaNs: kernels watch for them, and redo the job in that way.
// It also names the `Quick` way to try before it, and the `Bare` one for data that needs no care.
#pragma once

#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// For integers, and for floats that are neither NaN nor -0.
template <class T, Order order>
struct PlainBest {
  using Element = T;
  static constexpr Order seeks = order;

  Vec<T> best;

  void start(Vec<T> x) { best = x; }
  void add(Vec<T> x) { best = better<order>(best, x); }
  [[nodiscard]] Vec<T> result() const { return best; }
};

/// Floats by their bits, with three integer extremes and no float instruction. Unsigned, the
/// negative floats come after the positive ones and in reverse; signed, they come before.
template <class T, Order order>
struct BitwiseBest {
  using Element = Bits<T>;
  static constexpr Order seeks = order;
  using Magnitudes = Vec<Unsigned<Element>>;

  Vec<Element> signed_max;
  Magnitudes unsigned_max;
  Magnitudes unsigned_min;

  void start(Vec<Element> x) {
    signed_max = x;
    unsigned_max = unsigned_min = as<Unsigned<Element>>(x);
  }
  void add(Vec<Element> x) {
    signed_max = max(signed_max, x);
    unsigned_max = max(unsigned_max, as<Unsigned<Element>>(x));
    unsigned_min = min(unsigned_min, as<Unsigned<Element>>(x));
  }
  [[nodiscard]] Vec<Element> result() const {
    const auto zero = splat<Element>(0);
    const auto last = as<Element>(unsigned_max);
    const auto least = as<Element>(unsigned_min);
    const auto best = order == Order::max ? select(greater(zero, signed_max), least, signed_max)
                                          : select(greater(zero, last), last, least);
    const auto largest = max(signed_max, bit_and(last, splat(FloatBits<T>::magnitude)));
    const auto nan = greater(largest, splat(FloatBits<T>::infinity));
    return select(nan, splat(FloatBits<T>::quiet_nan), best);
  }
};

#ifdef POOLPACK_HAS_IEEE_MAXIMUM
/// For ARM, whose float maximum is right but for the NaN's payload.
template <class T, Order order>
struct IeeeBest {
  using Element = T;
  static constexpr Order seeks = order;

  Vec<T> best;

  void start(Vec<T> x) { best = x; }
  void add(Vec<T> x) { best = order == Order::max ? maximum(best, x) : minimum(best, x); }
  [[nodiscard]] Vec<T> result() const { return with_canonical_nans(best); }
};
#endif

template <class T, Order order>
struct CarefulBest;

/// The hardware's way, for as long as no alarm rings.
template <class T, Order order>
struct QuickBest : PlainBest<T, order> {
  using Careful = CarefulBest<T, order>;
  static constexpr bool confuses_zeros = true;
};

/// For x86, whose float maximum is one instruction but gets NaNs and zeros wrong. A maximum is
/// negative only if all operands are, and a minimum if any is, which settles the zeros. A NaN given
/// to `start` survives, so a running result can be redone in place.
template <class T, Order order>
struct PseudoBest {
  using Element = T;
  using Bare = PlainBest<T, order>;
  using Quick = QuickBest<T, order>;
  using Careful = CarefulBest<T, order>;
  static constexpr Order seeks = order;

  Vec<T> best;
  Vec<T> signs;

  void start(Vec<T> x) { best = signs = x; }
  void add(Vec<T> x) {
    best = better<order>(best, x);
    signs = order == Order::max ? bit_and(signs, x) : bit_or(signs, x);
  }
  [[nodiscard]] Vec<T> result() const {
    return order == Order::max
               ? bit_and(best, bit_or(signs, splat_bits<T>(FloatBits<T>::magnitude)))
               : bit_or(best, bit_and(signs, splat_bits<T>(FloatBits<T>::sign)));
  }
};

/// The same, with a note of the lanes that have met a NaN.
template <class T, Order order>
struct CarefulBest {
  using Element = T;
  static constexpr Order seeks = order;

  PseudoBest<T, order> numbers;
  Mask<T> no_nan;

  void start(Vec<T> x) {
    numbers.start(x);
    no_nan = equal(x, x);
  }
  void add(Vec<T> x) {
    numbers.add(x);
    no_nan = both(no_nan, equal(x, x));
  }
  [[nodiscard]] Vec<T> result() const {
    return select(no_nan, numbers.result(), splat_bits<T>(FloatBits<T>::quiet_nan));
  }
};

#ifdef POOLPACK_HAS_ORDERED_ZEROS
/// For AVX-512, which has one instruction that gets only the NaNs wrong.
template <class T, Order order>
struct BareRangeBest : PlainBest<T, order> {
  void add(Vec<T> x) {
    this->best =
        order == Order::max ? maximum_number(this->best, x) : minimum_number(this->best, x);
  }
};

template <class T, Order order>
struct RangeBest : BareRangeBest<T, order> {
  using Bare = BareRangeBest<T, order>;
  using Quick = RangeBest;
  using Careful = CarefulBest<T, order>;
  static constexpr bool forgets_nan = true;
};
#endif

template <class Way>
inline constexpr bool needs_alarm = requires { typename Way::Careful; };

template <class Way>
using AlarmFor = NanAlarm<typename Way::Element, needs_alarm<Way>>;

template <class Best, size_t N>
POOLPACK_INLINE Best best_of_all(const Vec<typename Best::Element> (&x)[N]) {
  Best best;
  best.start(x[0]);
  POOLPACK_UNROLL(v, N - 1) best.add(x[v + 1]);
  return best;
}

}  // namespace poolpack::POOLPACK_ISA
