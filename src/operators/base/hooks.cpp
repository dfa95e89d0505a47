#include "operators/base/hooks.hpp"

#include "configs/assert.hpp"

namespace poolpack::detail {
namespace {

constinit Probe* active_probe = nullptr;
constinit thread_local const Hooks* active_hooks = nullptr;

}  // namespace

Probe::Probe() { active_probe = this; }
Probe::~Probe() { active_probe = nullptr; }

Probe* Probe::current() { return active_probe; }

Hooks::Hooks() { active_hooks = this; }
Hooks::~Hooks() { active_hooks = nullptr; }

const Hooks* Hooks::current() { return active_hooks; }

void* Hooks::add(Remote& remote) {
  POOLPACK_ASSERT(count_ < remotes_.size());
  return remotes_[count_++] = &remote;
}

Remote* Hooks::remote_at(const void* data) const {
  for (size_t i = 0; i < count_; ++i) {
    if (remotes_[i] == data) return remotes_[i];
  }
  return nullptr;
}

}  // namespace poolpack::detail
