#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <poolpack/poolpack.hpp>
#include <string_view>
#include <vector>

namespace poolpack::bench {

enum class Operator : uint8_t {
  max_pool,
  min_pool,
  average_pool,
  arg_max_pool,
  reduce_max,
  reduce_min,
  reduce_mean,
  arg_max,
  softmax,
  top_k,
  envelope,
  find_peaks,
  label_map,
};

/// An entry of bench/jobs/. It sets only the options of its own operator.
struct Job {
  std::string_view set;
  std::string_view name;
  Operator op;
  DataType type;
  Shape shape;
  List<int64_t> window{};
  int64_t strides = 1;
  int64_t padding = 0;
  int64_t dilations = 1;
  Layout layout = Layout::unspecified;
  int64_t axis = 0;
  int64_t k = 0;
  int64_t limit = 0;
  List<int64_t> size{};
  int64_t buckets = 0;

  [[nodiscard]] bool is_pooling() const { return op <= Operator::arg_max_pool; }
};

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

/// Throws at the first difference.
void check(const Job& job, const Outputs& outputs, const Outputs& expected);

}  // namespace poolpack::bench
