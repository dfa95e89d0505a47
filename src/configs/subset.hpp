// Builds with only some of the element types, which CMake's POOLPACK_TYPES lists.
#pragma once

#include "poolpack/tensor.hpp"

#ifdef POOLPACK_TYPES
#include "configs/borrowed_types.hpp"
#endif

namespace poolpack::detail {

/// Whether an operator's input may have the type.
constexpr bool is_built([[maybe_unused]] DataType type) {
#ifdef POOLPACK_TYPES
  using enum DataType;
  return is_among(type, {POOLPACK_TYPES});
#else
  return true;
#endif
}

/// Whether a table has kernels for the type.
template <class Kernels>
consteval bool has_kernels([[maybe_unused]] DataType type) {
#ifdef POOLPACK_TYPES
  return is_built(type) || is_borrowed<Kernels>(type, is_built);
#else
  return true;
#endif
}

}  // namespace poolpack::detail
