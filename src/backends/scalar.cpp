#include "backends/make_backend.hpp"

namespace poolpack::detail {

constinit const Backend scalar_backend =
    scalar::make_backend<scalar::own_host>(POOLPACK_KERNEL_NAMES("scalar", "scalar", "bitwise"));

}  // namespace poolpack::detail
