// Windows of 4, 8 or 16 narrow pixels at every position of a line, doubled in registers: one load
// for each vector, where shifted loads would take several and straddle cache lines.
#pragma once

#include <utility>

#include "configs/window_kernels.hpp"
#include "kernels/folds/summing.hpp"

namespace poolpack::POOLPACK_ISA {

/// Takes a line vector by vector. Each lane is joined by the one `Shift` before it, and that pair
/// by the pair before, until the window spans `Span` lanes.
template <class Way, size_t Shift, size_t Span>
struct Doubler {
  using T = typename Way::Element;
  static constexpr size_t depth = (Shift + lanes<T> - 1) / lanes<T>;

  /// The vectors that came last, in order, and room for the next.
  Vec<T> recent[depth + 1] = {};
  Doubler<Way, 2 * Shift, Span> next;

  POOLPACK_INLINE Vec<T> push(Vec<T> x) { return push(x, std::make_index_sequence<depth>()); }

  template <size_t... Older>
  POOLPACK_INLINE Vec<T> push(Vec<T> x, std::index_sequence<Older...> /*older*/) {
    recent[depth] = x;
    Vec<T> before = recent[0];
    if constexpr (Shift % lanes<T> != 0)
      before = shifted<depth * lanes<T> - Shift>(before, recent[1]);
    ((recent[Older] = recent[Older + 1]), ...);
    return next.push(combine<Way>(before, x));
  }
};

template <class Way, size_t Span>
struct Doubler<Way, Span, Span> {
  POOLPACK_INLINE static auto push(auto x) { return x; }
};

template <class Way, size_t Period, size_t Taps>
POOLPACK_KERNEL void double_line(const void* input, void* output, size_t length) {
  using T = typename Way::Element;
  constexpr Stretch<T, block_vectors> block{0};
  Doubler<Way, Period, Period * Taps> doubler;
  const auto* from = static_cast<const T*>(input);
  auto* to = static_cast<T*>(output);
  for (const T* end = from + length; from < end; from += block_vectors * lanes<T>) {
    POOLPACK_UNROLL(v, block_vectors) block.put(to, v, doubler.push(block.get(from, v)));
    to += block_vectors * lanes<T>;
  }
}

template <class Way>
consteval detail::DoublingKernels doubling_kernels() {
  using T = typename Way::Element;
  constexpr size_t levels = detail::most_doublings - 1;
  detail::DoublingKernels kernels{};
  const auto enter = [&]<size_t Period, size_t Level>() {
    constexpr size_t taps = 4 << Level;
    if constexpr (lanes<T> > 1 && Number<T> &&
                  taps * Period * sizeof(T) <= detail::most_doubled_bytes)
      kernels.of[Period - 1][Level] = double_line<Way, Period, taps>;
  };
  [&]<size_t... I>(std::index_sequence<I...>) {
    (enter.template operator()<I / levels + 1, I % levels>(), ...);
  }(std::make_index_sequence<detail::most_doubled_period * levels>());
  return kernels;
}

}  // namespace poolpack::POOLPACK_ISA
