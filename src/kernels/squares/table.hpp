// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "configs/square_kernels.hpp"
#include "kernels/common/table.hpp"
#ifndef POOLPACK_SIMD_SCALAR
#include "kernels/squares/columns.hpp"
#include "kernels/squares/halve.hpp"
#include "kernels/squares/pixels.hpp"
#include "kernels/squares/planes.hpp"
#endif

namespace poolpack::POOLPACK_ISA {

struct SquareFamily {
  /// The others are folded as keys.
  template <class T>
  static constexpr bool serves = has_lanes_for<T> && !is_half<T> && !is<T, uint64_t>;

  template <class T, Host host>
  static consteval detail::SquareKernels make() {
    detail::SquareKernels kernels;
#ifndef POOLPACK_SIMD_SCALAR
    const auto layouts = []<class Way>(Way) {
      return detail::SquareLayouts{fold_square_planes<Way>, fold_square_pixels<Way>,
                                   fold_square_columns<Way>};
    };
    if constexpr (!is_float<T> || (Real<T> && exact_float_compares)) {
      kernels.max = layouts(BestFor<T, Order::max, host>{});
      kernels.min = layouts(BestFor<T, Order::min, host>{});
    }
    if constexpr (is<T, float> && exact_float_arithmetic) kernels.average = layouts(Summing<T>{});
    if constexpr (is<T, uint8_t>) kernels.average.halves = halve;
#endif
    return kernels;
  }
};

template <>
const ByType<detail::SquareKernels>* table(Host host) {
  return by_type_for<detail::SquareKernels, SquareFamily>(host);
}

}  // namespace poolpack::POOLPACK_ISA
