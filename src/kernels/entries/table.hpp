// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/entries/entries.hpp"
#include "kernels/entries/wide_entries.hpp"
#include "kernels/windows/best_passes.hpp"

namespace poolpack::POOLPACK_ISA {

struct EntryFamily {
  template <class T>
  static constexpr bool serves = has_double_lanes;

  template <class T, Host host>
  static consteval detail::EntryKernels make() {
    using Long = std::conditional_t<exact_float_compares, double, int64_t>;
    detail::EntryKernels kernels;
    if constexpr (sizeof(Stored<T>) <= 2) {
      kernels.widths[0] = {pack_entries<T, 4>, unpack_entries<T, 4>};
    }
    if constexpr (sizeof(Stored<T>) <= 4) {
      kernels.widths[1] = {pack_entries<T, 8>, unpack_entries<T, 8>,
                           &best_passes<PlainBest<Long, Order::max>>};
    }
    kernels.widths[2].max = &best_passes<WideBest<>>;
    return kernels;
  }
};

template <>
const ByType<detail::EntryKernels>* table(Host host) {
  return by_type_for<detail::EntryKernels, EntryFamily>(host);
}

}  // namespace poolpack::POOLPACK_ISA
