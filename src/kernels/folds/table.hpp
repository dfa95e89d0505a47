// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/folds/buckets.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Best>
static consteval detail::FoldKernels extremes() {
  detail::FoldKernels kernels{best_rows<Best>, best_runs<Best>, best_buckets<Best>};
  if constexpr (needs_alarm<Best>) kernels.bare = best_rows<typename Best::Bare>;
  return kernels;
}

struct ExtremeFamily {
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::ExtremeKernels make() {
    detail::ExtremeKernels kernels{extremes<BestFor<T, Order::max, host>>(), extremes<BestFor<T, Order::min, host>>(), nullptr, walk_bounds};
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
    detail::SumKernels kernels{{sum_rows<T>, sum_runs<T>}};
    if constexpr (!is<T, Half>) kernels.sum.buckets = sum_buckets<T>;
    return kernels;
  }
};

template <>
const ByType<detail::SumKernels>* table(Host host) {
  return by_type_for<detail::SumKernels, SumFamily>(host);
}

}  // namespace poolpack::POOLPACK_ISA
