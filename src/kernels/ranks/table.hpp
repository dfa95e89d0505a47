// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/common/table.hpp"
#include "kernels/ranks/coding.hpp"
#include "kernels/ranks/compiled.hpp"
#include "kernels/ranks/histograms.hpp"
#include "kernels/ranks/interpreted.hpp"
#include "kernels/ranks/scans.hpp"
#include "kernels/ranks/walk.hpp"

namespace poolpack::POOLPACK_ISA {

template <class Key>
static constexpr detail::KeyKernels key_kernels = [] {
  detail::KeyKernels kernels{};
  kernels.lanes = lanes<Key>;
  kernels.wire_bytes = wire_vectors * lanes<Key> * sizeof(Key);
  kernels.encode = encode_keys<Key>;
  kernels.decode = decode_keys<Key>;
  kernels.mark = mark_missing<Key>;
  kernels.range = key_range<Key>;
  kernels.keep = keep_keys<Key>;
  kernels.interpret = interpret_network<Key>;
  if constexpr (sizeof(Key) >= 4 && exact_float_arithmetic)
    kernels.float_midpoints = float_midpoints<std::conditional_t<sizeof(Key) == 4, float, double>>;
  if constexpr (sizeof(Key) <= 4) {
    kernels.integer_midpoints = integer_midpoints<Key>;
    kernels.compiled[0] = {compiled_medians<Key, 3, false>, compiled_medians<Key, 3, true>};
    kernels.compiled[1] = {compiled_medians<Key, 5, false>, compiled_medians<Key, 5, true>};
    if constexpr (lanes<Key> > 1) kernels.compiled[2].whole = compiled_medians<Key, 7, false>;
    kernels.are_ordinary = are_ordinary<Key>;
  }
  if constexpr (sizeof(Key) <= 2) {
    kernels.unsigned_medians[0] = compiled_medians<Unsigned<Key>, 3, false>;
    kernels.unsigned_medians[1] = compiled_medians<Unsigned<Key>, 5, false>;
  }
  if constexpr (sizeof(Key) == sizeof(float) && exact_float_compares)
    kernels.float_medians[0] = compiled_medians<float, 3, false>;
  return kernels;
}();

template <class Key>
static consteval const detail::KeyKernels* key_kernels_if_any() {
  if constexpr (has_lanes_for<Key>) return &key_kernels<Key>;
  return nullptr;
}

template <>
const ByType<detail::KeyKernels>* table(Host /*host*/) {
  static constexpr auto by_width = [] {
    ByType<detail::KeyKernels> all{};
    all.entries[static_cast<size_t>(DataType::int8)] = key_kernels_if_any<int8_t>();
    all.entries[static_cast<size_t>(DataType::int16)] = key_kernels_if_any<int16_t>();
    all.entries[static_cast<size_t>(DataType::int32)] = key_kernels_if_any<int32_t>();
    all.entries[static_cast<size_t>(DataType::int64)] = key_kernels_if_any<int64_t>();
    return all;
  }();
  return &by_width;
}

template <>
const detail::SlidingKernels* table(Host /*host*/) {
  static constexpr auto kernels = []<class Count>(Count) {
    detail::SlidingKernels made{walk_ranks<>, nullptr};
    if constexpr (lanes<Count> <= histogram_bins) made.histograms = slide_histograms<Count>;
    return made;
  }(int16_t{});
  return &kernels;
}

template <>
const detail::BlendKernels* table(Host /*host*/) {
  static constexpr auto kernels = []<class T>(T) {
    detail::BlendKernels made{};
    if constexpr (has_lanes_for<T>) made.blend = blend_quantiles<T>;
    return made;
  }(0.0);
  return has_double_lanes ? &kernels : nullptr;
}

}  // namespace poolpack::POOLPACK_ISA
