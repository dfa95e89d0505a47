#define POOLPACK_SIMD_NEON
#include "backends/make_backend.hpp"

namespace poolpack::detail {

#ifdef POOLPACK_HAS_IEEE_MAXIMUM
constinit const Backend neon_backend =
    neon::make_backend<neon::own_host>(POOLPACK_KERNEL_NAMES("neon", "neon", "ieee"));
#else
constinit const Backend neon_backend =
    neon::make_backend<neon::own_host>(POOLPACK_KERNEL_NAMES("neon", "neon", "bitwise"));
#endif

}  // namespace poolpack::detail
