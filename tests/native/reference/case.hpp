#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "poolpack/pooling.hpp"
#include "reference/array.hpp"

namespace poolpack::test {

enum class Operator : uint8_t {
  max_pool,
  min_pool,
  average_pool,
  l2_pool,
  arg_max_pool,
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

/// One call of any operator, valid or not. Each operator reads only the members that it has.
struct Case {
  Operator op = Operator::max_pool;
  Array input{};
  /// The indices of `max_unpool`, or the mask of a reduction.
  std::optional<Array> second{};
  /// Also holds every other operator's `window` and `layout`.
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

  [[nodiscard]] DataType index_type() const {
    return byte_indices ? DataType::uint8 : DataType::int32;
  }
  [[nodiscard]] DataType value_type() const { return widen ? DataType::float32 : input.type(); }
};

}  // namespace poolpack::test
