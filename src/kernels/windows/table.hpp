// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/windows/best_passes.hpp"
#include "kernels/windows/census.hpp"
#include "kernels/windows/float_quotients.hpp"
#include "kernels/windows/keys.hpp"
#include "kernels/windows/prefix_sums.hpp"

namespace poolpack::POOLPACK_ISA {

template <class S, class T, bool Squares = false>
static constexpr PassKernels sum_passes = [] {
  using First = Summing<S, T, Squares>;
  using Later = Summing<S>;
  PassKernels kernels{
      sizeof(T),        sizeof(S),        down_by_care<First>,      down_by_care<Later>,
      best_rows<Later>, best_rows<Later>, doubling_kernels<Later>()};
  if constexpr (Integer<S>) {
    kernels.prefix_sums = prefix_sums<S, S>;
    kernels.subtract = subtract_rows<S>;
  }
  return kernels;
}();

template <class T>
static constexpr PassKernels widening_passes = [] {
  PassKernels kernels = sum_passes<int16_t, T>;
  kernels.prefix_sums =
      prefix_sums<int32_t, std::conditional_t<std::is_signed_v<T>, int16_t, uint16_t>>;
  kernels.subtract = subtract_rows<int32_t>;
  return kernels;
}();

struct WindowExtremeFamily {
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::WindowExtremeKernels make() {
    if constexpr (is<T, uint64_t> || (is_float<T> && !(Real<T> && exact_float_compares))) {
      using Key = Signed<Stored<T>>;
      return {&best_passes<PlainBest<Key, Order::max>>, &best_passes<PlainBest<Key, Order::min>>,
              to_keys<T>, from_keys<T>};
    } else {
      return {&best_passes<BestFor<T, Order::max, host>>,
              &best_passes<BestFor<T, Order::min, host>>};
    }
  }
};

/// Halves are widened before they are summed.
template <class T>
using Widened = std::conditional_t<is_half<T>, float, T>;

/// So are 64-bit integers, and no sum of them is one.
template <class T>
inline constexpr bool is_long = Integer<T> && sizeof(Stored<T>) == 8;

struct WindowSumFamily {
  template <class T>
  static constexpr bool serves = !is_long<T> && (!is_float<T> || exact_float_arithmetic);

  template <class T, Host host>
  static consteval detail::WindowSumKernels make() {
    detail::WindowSumKernels kernels;
    if constexpr (sizeof(Stored<T>) == 1) {
      kernels.in_shorts = {&sum_passes<int16_t, T>, average_rows<T, int16_t>};
      kernels.widening = &widening_passes<T>;
    }
    if constexpr (is<Widened<T>, float>)
      kernels.in_words = {&sum_passes<float, float>, average_rows<T, float>};
    else if constexpr (sizeof(T) <= 2)
      kernels.in_words = {&sum_passes<int32_t, T>, average_rows<T, int32_t>};
    if constexpr (Real<T>) kernels.has_huge = has_huge<T>;
    return kernels;
  }
};

struct DoubleSumFamily {
  template <class T>
  static constexpr bool serves = sizeof(Stored<T>) > 1 && !is_long<T> && has_double_lanes;

  template <class T, Host host>
  static consteval detail::DoubleSumKernels make() {
    detail::DoubleSumKernels kernels{{&sum_passes<double, Widened<T>>, average_rows<T, double>}};
    if constexpr (is<Widened<T>, float>) {
      kernels.squares = &sum_passes<double, float, true>;
      kernels.root = root<T>;
    }
    if constexpr (Real<T>) {
      kernels.of_words = divide_to_floats<T, int32_t, double>;
      kernels.of_small_words = divide_to_floats<T, int32_t>;
      kernels.of_doubles = divide_to_floats<T, double, double>;
    }
    if constexpr (is<T, float>) kernels.of_floats = divide_to_floats<T, float>;
    return kernels;
  }
};

struct CensusFamily {
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::CensusKernels make() {
    return {sift<T>, flag_enough<int16_t>, flag_enough<int32_t>};
  }
};

template <>
const ByType<detail::CensusKernels>* table(Host host) {
  return by_type_for<detail::CensusKernels, CensusFamily>(host);
}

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
