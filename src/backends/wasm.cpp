// The two host variants differ only in their float maxima, and share all other kernels.
#define POOLPACK_SIMD_WASM
#include "backends/make_backend.hpp"

namespace poolpack::detail {

constinit const Backend wasm_x86_backend = wasm::make_backend<Host::x86>(
    POOLPACK_KERNEL_NAMES(POOLPACK_WASM_NAME "-x86", POOLPACK_WASM_NAME, "x86"));
constinit const Backend wasm_arm_backend = wasm::make_backend<Host::arm>(
    POOLPACK_KERNEL_NAMES(POOLPACK_WASM_NAME "-arm", POOLPACK_WASM_NAME, "arm"));

}  // namespace poolpack::detail
