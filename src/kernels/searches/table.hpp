// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/searches/arg_runs.hpp"
#include "kernels/searches/rank.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T, Order order, Host host>
static consteval detail::ArgKernels arg_kernels() {
  return {arg_rows<T, order>, arg_runs<T, BestFor<T, order, host>>};
}

struct SearchFamily {
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::SearchKernels make() {
    return {arg_kernels<T, Order::max, host>(),
            arg_kernels<T, Order::min, host>(),
            {filter<T>, top_lines<T>}};
  }
};

template <>
const ByType<detail::SearchKernels>* table(Host host) {
  return by_type_for<detail::SearchKernels, SearchFamily>(host);
}

}  // namespace poolpack::POOLPACK_ISA
