#include "exports.hpp"

#include <cstring>

namespace poolpack::web {

int answer(Binding binding) {
  Arguments given;
  const Status status = binding(given);
  if (!status.ok())
    std::memcpy(frame.message.data(), status.message(), std::strlen(status.message()) + 1);
  return static_cast<int>(status.code());
}

}  // namespace poolpack::web
