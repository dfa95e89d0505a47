#define POOLPACK_SIMD_AVX2
#include "backends/make_backend.hpp"

namespace poolpack::detail {

constinit const Backend avx2_backend =
    avx2::make_backend<avx2::own_host>(POOLPACK_KERNEL_NAMES("avx2", "avx2", "pseudo"));

}  // namespace poolpack::detail
