#include <cstdlib>

#include "configs/platform.hpp"

namespace poolpack::detail {

size_t take_ticket(std::atomic<size_t>& counter) { return counter++; }

const char* requested_backend() { return std::getenv("POOLPACK_BACKEND"); }

}  // namespace poolpack::detail
