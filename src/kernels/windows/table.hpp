// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/windows/best_passes.hpp"
#include "kernels/windows/divide.hpp"
#include "kernels/windows/keys.hpp"
#include "kernels/windows/prefix_sums.hpp"

namespace poolpack::POOLPACK_ISA {

template <class S, class T, bool Squares = false>
static constexpr PassKernels sum_passes = [] {
  using First = Summing<S, T, Squares>;
  using Later = Summing<S>;
  PassKernels kernels{sizeof(T),        sizeof(S),        fold_down<First>,
                      fold_down<Later>, best_rows<Later>, best_rows<Later>};
  if constexpr (Integer<S>) {
    constexpr bool without_sign = is<S, int16_t> && std::is_unsigned_v<T>;
    kernels.prefix_sums = prefix_sums<std::conditional_t<without_sign, uint16_t, S>>;
    kernels.subtract = subtract_rows;
  }
  return kernels;
}();

struct WindowExtremeFamily {
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::WindowExtremeKernels make() {
    if constexpr (is_float<T> && !(Real<T> && exact_float_compares)) {
      return {&best_passes<PlainBest<Bits<T>, Order::max>>,
              &best_passes<PlainBest<Bits<T>, Order::min>>, to_keys<T>, from_keys<T>};
    } else {
      return {&best_passes<BestFor<T, Order::max, host>>,
              &best_passes<BestFor<T, Order::min, host>>};
    }
  }
};

/// Halves are widened before they are summed.
template <class T>
using TermOf = std::conditional_t<is<T, Half>, float, T>;

struct WindowSumFamily {
  template <class T>
  static constexpr bool serves = !is_float<T> || exact_float_arithmetic;

  template <class T, Host host>
  static consteval detail::WindowSumKernels make() {
    detail::WindowSumKernels kernels;
    if constexpr (sizeof(Stored<T>) == 1)
      kernels.in_shorts = {&sum_passes<int16_t, T>, average_rows<T, int16_t>};
    if constexpr (is<TermOf<T>, float>)
      kernels.in_words = {&sum_passes<float, float>, average_rows<T, float>};
    else if constexpr (sizeof(T) <= 2)
      kernels.in_words = {&sum_passes<int32_t, T>, average_rows<T, int32_t>};
    if constexpr (Real<T>) kernels.has_huge = has_huge<T>;
    return kernels;
  }
};

struct DoubleSumFamily {
  template <class T>
  static constexpr bool serves = sizeof(Stored<T>) > 1 && has_double_lanes;

  template <class T, Host host>
  static consteval detail::DoubleSumKernels make() {
    detail::DoubleSumKernels kernels{{&sum_passes<double, TermOf<T>>, average_rows<T, double>}};
    if constexpr (is<TermOf<T>, float>) {
      kernels.squares = &sum_passes<double, float, true>;
      kernels.root = root<T>;
    }
    return kernels;
  }
};

template <>
const ByType<detail::WindowExtremeKernels>* table(Host host) {
  return by_type_for<detail::WindowExtremeKernels, WindowExtremeFamily>(host);
}

template <>
const ByType<detail::WindowSumKernels>* table(Host host) {
  return by_type_for<detail::WindowSumKernels, WindowSumFamily>(host);
}

template <>
const ByType<detail::DoubleSumKernels>* table(Host host) {
  return by_type_for<detail::DoubleSumKernels, DoubleSumFamily>(host);
}

}  // namespace poolpack::POOLPACK_ISA
