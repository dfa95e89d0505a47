#include "crew.hpp"

#include "configs/platform.hpp"

// In imports.js. The first may throw: web/js/heap.ts recovers what the unwound call held.
extern "C" void poolpack_share(size_t count, poolpack::Executor::Task task, void* argument);
extern "C" size_t poolpack_take_ticket(std::atomic<size_t>* counter);

namespace poolpack {

size_t detail::take_ticket(std::atomic<size_t>& counter) { return poolpack_take_ticket(&counter); }

namespace web {
namespace {

class Crew final : public Executor {
 public:
  size_t threads = 1;

  [[nodiscard]] size_t concurrency() const override { return threads; }

  void parallel_for(size_t count, Task task, void* argument) override {
    poolpack_share(count, task, argument);
  }
};

[[clang::no_destroy]] constinit Crew crew;

}  // namespace

Executor* crew_of(size_t threads) {
  crew.threads = threads;
  return threads > 1 ? &crew : nullptr;
}

}  // namespace web
}  // namespace poolpack
