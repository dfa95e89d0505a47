#include <cstdlib>

#include "configs/platform.hpp"

namespace poolpack::detail {

const char* requested_backend() { return std::getenv("POOLPACK_BACKEND"); }

}  // namespace poolpack::detail
