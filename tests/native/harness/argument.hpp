#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/conditions.hpp"
#include "harness/fenced_buffer.hpp"
#include "operators/base/remote.hpp"
#include "reference/array.hpp"

namespace poolpack::test {

/// A tensor as an operator gets it, stored so that any misuse shows.
class Argument final : public detail::Remote {
 public:
  /// An output, whose bytes hold a pattern.
  Argument(DataType type, const Shape& shape, const Storage& storage);
  Argument(const Array& contents, const Storage& storage);

  /// A remote one needs the remotes of its call.
  [[nodiscard]] Tensor tensor(detail::Remotes* remotes = nullptr);
  [[nodiscard]] Array contents() const;
  /// Whether it still has the contents that it was made from.
  [[nodiscard]] bool holds(const Array& contents) const;
  /// What was done outside the tensor's elements, or null.
  [[nodiscard]] const char* fault() const;

 private:
  /// Where the elements lie in the buffer.
  struct Extent {
    Extent(const Shape& shape, const Storage& storage);

    /// Empty for dense elements.
    List<int64_t> strides;
    int64_t origin = 0;
    int64_t length;
  };

  void read(const detail::Transfer& transfer) override;
  void write(const detail::Transfer& transfer) override;
  void copy(const detail::Transfer& transfer, bool to_staging);
  /// Calls `visit(offset in the buffer, offset in dense order, size)`, all in bytes.
  template <class Visit>
  void for_each_run(const Visit& visit) const;

  DataType type_;
  Shape shape_;
  Storage storage_;
  Extent extent_;
  FencedBuffer buffer_;
  const char* transfer_fault_ = nullptr;
};

}  // namespace poolpack::test
