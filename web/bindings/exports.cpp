#include "exports.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

#include "prepared.hpp"
#include "recent_plans.hpp"

namespace poolpack::web {
namespace {

// NOLINTNEXTLINE(performance-no-int-to-ptr): Embind passes addresses as numbers.
Prepared& prepared_at(uintptr_t address) { return *reinterpret_cast<Prepared*>(address); }

int report(const Status& status) {
  if (!status.ok())
    std::memcpy(frame.message.data(), status.message(), std::strlen(status.message()) + 1);
  return static_cast<int>(status.code());
}

/// Returns 0 if there is no memory.
uintptr_t new_prepared() {
  void* const room = std::malloc(sizeof(Prepared));
  return room != nullptr ? reinterpret_cast<uintptr_t>(new (room) Prepared) : 0;
}

int run_prepared(uintptr_t address) {
  const Prepared& prepared = prepared_at(address);
  return prepared.short_way.take() ? 0 : report(prepared.run());
}

}  // namespace

int answer(Binding binding, uintptr_t prepared) {
  return report(prepared != 0 ? prepared_at(prepared).prepare(binding) : recall_or_plan(binding));
}

int answer(Binding binding, uintptr_t prepared, const ShortWay& short_way) {
  if (prepared != 0)
    prepared_at(prepared).short_way = short_way;
  else if (short_way.take())
    return 0;
  return answer(binding, prepared);
}

EMSCRIPTEN_BINDINGS(prepared) {
  emscripten::function("newPrepared", new_prepared);
  emscripten::function("runPrepared", run_prepared);
}

}  // namespace poolpack::web
