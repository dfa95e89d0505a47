#include "prepared.hpp"

#include <cstdint>
#include <cstdlib>

#include "configs/assert.hpp"
#include "instance.hpp"

namespace poolpack::web {
namespace {

class Preparer final : public detail::PlanKeeper {
 public:
  explicit Preparer(Prepared& prepared) : prepared_(prepared) {}

  void* room_for(size_t bytes) override { return std::malloc(bytes); }

  Status take(const detail::Call& call, detail::Plan& plan, bool is_kept) override {
    POOLPACK_ASSERT(prepared_.plan == nullptr);
    const int64_t bytes = plan.arena_bytes();
    if (!is_kept || !plan.is_whole() || bytes > PTRDIFF_MAX) return call.out_of_memory();
    prepared_.plan = &plan;
    prepared_.arena = std::malloc(static_cast<size_t>(bytes));
    return prepared_.arena != nullptr ? Status{} : call.out_of_memory();
  }

 private:
  Prepared& prepared_;
};

}  // namespace

Status Prepared::prepare(Binding binding) {
  Preparer preparer(*this);
  Arguments given;
  return binding(given);
}

Status Prepared::run() const {
  return plan != nullptr ? plan->run_in(detail::Call("", context()), arena) : Status{};
}

}  // namespace poolpack::web
