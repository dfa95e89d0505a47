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
    return {clamp<T>, replace<T>, presence<T>, overlay<T>};
  }
};

template <>
const ByType<detail::ElementKernels>* table(Host host) {
  return by_type_for<detail::ElementKernels, ElementFamily>(host);
}

struct ConversionFamily {
  template <class T>
  static constexpr bool serves = has_double_lanes;

  template <class T, Host host>
  static consteval detail::ConversionKernels make() {
    detail::ConversionKernels kernels;
    if constexpr (!Real<T>) {
      kernels.to_floats = convert_to<T, float>;
      kernels.to_doubles = convert_to<T, double>;
    }
    if constexpr (is_float<T>) kernels.from_floats = convert_from<T, float>;
    if constexpr (is_float<T> || sizeof(Stored<T>) < 8)
      kernels.from_doubles = convert_from<T, double>;
    return kernels;
  }
};

template <>
const ByType<detail::ConversionKernels>* table(Host /*host*/) {
  return &by_type<detail::ConversionKernels, ConversionFamily, own_host>;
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
      .masks = {mask_kernels<uint8_t>, mask_kernels<uint16_t>, mask_kernels<uint32_t>,
                mask_kernels<uint64_t>},
  };
  return &kernels;
}

}  // namespace poolpack::POOLPACK_ISA
