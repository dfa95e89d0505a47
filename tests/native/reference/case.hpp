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
  sum_pool,
  variance_pool,
  std_pool,
  median_pool,
  quantile_pool,
  mode_pool,
  opening,
  closing,
  adaptive_max_pool,
  adaptive_min_pool,
  adaptive_average_pool,
  max_unpool,
  reduce_max,
  reduce_min,
  reduce_mean,
  reduce_sum,
  reduce_variance,
  reduce_std,
  reduce_median,
  reduce_quantile,
  arg_max,
  arg_min,
  top_k,
  softmax,
  log_softmax,
  top_p,
  envelope,
  find_peaks,
  label_map,
  fill,
  pad,
};

inline constexpr size_t operator_count = static_cast<size_t>(Operator::pad) + 1;

/// Whether the operator's options are a `PoolOptions`.
inline bool is_pool(Operator op) { return op <= Operator::mode_pool; }
inline bool is_morphology(Operator op) {
  return op == Operator::opening || op == Operator::closing;
}
/// Whether its options are a `ReduceOptions`.
inline bool is_reduction(Operator op) {
  return op >= Operator::reduce_max && op <= Operator::reduce_quantile;
}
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

inline bool is_sum(Operator op) { return op == Operator::sum_pool || op == Operator::reduce_sum; }
inline bool is_spread(Operator op) {
  using enum Operator;
  return op == variance_pool || op == std_pool || op == reduce_variance || op == reduce_std;
}
inline bool needs_q(Operator op) {
  return op == Operator::quantile_pool || op == Operator::reduce_quantile;
}
/// Medians too.
inline bool is_quantile(Operator op) {
  return needs_q(op) || op == Operator::median_pool || op == Operator::reduce_median;
}

/// Whether the operator takes `float32` and the halves alone.
inline bool needs_floats(Operator op) {
  using enum Operator;
  return op == l2_pool || is_softmax(op) || op == top_p || op == label_map;
}
inline bool takes_ignore(Operator op) {
  return op == Operator::top_p || (!needs_floats(op) && op < Operator::fill);
}
inline bool takes_footprint(Operator op) {
  return op <= Operator::closing && op != Operator::l2_pool && !is_arg_pool(op) && !is_spread(op);
}
/// Whether its result may be `float32` or `float64`, whatever the input.
inline bool takes_result_type(Operator op) {
  return is_average(op) || op == Operator::reduce_mean || is_sum(op) || is_spread(op) ||
         is_quantile(op);
}

inline DataType statistic_type(DataType input) {
  return input == DataType::float32 || is_half(input) ? DataType::float32 : DataType::float64;
}

/// One call of any operator, valid or not. Each operator reads only the members that it has.
struct Case {
  Operator op = Operator::max_pool;
  Array input{};
  /// The indices of `max_unpool`, the mask of a reduction, or the mask of a footprint.
  std::optional<Array> second{};
  /// Also holds every other operator's options of the same names.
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
  /// Also the `k` of `top_p`.
  std::optional<int64_t> limit{};
  bool align_corners = false;
  /// Asks for `uint8` indices.
  bool byte_indices = false;
  std::optional<DataType> result_type{};
  std::vector<int64_t> edges{};
  /// Makes an `envelope` an `arg_envelope`.
  bool with_indices = false;
  Plateaus plateaus = Plateaus::all;
  std::vector<int64_t> labels{};
  std::optional<int64_t> background{};
  double temperature = 1;
  double p = 1;
  /// Any of these makes an `envelope` an `envelope_statistics`.
  bool with_mean = false;
  bool with_rms = false;
  bool with_count = false;

  [[nodiscard]] DataType index_type() const {
    return byte_indices ? DataType::uint8 : DataType::int32;
  }
  [[nodiscard]] DataType value_type() const {
    const DataType type = input.type();
    if (result_type) return *result_type;
    if (is_sum(op) || is_spread(op)) return statistic_type(type);
    if (op == Operator::reduce_mean && !is_float(type)) return DataType::float64;
    const bool blends =
        is_average(op) || (is_quantile(op) && pool.method == QuantileMethod::linear);
    return blends && is_wide_integer(type) ? DataType::float64 : type;
  }
};

}  // namespace poolpack::test
