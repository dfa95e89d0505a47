// Native builds with only some of the operators, which CMake's POOLPACK_OPERATORS lists. A Wasm
// module needs none of this, since it links only the operators that it exports.
#pragma once

#ifdef POOLPACK_NATIVE_OPERATORS
#include <string_view>

#include "poolpack/status.hpp"

/// Begins a public operator. If it was left out, the rest is dead, and the linker drops its code.
#define POOLPACK_REQUIRE_BUILT(name)                                                       \
  if constexpr (std::string_view("," POOLPACK_NATIVE_OPERATORS ",").find("," #name ",") == \
                std::string_view::npos)                                                    \
  return Status(StatusCode::invalid_type, #name ": it was left out of this build of poolpack")
#else
#define POOLPACK_REQUIRE_BUILT(name) static_cast<void>(0)
#endif
