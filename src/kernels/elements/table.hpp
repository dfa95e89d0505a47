// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/elements/clamp.hpp"
#include "kernels/elements/convert.hpp"
#include "kernels/elements/deinterleave.hpp"
#include "kernels/elements/fill.hpp"
#include "kernels/elements/gather.hpp"
#include "kernels/elements/index_range.hpp"
#include "kernels/elements/mask.hpp"
#include "kernels/elements/missing.hpp"
#include "kernels/elements/transpose.hpp"

namespace poolpack::POOLPACK_ISA {

struct ElementFamily {
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::ElementKernels make() {
    return {clamp<T>, replace<T>, presence<T>};
  }
};

template <>
const ByType<detail::ElementKernels>* table(Host host) {
  return by_type_for<detail::ElementKernels, ElementFamily>(host);
}

template <>
const detail::MoveKernels* table(Host /*host*/) {
  static constexpr detail::MoveKernels kernels{
      .fill = fill_lines,
      .gather = gather_pixels,
      .spread = spread_pixels,
      .transpose = {transpose<uint8_t>, transpose<uint16_t>, transpose<uint32_t>,
                    transpose<uint64_t>},
      .deinterleave = {deinterleave<uint32_t>, deinterleave<uint64_t>},
      .to_bytes = to_bytes,
      .index_range = index_range,
      .to_halves = to_halves,
      .from_halves = from_halves,
      .masks = {mask_kernels<uint8_t>, mask_kernels<uint16_t>, mask_kernels<uint32_t>,
                mask_kernels<uint64_t>},
  };
  return &kernels;
}

}  // namespace poolpack::POOLPACK_ISA
