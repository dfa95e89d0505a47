// A sum as one of best.hpp's ways, so that one kernel serves sums and extremes alike.
#pragma once

#include "kernels/common/care.hpp"

namespace poolpack::POOLPACK_ISA {

/// Sums terms, or their squares, in lanes of S.
template <class S, class T = S, bool Squares = false>
struct Summing {
  using Element = S;
  using Term = Stored<T>;
  static constexpr Order seeks = Order::max;

  Vec<S> sum;

  template <class Part>
  POOLPACK_INLINE static Vec<S> enter(Part stretch, const Term* row, size_t v) {
    Vec<S> x = stretch.template get_numbers<T>(row, v);
    if constexpr (Squares) x = mul(x, x);
    return x;
  }

  void start(Vec<S> x) { sum = x; }
  void add(Vec<S> x) { sum = POOLPACK_ISA::add(sum, x); }
  [[nodiscard]] Vec<S> result() const { return sum; }
};

template <class Way>
concept Sums = requires { typename Way::Term; };

/// Whether the order of a way's taps matters.
template <class Way>
inline constexpr bool rounds = Sums<Way> && Real<typename Way::Element>;

template <class Way>
consteval auto term_of() {
  if constexpr (Sums<Way>)
    return typename Way::Term{};
  else
    return typename Way::Element{};
}

/// What a way's rows hold.
template <class Way>
using TermOf = decltype(term_of<Way>());

template <class Way, class Part>
POOLPACK_INLINE auto enter(Part stretch, const void* row, size_t v) {
  if constexpr (Sums<Way>)
    return Way::enter(stretch, static_cast<const typename Way::Term*>(row), v);
  else
    return stretch.get(static_cast<const typename Way::Element*>(row), v);
}

/// The result of no taps.
template <class Way, class T = typename Way::Element>
POOLPACK_INLINE Vec<T> identity() {
  if constexpr (requires { Way::identity(); })
    return Way::identity();
  else if constexpr (rounds<Way>)
    return splat_bits<T>(FloatBits<T>::sign);
  else if constexpr (Sums<Way>)
    return splat(T{0});
  else
    return worst<T, Way::seeks>();
}

/// Folds some vectors, from the first to the last.
template <class Way, class... More>
POOLPACK_INLINE auto combine(Vec<typename Way::Element> x, More... more) {
  Way way;
  way.start(x);
  (way.add(more), ...);
  return way.result();
}

}  // namespace poolpack::POOLPACK_ISA
