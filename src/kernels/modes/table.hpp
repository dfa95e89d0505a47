// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/modes/blocks.hpp"
#include "kernels/modes/counts.hpp"
#include "kernels/modes/taps.hpp"

namespace poolpack::POOLPACK_ISA {

struct ModeFamily {
  template <class T>
  static constexpr bool serves = !is_float<T> && has_lanes_for<T>;

  template <class T, Host>
  static consteval detail::ModeKernels make() {
    return {modes_of_taps<Signed<T>>, modes_of_pairs<Signed<T>>, walk_classes};
  }
};

template <>
const ByType<detail::ModeKernels>* table(Host /*host*/) {
  return &by_type<detail::ModeKernels, ModeFamily, own_host>;
}

}  // namespace poolpack::POOLPACK_ISA
