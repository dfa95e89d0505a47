#include "operators/base/remote.hpp"

#include "configs/assert.hpp"

namespace poolpack::detail {
namespace {

constinit thread_local const Remotes* active_remotes = nullptr;

}  // namespace

Remotes::Remotes() { active_remotes = this; }
Remotes::~Remotes() { active_remotes = nullptr; }

const Remotes* Remotes::current() { return active_remotes; }

void* Remotes::add(Remote& remote) {
  POOLPACK_ASSERT(count_ < remotes_.size());
  return remotes_[count_++] = &remote;
}

Remote* Remotes::at(const void* data) const {
  for (size_t i = 0; i < count_; ++i) {
    if (remotes_[i] == data) return remotes_[i];
  }
  return nullptr;
}

}  // namespace poolpack::detail
