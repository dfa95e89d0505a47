#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "poolpack/fused.hpp"
#include "poolpack/pooling.hpp"
#include "reference/array.hpp"

namespace poolpack::test {

enum class Operator : uint8_t {
  max_pool,
  min_pool,
  average_pool,
  l2_pool,
  arg_max_pool,
  arg_min_pool,
  adaptive_max_pool,
  adaptive_min_pool,
  adaptive_average_pool,
  max_unpool,
  reduce_max,
  reduce_min,
  reduce_mean,
  arg_max,
  arg_min,
  top_k,
  softmax,
  log_softmax,
  envelope,
  find_peaks,
  label_map,
  fill,
  pad,
};

inline constexpr size_t operator_count = static_cast<size_t>(Operator::pad) + 1;

/// Whether the operator's options are a `PoolOptions`.
inline bool is_pool(Operator op) { return op <= Operator::arg_min_pool; }
inline bool is_arg_pool(Operator op) {
  return op == Operator::arg_max_pool || op == Operator::arg_min_pool;
}
inline bool is_adaptive(Operator op) {
  return op >= Operator::adaptive_max_pool && op <= Operator::adaptive_average_pool;
}
inline bool is_average(Operator op) {
  return op == Operator::average_pool || op == Operator::adaptive_average_pool;
}
inline bool is_softmax(Operator op) {
  return op == Operator::softmax || op == Operator::log_softmax;
}

/// Whether the operator takes `float32` and `float16` alone.
inline bool needs_floats(Operator op) {
  return op == Operator::l2_pool || is_softmax(op) || op == Operator::label_map;
}

/// One call of any operator, valid or not. Each operator reads only the members that it has.
struct Case {
  Operator op = Operator::max_pool;
  Array input{};
  /// The indices of `max_unpool`, the mask of a reduction, or the mask of a footprint.
  std::optional<Array> second{};
  /// Also holds every other operator's `window`, `layout`, `ignore` and `alpha`.
  PoolOptions pool{};
  /// `output_size` or `size`.
  List<int64_t> size{};
  List<int64_t> start{};
  List<Pad> padding{};
  /// `value` or `fill`.
  double value = 0;
  std::vector<double> colour{};
  List<int64_t> axes{};
  std::optional<int64_t> axis{};
  bool keep_dims = false;
  int64_t k = 1;
  bool largest = true;
  std::optional<int64_t> buckets{};
  std::optional<int64_t> bucket_size{};
  std::optional<double> threshold{};
  std::optional<int64_t> limit{};
  bool align_corners = false;
  /// Asks for `uint8` indices.
  bool byte_indices = false;
  /// Asks for `float32` values from a `float16` input.
  bool widen = false;
  std::vector<int64_t> edges{};
  /// Makes an `envelope` an `arg_envelope`.
  bool with_indices = false;
  Plateaus plateaus = Plateaus::all;
  std::vector<int64_t> labels{};
  std::optional<int64_t> background{};
  double temperature = 1;

  [[nodiscard]] DataType index_type() const {
    return byte_indices ? DataType::uint8 : DataType::int32;
  }
  [[nodiscard]] DataType value_type() const {
    if (op == Operator::reduce_mean && !is_float(input.type())) return DataType::float64;
    return widen ? DataType::float32 : input.type();
  }
};

}  // namespace poolpack::test
