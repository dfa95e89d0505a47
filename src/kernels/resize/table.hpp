// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/resize/resize.hpp"

namespace poolpack::POOLPACK_ISA {

template <>
const detail::ResizeKernels* table(Host /*host*/) {
  static constexpr detail::ResizeKernels kernels{block_vectors * lanes<float>, resample,
                                                 blend_arg_max<>};
  return exact_float_arithmetic ? &kernels : nullptr;
}

}  // namespace poolpack::POOLPACK_ISA
