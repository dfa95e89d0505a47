// What a build with only some element types must keep of the others. An operator may borrow another
// type's kernels, as a mean of bytes does those of its int32 sums.
#pragma once

#include <initializer_list>

#include "poolpack/tensor.hpp"

namespace poolpack::detail {

constexpr bool is_among(DataType type, std::initializer_list<DataType> types) {
  for (const DataType each : types) {
    if (each == type) return true;
  }
  return false;
}

/// A table that is not named here keeps every type.
template <class Kernels>
consteval bool is_borrowed(DataType /*type*/, bool (* /*is_built*/)(DataType)) {
  return true;
}

}  // namespace poolpack::detail
