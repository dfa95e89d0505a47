// The tables that backends/ defines. A build has those of its own architecture.
#pragma once

#include "poolpack/backend.hpp"

namespace poolpack::detail {

/// The most that one build has.
inline constexpr size_t most_backends = 4;

extern const Backend scalar_backend;
extern const Backend sse2_backend;
extern const Backend avx2_backend;
extern const Backend avx512_backend;
extern const Backend neon_backend;
extern const Backend wasm_x86_backend;
extern const Backend wasm_arm_backend;

}  // namespace poolpack::detail
