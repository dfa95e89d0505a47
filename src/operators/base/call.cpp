#include "operators/base/call.hpp"

#include <algorithm>

#include "configs/platform.hpp"

namespace poolpack::detail {

StandardFloatMode::StandardFloatMode() : saved_(enter_standard_float_mode()) {}
StandardFloatMode::~StandardFloatMode() { restore_float_mode(saved_); }

Status Call::start() {
  return context_.backend != nullptr ? Status{} : default_backend(context_.backend);
}

Status Call::error(StatusCode code, const char* format,
                   const std::initializer_list<Shown>& values) const {
  Message message(name_);
  message.add(format, values);
  return message.status(code);
}

Status Call::type_error(const char* format, const std::initializer_list<Shown>& values) const {
  return error(StatusCode::invalid_type, format, values);
}

Status Call::value_error(const char* format, const std::initializer_list<Shown>& values) const {
  return error(StatusCode::invalid_value, format, values);
}

Status Call::out_of_memory() const {
  return error(StatusCode::out_of_memory, "out of memory for its working space", {});
}

int64_t Call::lanes(size_t item) const {
  return static_cast<int64_t>(std::max<size_t>(target().vector_bytes / item, 1));
}

size_t Call::threads() const {
  if (context_.executor == nullptr) return 1;
  return std::max<size_t>(context_.executor->concurrency(), 1);
}

void Call::parallel_for(size_t count, FunctionRef<void(size_t)> task) const {
  if (count <= 1 || context_.executor == nullptr) {
    for (size_t index = 0; index < count; ++index) task(index);
    return;
  }
  Borrowed<void(size_t)> shared = task;
  context_.executor->parallel_for(
      count,
      [](void* argument, size_t index) {
        const StandardFloatMode float_mode;
        (*static_cast<Borrowed<void(size_t)>*>(argument))(index);
      },
      &shared);
}

}  // namespace poolpack::detail
