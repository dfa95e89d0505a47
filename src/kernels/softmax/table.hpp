// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/softmax/softmax.hpp"

namespace poolpack::POOLPACK_ISA {

template <>
const detail::SoftmaxKernels* table(Host /*host*/) {
  static constexpr detail::SoftmaxKernels kernels{exponentiate, normalisers, scale, shift, temper};
  return exact_float_arithmetic ? &kernels : nullptr;
}

}  // namespace poolpack::POOLPACK_ISA
