// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/softmax/softmax.hpp"

namespace poolpack::POOLPACK_ISA {

/// A template, since a set may have no doubles.
template <class Total>
static const detail::SoftmaxKernels* softmax_table() {
  if constexpr (exact_float_arithmetic && has_lanes_for<Total>) {
    static constexpr detail::SoftmaxKernels kernels{
        {exponentiate_lines, scale<false>, shift<false>},
        {exponentiate_columns<Total>, scale<true>, shift<true>},
        normalisers<Total>};
    return &kernels;
  } else {
    return nullptr;
  }
}

template <>
const detail::SoftmaxKernels* table(Host /*host*/) {
  return softmax_table<double>();
}

}  // namespace poolpack::POOLPACK_ISA
