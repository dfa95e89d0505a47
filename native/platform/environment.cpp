#include <cstdlib>

#include "configs/platform.hpp"

namespace poolpack::detail {

const char* requested_backend() {
  const char* name = std::getenv("POOLPACK_BACKEND");
  return name != nullptr && name[0] != '\0' ? name : nullptr;
}

}  // namespace poolpack::detail
