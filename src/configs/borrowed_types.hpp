// What a build with only some element types must keep of the others. An operator may borrow another
// type's kernels, as a mean of bytes does those of its int32 sums. tests/js/ci/subset.test.mjs runs
// the operators on such a build.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "poolpack/tensor.hpp"

namespace poolpack::detail {

constexpr bool is_among(DataType type, std::initializer_list<DataType> types) {
  for (const DataType each : types) {
    if (each == type) return true;
  }
  return false;
}

struct BucketKernels;
struct DoubleSumKernels;
struct EntryKernels;
struct ExtremeKernels;
struct ModeKernels;
struct MomentKernels;
struct SearchKernels;
struct SquareKernels;
struct SumKernels;
struct WindowExtremeKernels;
struct WindowSumKernels;

template <class Kernels, class... Tables>
inline constexpr bool is_one_of = (std::is_same_v<Kernels, Tables> || ...);

/// A table that is not named here keeps every type.
template <class Kernels>
consteval bool is_borrowed(DataType type, bool (*is_built)(DataType)) {
  using enum DataType;
  const bool widens_halves = type == float32 && (is_built(float16) || is_built(bfloat16));
  const bool widens_longs = type == float64 && (is_built(int64) || is_built(uint64));
  const bool premultiplies = type == uint16 && is_built(uint8);
  const bool counts = type == uint8;
  // An element packed with its position is an int32 or a float64.
  const bool packs_narrow = type == int32;
  const bool packs_wide = type == float64;

  if (is_one_of<Kernels, BucketKernels, EntryKernels, ModeKernels, MomentKernels>) return false;
  if (is_one_of<Kernels, SearchKernels>) return widens_halves;
  if (is_one_of<Kernels, ExtremeKernels>) return widens_halves || packs_narrow || packs_wide;
  if (is_one_of<Kernels, WindowExtremeKernels>) return packs_narrow;
  if (is_one_of<Kernels, SquareKernels>)
    return widens_halves || widens_longs || counts || packs_narrow;
  if (is_one_of<Kernels, WindowSumKernels>) return widens_halves || premultiplies || counts;
  if (is_one_of<Kernels, SumKernels, DoubleSumKernels>)
    return premultiplies || counts || is_among(type, {int32, float32, float64});
  return true;
}

}  // namespace poolpack::detail
