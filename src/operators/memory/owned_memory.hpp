// The memory whose size depends on the data, which no plan can reserve.
#pragma once

#include <cstdlib>
#include <memory>

#include "operators/base/call.hpp"
#include "poolpack/owned_result.hpp"

namespace poolpack {
namespace detail {

struct Free {
  void operator()(std::byte* bytes) const { std::free(bytes); }
};
using OwnedBytes = std::unique_ptr<std::byte, Free>;

/// Null if memory is short.
OwnedBytes allocate_bytes(int64_t count);

}  // namespace detail

struct OwnedResultAccess {
  /// Gives a result positions of this shape and a value for each of its rows, which `fill` writes.
  /// On failure the result stays as it was.
  static Status assign(const detail::Call& call, OwnedResult& result, DataType type,
                       const Shape& positions,
                       detail::FunctionRef<void(std::byte* values, int32_t* positions)> fill);
};

}  // namespace poolpack
