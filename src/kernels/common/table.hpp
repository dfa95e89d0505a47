// What each family's table is made with.
#pragma once

#include "configs/subset.hpp"
#include "configs/tables.hpp"
#include "kernels/common/best.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::ByType;
using detail::Host;

/// Whether float lanes give IEEE's sums and products. ARMv7's flush subnormals.
inline constexpr bool exact_float_arithmetic = lanes<float> == 1 || exact_float_compares;

/// Whether there are lanes for a T's elements.
template <class T>
inline constexpr bool has_lanes_for = sizeof(Stored<T>) < 8 || has_double_lanes;

template <class T, Order order, Host host>
consteval auto choose_best() {
  if constexpr (!is_float<T>) {
    return PlainBest<T, order>{};
  } else if constexpr (!Real<T> || !exact_float_compares) {
    return BitwiseBest<T, order>{};
#if defined(POOLPACK_HAS_ORDERED_ZEROS)
  } else if constexpr (host == Host::x86) {
    return RangeBest<T, order>{};
#elif defined(POOLPACK_HAS_IEEE_MAXIMUM)
  } else if constexpr (host == Host::arm) {
    return IeeeBest<T, order>{};
#endif
  } else {
    return PseudoBest<T, order>{};
  }
}

/// The one of best.hpp's ways that finds the extremes of T here.
template <class T, Order order, Host host>
using BestFor = decltype(choose_best<T, order, host>());

/// A family gives its kernels for T as `Family::make<T, host>()`, unless `Family::serves<T>` is
/// false.
template <class Family, class T, Host host>
static constexpr auto kernels_for = Family::template make<T, host>();

/// The one list of element types.
template <class Table, class Family, Host host>
static constexpr ByType<Table> by_type = [] {
  ByType<Table> table{};
  const auto enter = [&]<class T, DataType type>() {
    if constexpr (Family::template serves<T> && detail::has_kernels<Table>(type))
      table.entries[static_cast<size_t>(type)] = &kernels_for<Family, T, host>;
  };
  enter.template operator()<float, DataType::float32>();
  enter.template operator()<Half, DataType::float16>();
  enter.template operator()<BFloat, DataType::bfloat16>();
  enter.template operator()<double, DataType::float64>();
  enter.template operator()<uint8_t, DataType::uint8>();
  enter.template operator()<int8_t, DataType::int8>();
  enter.template operator()<uint16_t, DataType::uint16>();
  enter.template operator()<int16_t, DataType::int16>();
  enter.template operator()<uint32_t, DataType::uint32>();
  enter.template operator()<int32_t, DataType::int32>();
  enter.template operator()<uint64_t, DataType::uint64>();
  enter.template operator()<int64_t, DataType::int64>();
  return table;
}();

#ifdef POOLPACK_SIMD_NEON
inline constexpr Host own_host = Host::arm;
#else
inline constexpr Host own_host = Host::x86;
#endif

/// Only Wasm has a table for each host. The two share all kernels but the float extremes.
template <class Table, class Family>
static const ByType<Table>* by_type_for([[maybe_unused]] Host host) {
#ifdef POOLPACK_SIMD_WASM
  if (host == Host::arm) return &by_type<Table, Family, Host::arm>;
#endif
  return &by_type<Table, Family, own_host>;
}

}  // namespace poolpack::POOLPACK_ISA
