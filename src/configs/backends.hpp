// The tables that backends/ defines. A build has those of its own architecture.
#pragma once

#include "poolpack/backend.hpp"

namespace poolpack::detail {

extern const Backend scalar_backend;
extern const Backend sse2_backend;
extern const Backend avx2_backend;
extern const Backend avx512_backend;
extern const Backend neon_backend;
extern const Backend wasm_x86_backend;
extern const Backend wasm_arm_backend;

}  // namespace poolpack::detail
