// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/alpha/alpha.hpp"
#include "kernels/common/table.hpp"
#ifndef POOLPACK_SIMD_SCALAR
#include "kernels/alpha/halve.hpp"
#endif

namespace poolpack::POOLPACK_ISA {

template <>
const detail::AlphaKernels* table(Host /*host*/) {
  static constexpr detail::AlphaKernels kernels{
      is_opaque,
      premultiply,
      unpremultiply,
#ifndef POOLPACK_SIMD_SCALAR
      halve_with_alpha,
#endif
  };
  return &kernels;
}

}  // namespace poolpack::POOLPACK_ISA
