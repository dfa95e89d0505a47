// Ways to keep each lane's IEEE maximum or minimum. Each has start, add and result. One that names
// a `Careful` way is right only without NaNs: kernels watch for them, and redo the job in that way.
#pragma once

#include "kernels/element.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T, Order order>
struct IntegerBest {
  using Element = T;

  Vec best;

  void start(Vec x) { best = x; }
  void add(Vec x) { best = better<T, order>(best, x); }
  [[nodiscard]] Vec result() const { return best; }
};

/// Floats by their bits, with three integer extremes and no float instruction. Unsigned, the
/// negative floats come after the positive ones and in reverse; signed, they come before.
template <class T, Order order>
struct BitwiseBest {
  using Element = Bits<T>;
  using Unsigned = std::make_unsigned_t<Element>;

  Vec signed_max;
  Vec unsigned_max;
  Vec unsigned_min;

  void start(Vec x) { signed_max = unsigned_max = unsigned_min = x; }
  void add(Vec x) {
    signed_max = max<Element>(signed_max, x);
    unsigned_max = max<Unsigned>(unsigned_max, x);
    unsigned_min = min<Unsigned>(unsigned_min, x);
  }
  [[nodiscard]] Vec result() const {
    const Vec zero = splat<Element>(0);
    const Vec best =
        order == Order::max
            ? select<Element>(greater<Element>(zero, signed_max), unsigned_min, signed_max)
            : select<Element>(greater<Element>(zero, unsigned_max), unsigned_max, unsigned_min);
    const Vec largest =
        max<Element>(signed_max, bit_and(unsigned_max, splat(FloatBits<T>::magnitude)));
    const auto nan = greater<Element>(largest, splat(FloatBits<T>::infinity));
    return select<Element>(nan, splat(FloatBits<T>::quiet_nan), best);
  }
};

#ifdef POOLPACK_HAS_IEEE_MAXIMUM
/// For ARM, whose float maximum is right but for the NaN's payload.
template <Order order>
struct IeeeBest {
  using Element = float;

  Vec best;

  void start(Vec x) { best = x; }
  void add(Vec x) { best = order == Order::max ? maximum(best, x) : minimum(best, x); }
  [[nodiscard]] Vec result() const {
    return select<float>(equal<float>(best, best), best, splat(FloatBits<float>::quiet_nan));
  }
};
#endif

/// For x86, whose float maximum is one instruction but gets NaNs and zeros wrong. A maximum is
/// negative only if all operands are, and a minimum if any is, which settles the zeros. A NaN given
/// to `start` survives, so a running result can be redone in place.
template <Order order>
struct PseudoBest {
  using Element = float;
#ifdef POOLPACK_HAS_IEEE_MAXIMUM
  using Careful = IeeeBest<order>;
#else
  using Careful = BitwiseBest<float, order>;
#endif

  Vec best;
  Vec signs;

  void start(Vec x) { best = signs = x; }
  void add(Vec x) {
    best = better<float, order>(best, x);
    signs = order == Order::max ? bit_and(signs, x) : bit_or(signs, x);
  }
  [[nodiscard]] Vec result() const {
    return order == Order::max ? bit_and(best, bit_or(signs, splat(FloatBits<float>::magnitude)))
                               : bit_or(best, bit_and(signs, splat(INT32_MIN)));
  }
};

#ifdef POOLPACK_HAS_ORDERED_ZEROS
/// For AVX-512, which has one instruction that gets only the NaNs wrong.
template <Order order>
struct RangeBest {
  using Element = float;
  using Careful = BitwiseBest<float, order>;
  static constexpr bool forgets_nan = true;

  Vec best;

  void start(Vec x) { best = x; }
  void add(Vec x) {
    best = order == Order::max ? maximum_number(best, x) : minimum_number(best, x);
  }
  [[nodiscard]] Vec result() const { return best; }
};
#endif

template <Order order>
using BitwiseFloatBest = BitwiseBest<float, order>;

template <class Way>
inline constexpr bool needs_alarm = requires { typename Way::Careful; };

template <class Best, size_t N>
POOLPACK_INLINE Best best_of_all(const Vec (&x)[N]) {
  Best best;
  best.start(x[0]);
  POOLPACK_UNROLL(v, N - 1) best.add(x[v + 1]);
  return best;
}

}  // namespace poolpack::POOLPACK_ISA
