// This family's table. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/spread/apart.hpp"
#include "kernels/spread/inspect.hpp"
#include "kernels/spread/slide.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T, Held input_kind>
static constexpr detail::SlideKernels window_kernels{
    {slide<T, input_kind, false>, slide<T, input_kind, true>},
    {fold_apart<T, input_kind, false>, fold_apart<T, input_kind, true>}};

template <class T>
static const detail::SpreadKernels* spread_kernels() {
  if constexpr (has_lanes_for<T>) {
    using enum Held;
    static constexpr detail::SpreadKernels kernels{
        {window_kernels<T, elements>, window_kernels<T, gapped>, window_kernels<T, moments>},
        merge_moments<T>,
        mark_gaps<T>,
        extremity<T>,
    };
    return &kernels;
  } else {
    return nullptr;
  }
}

template <>
const detail::SpreadKernels* table(Host /*host*/) {
  return spread_kernels<double>();
}

}  // namespace poolpack::POOLPACK_ISA
