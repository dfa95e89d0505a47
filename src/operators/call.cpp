#include "operators/call.hpp"

#include <algorithm>
#include <atomic>

#include "configs/platform.hpp"

namespace poolpack::detail {

StandardFloatMode::StandardFloatMode() : saved_(enter_standard_float_mode()) {}
StandardFloatMode::~StandardFloatMode() { restore_float_mode(saved_); }

Status Call::start() {
  return context_.backend != nullptr ? Status{} : default_backend(context_.backend);
}

Status Call::error(StatusCode code, const char* format, std::initializer_list<Shown> values) const {
  Message message(name_);
  message.add(format, values);
  return message.status(code);
}

Status Call::type_error(const char* format, std::initializer_list<Shown> values) const {
  return error(StatusCode::invalid_type, format, values);
}

Status Call::value_error(const char* format, std::initializer_list<Shown> values) const {
  return error(StatusCode::invalid_value, format, values);
}

Status Call::out_of_memory() const {
  return error(StatusCode::out_of_memory, "out of memory for its working space", {});
}

int64_t Call::lanes(size_t item) const {
  return static_cast<int64_t>(std::max<size_t>(kernels().vector_bytes / item, 1));
}

void Call::note(Method method) const {
  if (context_.probe != nullptr) context_.probe->methods |= 1U << static_cast<unsigned>(method);
}

int64_t Call::scaled(int64_t amount) const {
  if (context_.probe == nullptr) return amount;
  return std::max<int64_t>(amount / static_cast<int64_t>(context_.probe->shrink), 1);
}

Status Call::run(size_t tiles, FunctionRef<void(Scratch&, size_t, size_t)> task) const {
  // A few tasks a thread even out the load; each more would set up its scratch again.
  const size_t threads = context_.executor != nullptr ? context_.executor->concurrency() : 1;
  const size_t tasks = std::min(tiles, threads > 1 ? 4 * std::min(threads, tiles) : 1);
  std::atomic<bool> starved = false;

  const auto share = [&](size_t index) {
    const StandardFloatMode float_mode;
    const auto bound = [&](uint64_t i) { return static_cast<size_t>(i * tiles / tasks); };
    Scratch scratch;
    task(scratch, bound(index), bound(index + 1));
    if (scratch.failed()) starved = true;
  };
  if (tasks == 1) {
    share(0);
  } else if (tasks > 1) {
    FunctionRef<void(size_t)> shared = share;
    context_.executor->parallel_for(
        tasks,
        [](void* argument, size_t index) { (*static_cast<decltype(shared)*>(argument))(index); },
        &shared);
  }
  return starved ? out_of_memory() : Status{};
}

}  // namespace poolpack::detail
