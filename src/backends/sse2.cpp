#define POOLPACK_SIMD_SSE2
#include "backends/make_backend.hpp"

namespace poolpack::detail {

constinit const Backend sse2_backend =
    sse2::make_backend<sse2::own_host>(POOLPACK_KERNEL_NAMES("sse2", "sse2", "pseudo"));

}  // namespace poolpack::detail
