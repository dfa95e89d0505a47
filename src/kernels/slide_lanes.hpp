// What the slide kernel does in its lanes. Elements `enter` as states, and states `combine`. Lanes
// that are not always right watch their inputs and results, and say whether they stayed `exact`.
// Only the most used are `unrolled`, since those loops double the kernel.
#pragma once

#include "kernels/alarms.hpp"
#include "kernels/best.hpp"
#include "kernels/sum.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T, class S = T>
struct SlideLanes {
  using Element = T;
  using State = S;
  static constexpr bool watches = false;
  static constexpr bool runs = false;
  static constexpr bool conveyed = false;

  template <class Span>
  POOLPACK_INLINE static Vec<S> enter(Span span, const T* row, size_t v) {
    return span.get(row, v);
  }
  template <size_t N>
  void watch_inputs(const Vec<S> (& /*x*/)[N]) {}
  template <size_t N>
  void watch_results(const Vec<S> (& /*x*/)[N]) {}
  [[nodiscard]] bool exact() const { return true; }
};

/// The hardware's maximum or minimum, as it comes.
template <class T, Order order>
struct PlainLanes : SlideLanes<T> {
  /// Networks pool maxima of floats, and masks of bytes are both grown and shrunk.
  static constexpr bool unrolled = is<T, uint8_t> || (is<T, float> && order == Order::max);
  /// The general slide is quick enough on 16 bits, which have twice the lanes of a float.
  static constexpr bool conveyed = unrolled || (order == Order::max && sizeof(T) != 2);

  static Vec<T> combine(Vec<T> a, Vec<T> b) { return better<order>(a, b); }
  static Vec<T> identity() { return worst<T, order>(); }
};

/// One instruction a tap on x86. Its maximum is wrong only if an input is NaN or a result is -0,
/// and its minimum only if an input is NaN or -0.
template <class T, Order order>
struct WatchedLanes : PlainLanes<T, order> {
  static constexpr bool watches = true;

  NanAlarm<T> nans;
  ZeroAlarm<T, Order::max> negative_zeros;

  template <size_t N>
  POOLPACK_INLINE void watch_inputs(const Vec<T> (&x)[N]) {
    nans.watch(x);
    if constexpr (order == Order::min)
      POOLPACK_UNROLL(v, N) negative_zeros.watch(x[v]);
  }
  template <size_t N>
  POOLPACK_INLINE void watch_results(const Vec<T> (&x)[N]) {
    if constexpr (order == Order::max)
      POOLPACK_UNROLL(v, N) negative_zeros.watch(x[v]);
  }
  [[nodiscard]] bool exact() const { return !nans.rang() && !negative_zeros.rang(); }
};

#ifdef POOLPACK_HAS_IEEE_MAXIMUM
/// For ARM, whose float maximum is right but for the NaN's payload. The way across settles that.
template <class T, Order order>
struct IeeeLanes : PlainLanes<T, order> {
  static Vec<T> combine(Vec<T> a, Vec<T> b) {
    return order == Order::max ? maximum(a, b) : minimum(a, b);
  }
};

/// The same with no way across: a NaN, whose payload it would get wrong, makes it give up.
template <class T, Order order>
struct WatchedIeeeLanes : WatchedLanes<T, order> {
  static Vec<T> combine(Vec<T> a, Vec<T> b) { return IeeeLanes<T, order>::combine(a, b); }
};
#endif

template <class T, class S, Term term = Term::element>
struct SumLanes : SlideLanes<T, S> {
  /// Floats may not, since a huge one or a NaN would spoil the windows that no longer hold it.
  static constexpr bool runs = !is_float<T>;
  static constexpr bool unrolled =
      term == Term::element && (is<T, float> || (is<T, uint8_t> && is<S, int16_t>));

  template <class Span>
  POOLPACK_INLINE static Vec<S> enter(Span span, const T* row, size_t v) {
    return get_term<T, term, S>(span, row, v);
  }
  static Vec<S> combine(Vec<S> a, Vec<S> b) { return add(a, b); }
  static Vec<S> identity() { return splat(S{0}); }
};

/// Sums of float32 that become averages at once. They are exact enough if they stay finite.
struct AverageLanes : SumLanes<float, float> {
  F32 total = splat(0.0F);

  void watch_results(const F32 (&x)[1]) { total = add(total, x[0]); }
  [[nodiscard]] bool exact() const { return !any_nan(sub(total, total)); }
};

template <class Lanes, size_t N>
POOLPACK_INLINE auto fold_all(const Vec<typename Lanes::State> (&x)[N]) {
  auto result = x[0];
  POOLPACK_UNROLL(v, N - 1) result = Lanes::combine(result, x[v + 1]);
  return result;
}

}  // namespace poolpack::POOLPACK_ISA
