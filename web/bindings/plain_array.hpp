#pragma once

#include <cstddef>
#include <cstdint>

#include "operators/base/remote.hpp"

namespace poolpack::web {

/// The elements of a slot's tensor, where they are outside the Wasm memory.
class PlainArray final : public detail::Remote {
 public:
  constexpr PlainArray() = default;
  explicit PlainArray(size_t slot) : slot_(slot) {}

  void read(const detail::Transfer& transfer) override;
  void write(const detail::Transfer& transfer) override;
  [[nodiscard]] bool is_shared() const override;

  /// Copies `count` elements from `offset` on, in one crossing.
  void move_run(int32_t offset, size_t count, const void* staging, bool inward) const;

 private:
  size_t slot_ = 0;
};

}  // namespace poolpack::web
