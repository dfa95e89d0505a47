#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "job.hpp"

namespace poolpack::bench {

/// A shape seen as [outer, length, inner] around one axis.
struct Extents {
  size_t outer = 1;
  size_t length = 1;
  size_t inner = 1;

  Extents(const Shape& shape, int64_t axis);
};

/// A zeroed tensor that shares its memory with its copies. It is aligned as the peers like it.
class Array : public Tensor {
 public:
  Array(DataType element_type, const Shape& sizes);

  [[nodiscard]] size_t count() const { return element_count(shape); }
  [[nodiscard]] size_t bytes() const { return count() * size_of(type); }
  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(data);
  }
  [[nodiscard]] double operator[](size_t index) const;

  /// This batch of images, which is in the layout `from`, in the layout `to`.
  [[nodiscard]] Array in_layout(Layout from, Layout to) const;
  [[nodiscard]] Array as_float32() const;

 private:
  std::shared_ptr<std::vector<std::byte>> memory_;
};

using Outputs = std::vector<Array>;

/// Seeded and uniform: over [-1, 1) for floats, and over the whole range for integers.
Array random_input(const Job& job);

/// Throws at the first difference. The outer `margin` pixels of a pooled image are not compared.
void check(const Job& job, const Outputs& outputs, const Outputs& expected, size_t margin);

}  // namespace poolpack::bench
