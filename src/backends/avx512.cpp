#define POOLPACK_SIMD_AVX512
#include "backends/make_backend.hpp"

namespace poolpack::detail {

constinit const Backend avx512_backend =
    avx512::make_backend<avx512::own_host>(POOLPACK_KERNEL_NAMES("avx512", "avx512", "range"));

}  // namespace poolpack::detail
