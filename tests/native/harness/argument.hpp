#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/conditions.hpp"
#include "harness/fenced_buffer.hpp"
#include "operators/base/hooks.hpp"
#include "reference/array.hpp"

namespace poolpack::test {

/// A tensor as an operator gets it, stored so that any misuse shows.
class Argument final : public detail::Remote {
 public:
  /// An output, whose bytes hold a pattern.
  Argument(DataType type, const Shape& shape, const Storage& storage);
  Argument(const Array& contents, const Storage& storage);

  /// A remote one needs the hooks of its call.
  [[nodiscard]] Tensor tensor(detail::Hooks* hooks = nullptr);
  [[nodiscard]] Array contents() const;
  /// What was done outside the tensor's elements, or null.
  [[nodiscard]] const char* fault() const;

 private:
  void read(const detail::Transfer& transfer) override;
  void write(const detail::Transfer& transfer) override;
  void copy(const detail::Transfer& transfer, bool to_staging);
  [[nodiscard]] uint8_t* run(size_t i) const;

  DataType type_;
  Shape shape_;
  bool remote_;
  // The elements lie in `runs_` runs, with `gap_` others between each two.
  size_t gap_;
  size_t run_length_;
  size_t runs_;
  FencedBuffer buffer_;
  const char* transfer_fault_ = nullptr;
};

}  // namespace poolpack::test
