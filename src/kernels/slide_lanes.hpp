// What the slide kernels do in their lanes. Elements `enter` as states, states `combine`, and a
// state `leaves` as a result. Lanes that are not always right watch their inputs and results, and
// say whether they stayed `exact`.
#pragma once

#include "kernels/alarms.hpp"
#include "kernels/sum.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T, class S = T>
struct SlideLanes {
  using Element = T;
  using State = S;
  /// Whether it is worth a loop of its own for two lines at once.
  static constexpr bool pairs = false;

  explicit SlideLanes(uint64_t /*flip*/) {}

  template <class Span>
  [[nodiscard]] Vec<S> enter(Span span, const T* row, size_t v) const {
    return span.get_widened(row, v);
  }
  [[nodiscard]] Vec<S> leave(Vec<S> x) const { return x; }
  void watch_inputs(const auto& /*vectors*/) {}
  void watch_results(const auto& /*vectors*/) {}
  [[nodiscard]] bool exact() const { return true; }
};

/// The hardware's maximum or minimum, as it comes.
template <class T, Order order = Order::max>
struct PlainLanes : SlideLanes<T> {
  using SlideLanes<T>::SlideLanes;
  using Link = PlainLanes;
  static constexpr bool pairs = is<T, uint8_t>;

  static Vec<T> combine(Vec<T> a, Vec<T> b) { return better<order>(a, b); }
};

/// Flipping some bits makes the extremes of any integer type the maxima of a T.
template <class T>
struct FlippedLanes : PlainLanes<T> {
  Vec<T> flip;

  explicit FlippedLanes(uint64_t bits) : PlainLanes<T>(0), flip(splat(static_cast<T>(bits))) {}

  template <class Span>
  [[nodiscard]] Vec<T> enter(Span span, const T* row, size_t v) const {
    return bit_xor(span.get(row, v), flip);
  }
  [[nodiscard]] Vec<T> leave(Vec<T> x) const { return bit_xor(x, flip); }
};

/// Floats as integer keys: exact on any hardware. Flipping a negative float's magnitude makes the
/// bits order as the numbers do, and a rotation takes the NaNs below -Infinity round to the top.
template <class T>
struct KeyedLanes : FlippedLanes<Bits<T>> {
  using Key = Bits<T>;
  using FlippedLanes<Key>::FlippedLanes;
  static constexpr Key nans = FloatBits<T>::magnitude - FloatBits<T>::infinity;

  static Vec<Key> ordered(Vec<Key> x) {
    return bit_xor(x, bit_and(sign_fill(x), splat(FloatBits<T>::magnitude)));
  }
  template <class Span>
  [[nodiscard]] Vec<Key> enter(Span span, const Key* row, size_t v) const {
    return sub(bit_xor(ordered(span.get(row, v)), this->flip), splat(nans));
  }
  [[nodiscard]] Vec<Key> leave(Vec<Key> key) const {
    return select(greater(key, splat<Key>(FloatBits<T>::infinity - nans)),
                  splat(FloatBits<T>::quiet_nan),
                  ordered(bit_xor(add(key, splat(nans)), this->flip)));
  }
};

/// One instruction a tap on x86. Its maximum is wrong only if an input is NaN or a result is -0,
/// and its minimum only if an input is NaN or -0.
template <class T, Order order>
struct WatchedLanes : PlainLanes<T, order> {
  using PlainLanes<T, order>::PlainLanes;
  static constexpr bool pairs = is<T, float>;

  NanAlarm<T> nans;
  ZeroAlarm<T, Order::max> negative_zeros;

  void watch_inputs(const auto& x) {
    nans.watch(x);
    if constexpr (order == Order::min) {
      for (const Vec<T>& input : x) negative_zeros.watch(input);
    }
  }
  void watch_results(const auto& x) {
    if constexpr (order == Order::max) {
      for (const Vec<T>& result : x) negative_zeros.watch(result);
    }
  }
  [[nodiscard]] bool exact() const { return !nans.rang() && !negative_zeros.rang(); }
};

#ifdef POOLPACK_HAS_IEEE_MAXIMUM
/// For ARM, whose float maximum is right but for the NaN's payload.
template <class T, Order order>
struct IeeeLanes : SlideLanes<T> {
  using SlideLanes<T>::SlideLanes;
  using Link = IeeeLanes;
  static constexpr bool pairs = is<T, float>;

  static Vec<T> combine(Vec<T> a, Vec<T> b) {
    return order == Order::max ? maximum(a, b) : minimum(a, b);
  }
  [[nodiscard]] Vec<T> leave(Vec<T> x) const {
    return select(equal(x, x), x, splat_bits<T>(FloatBits<T>::quiet_nan));
  }
};
#endif

template <class T, class S, Term term = Term::element>
struct SumLanes : SlideLanes<Stored<T>, S> {
  using SlideLanes<Stored<T>, S>::SlideLanes;
  using Link = SumLanes<S, S>;
  static constexpr bool pairs =
      term == Term::element && (is<T, float> || (is<T, uint8_t> && is<S, int16_t>));

  template <class Span>
  [[nodiscard]] Vec<S> enter(Span span, const Stored<T>* row, size_t v) const {
    Vec<S> x;
    if constexpr (is<T, Half>)
      x = half_to_float(span.get(row, v));
    else
      x = span.get_widened(row, v);
    if constexpr (term == Term::square) x = mul(x, x);
    return x;
  }
  static Vec<S> combine(Vec<S> a, Vec<S> b) { return add(a, b); }
};

}  // namespace poolpack::POOLPACK_ISA
