// This family's table. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/spread/inspect.hpp"
#include "kernels/spread/slide.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T>
static const detail::SpreadKernels* spread_kernels() {
  if constexpr (has_lanes_for<T>) {
    using enum Held;
    static constexpr detail::SpreadKernels kernels{
        {slide<T, elements, false>, slide<T, gapped, false>, slide<T, moments, false>},
        {slide<T, elements, true>, slide<T, gapped, true>, slide<T, moments, true>},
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
