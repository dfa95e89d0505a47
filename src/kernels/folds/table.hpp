// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/folds/best_runs.hpp"
#include "kernels/folds/sum_runs.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Best>
static consteval detail::FoldKernels extremes() {
  detail::FoldKernels kernels{best_rows<Best>, best_runs<Best>};
  if constexpr (needs_alarm<Best>) kernels.bare = best_rows<typename Best::Bare>;
  return kernels;
}

struct ExtremeFamily {
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::ExtremeKernels make() {
    detail::ExtremeKernels kernels{extremes<BestFor<T, Order::max, host>>(),
                                   extremes<BestFor<T, Order::min, host>>(), nullptr};
    if constexpr (Real<T>) kernels.is_plain = is_plain<T>;
    return kernels;
  }
};

template <>
const ByType<detail::ExtremeKernels>* table(Host host) {
  return by_type_for<detail::ExtremeKernels, ExtremeFamily>(host);
}

struct SumFamily {
  template <class T>
  static constexpr bool serves = Integer<Sum<T>> || exact_float_arithmetic;

  template <class T, Host host>
  static consteval detail::SumKernels make() {
    return {{sum_rows<T>, sum_runs<T>}};
  }
};

template <>
const ByType<detail::SumKernels>* table(Host host) {
  return by_type_for<detail::SumKernels, SumFamily>(host);
}

struct MeanFamily {
  template <class T>
  static constexpr bool serves = (Real<T> || is<T, int32_t>) && exact_float_arithmetic;

  template <class T, Host host>
  static consteval detail::MeanKernels make() {
    return {divide_sums<T>};
  }
};

template <>
const ByType<detail::MeanKernels>* table(Host /*host*/) {
  return &by_type<detail::MeanKernels, MeanFamily, own_host>;
}

template <>
const detail::TurnKernels* table(Host /*host*/) {
  static constexpr detail::TurnKernels kernels{
      {turn<uint8_t>, turn<uint16_t>, turn<uint32_t>, turn<uint64_t>},
      {turn_back<uint8_t>, turn_back<uint16_t>, turn_back<uint32_t>, turn_back<uint64_t>}};
  return &kernels;
}

}  // namespace poolpack::POOLPACK_ISA
