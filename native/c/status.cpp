#include "status.hpp"

#include <array>
#include <cstring>

namespace poolpack::c {
namespace {

static_assert(POOLPACK_INVALID_TYPE == static_cast<int>(StatusCode::invalid_type) &&
              POOLPACK_INVALID_VALUE == static_cast<int>(StatusCode::invalid_value) &&
              POOLPACK_OUT_OF_MEMORY == static_cast<int>(StatusCode::out_of_memory));

constinit thread_local std::array<char, sizeof(Status)> last_message{};

}  // namespace

poolpack_status report(const Status& status) {
  if (status.ok()) return POOLPACK_OK;
  std::memcpy(last_message.data(), status.message(), std::strlen(status.message()) + 1);
  return static_cast<poolpack_status>(status.code());
}

}  // namespace poolpack::c

const char* poolpack_error_message() { return poolpack::c::last_message.data(); }
