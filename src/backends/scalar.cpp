#include "backends/make_backend.hpp"

namespace poolpack::detail {

constinit const Backend scalar_backend =
    scalar::make_backend<scalar::BitwiseBest>(POOLPACK_KERNEL_NAMES("scalar", "scalar", "bitwise"));

constinit const TypeKernels scalar_float64_kernels =
    scalar::type_kernels<double, scalar::BitwiseBest>;

}  // namespace poolpack::detail
