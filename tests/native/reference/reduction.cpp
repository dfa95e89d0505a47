// The operators along an axis.
#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>

#include "reference/numbers.hpp"
#include "reference/reference.hpp"
#include "reference/windows.hpp"

namespace poolpack::test {
namespace {

using AxisSet = std::bitset<max_rank>;

std::optional<size_t> resolve_axis(int64_t axis, const Shape& shape) {
  const auto rank = static_cast<int64_t>(shape.size());
  if (axis < -rank || axis >= rank) return {};
  return static_cast<size_t>(axis < 0 ? axis + rank : axis);
}

std::optional<AxisSet> resolve_axes(const List<int64_t>& axes, const Shape& shape) {
  if (axes.overflowed()) return {};
  if (axes.empty()) return AxisSet().set();
  AxisSet set;
  for (const int64_t given : axes) {
    const std::optional<size_t> axis = resolve_axis(given, shape);
    if (!axis || set[*axis]) return {};
    set.set(*axis);
  }
  return set;
}

Spans whole_axes(const Shape& shape, AxisSet axes) {
  Spans spans = single_elements(shape, [&](size_t axis) { return axes.test(axis); });
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (axes[axis]) spans[axis] = {{.count = shape[axis], .taps = shape[axis]}};
  }
  return spans;
}

Shape reduced_shape(const Shape& shape, AxisSet axes, bool keep_dims) {
  Shape reduced;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (!axes[axis] || keep_dims) reduced.push_back(axes[axis] ? 1 : shape[axis]);
  }
  return reduced;
}

bool mask_suits(const Array& mask, const Shape& shape, size_t axis) {
  Shape leading;
  for (size_t i = 0; i <= axis; ++i) leading.push_back(shape[i]);
  return is_mask_of(mask, leading);
}

/// The buckets of an envelope, or nothing if its options do not suit an axis of this length.
std::optional<std::vector<Span>> buckets_of(const Case& call, int64_t length) {
  const std::vector<int64_t>& edges = call.edges;
  const int ways = (call.buckets ? 1 : 0) + (call.bucket_size ? 1 : 0) + (edges.empty() ? 0 : 1);
  if (edges.size() == 1) return {};
  const int64_t given = call.buckets.value_or(call.bucket_size.value_or(1));
  if (ways != 1 || !in_range(given, 1)) return {};

  std::vector<Span> spans;
  for (int64_t i = 0; call.buckets && i < given; ++i) {
    const int64_t first = i * length / given;
    const int64_t count = (i + 1) * length / given - first;
    spans.push_back({.first = first, .count = count == 0 && length != 0 ? 1 : count});
  }
  for (int64_t first = 0; call.bucket_size && first < length; first += given) {
    spans.push_back({.first = first, .count = std::min(given, length - first)});
  }
  for (size_t i = 1; i < edges.size(); ++i) {
    if (edges[i - 1] < 0 || edges[i] < edges[i - 1] || edges[i] > length) return {};
    spans.push_back({.first = edges[i - 1], .count = edges[i] - edges[i - 1]});
  }
  return spans;
}

}  // namespace

Answer reference_reduce(const Case& call) {
  const Array& input = call.input;
  const std::optional<AxisSet> axes = resolve_axes(call.axes, input.shape());
  if (!axes) return {};

  Filter filter{ignored_by(call)};
  if (call.second) {
    const Array& mask = *call.second;
    const size_t count = call.axes.empty() ? input.shape().size() : call.axes.size();
    const std::optional<size_t> axis = resolve_axis(call.axes[0], input.shape());
    if (count != 1 || !axis || !mask_suits(mask, input.shape(), *axis)) return {};
    filter.keeps = [&](size_t offset, size_t) {
      return mask.bits(offset / (input.size() / mask.size())) != 0;
    };
  }
  const Fold extreme = call.op == Operator::reduce_max ? Fold::max : Fold::min;
  return {fold_windows(input, whole_axes(input.shape(), *axes), filter,
                       reduced_shape(input.shape(), *axes, call.keep_dims),
                       call.op == Operator::reduce_mean ? Fold::mean : extreme)};
}

Answer reference_arg(const Case& call) {
  const Shape& shape = call.input.shape();
  const std::optional<AxisSet> axes =
      resolve_axes(call.axis ? List<int64_t>{*call.axis} : List<int64_t>{}, shape);
  if (!axes) return {};
  const size_t length = element_count(reduced_shape(shape, ~*axes, false));
  const Filter filter{ignored_by(call)};
  if (length == 0 || (call.byte_indices && length > (filter.ignored ? 255 : 256))) return {};

  Array indices(call.index_type(), reduced_shape(shape, *axes, call.keep_dims), -1);
  const double sign = call.op == Operator::arg_max ? 1 : -1;
  for_each_window(call.input, whole_axes(shape, *axes), filter, [&](const Window& row) {
    if (!row.values.empty()) indices.set_bits(row.index, row.places[first_best(row.values, sign)]);
  });
  return {{indices}};
}

Answer reference_top_k(const Case& call) {
  const Array& input = call.input;
  Shape shape = input.shape();
  const std::optional<size_t> axis = resolve_axis(call.axis.value_or(-1), shape);
  if (!axis || call.k < 0 || call.k > shape[*axis]) return {};
  const Spans rows = whole_axes(shape, AxisSet().set(*axis));
  shape[*axis] = call.k;

  const Filter filter{ignored_by(call)};
  Array values(call.value_type(), shape, filter.ignored.value_or(0));
  Array indices(DataType::int32, shape, -1);
  for_each_window(input, rows, filter, [&](const Window& row) {
    std::vector<size_t> order(row.values.size());
    std::iota(order.begin(), order.end(), size_t{0});
    sort_by_rank(order, row.values, call.largest, static_cast<size_t>(call.k));
    const int64_t found = std::min<int64_t>(call.k, std::ssize(order));
    for (Shape at = coordinates_of(row.index, shape_of(rows)); at[*axis] < found; ++at[*axis]) {
      const size_t position = order[static_cast<size_t>(at[*axis])];
      const size_t to = offset_of(at, shape);
      indices.set_bits(to, row.places[position]);
      if (call.widen) {
        values.set(to, row.values[position]);
      } else {
        values.set_bits(to, input.bits(row.offsets[position]));
      }
    }
  });
  // Widening is exact, but leaves a NaN's payload open.
  return {call.widen ? Expected{values, values, true} : Expected{values}, {indices}};
}

Answer reference_softmax(const Case& call) {
  const Shape& shape = call.input.shape();
  const std::optional<size_t> axis = resolve_axis(call.axis.value_or(-1), shape);
  const double temperature = call.temperature;
  if (!axis || std::isnan(temperature) || temperature < 1e-30 || temperature > 1e30) return {};

  const double slack = temperature == 1 ? 1 : 3;
  Expected expected = bounded(call.value_type(), shape);
  for_each_window(call.input, whole_axes(shape, AxisSet().set(*axis)), {}, [&](const Window& row) {
    if (row.values.empty()) return;
    // An infinite or NaN peak makes the sum NaN, and with it the whole row.
    const double peak = row.values[first_best(row.values)];
    double sum = 0;
    for (const double x : row.values) sum += std::exp((x - peak) / temperature);
    const double log_sum = std::log(sum);
    for (size_t i = 0; i < row.values.size(); ++i) {
      const double logarithm = (row.values[i] - peak) / temperature - log_sum;
      Interval allowed = around(logarithm, slack * (1e-5 * std::fabs(logarithm) + 1e-5));
      if (call.op == Operator::softmax) {
        const double share = std::exp(logarithm);
        allowed = around(share, std::isinf(logarithm) ? 0 : slack * (1e-5 * share + 1e-37));
      }
      allow(expected, row.offsets[i], allowed);
    }
  });
  return {expected};
}

Answer reference_envelope(const Case& call) {
  const Shape& shape = call.input.shape();
  const std::optional<size_t> axis = resolve_axis(call.axis.value_or(-1), shape);
  if (!axis) return {};
  Spans spans = single_elements(shape, [&](size_t other) { return other == *axis; });
  const std::optional<std::vector<Span>> buckets = buckets_of(call, shape[*axis]);
  if (!buckets) return {};
  spans[*axis] = *buckets;

  const Filter filter{ignored_by(call)};
  Answer answer{fold_windows(call.input, spans, filter, shape_of(spans), Fold::min),
                fold_windows(call.input, spans, filter, shape_of(spans), Fold::max)};
  if (!call.with_indices) return answer;
  for (const double sign : {-1, 1}) {
    Array indices(DataType::int32, shape_of(spans), -1);
    for_each_window(call.input, spans, filter, [&](const Window& bucket) {
      if (bucket.values.empty()) return;
      const Shape at = coordinates_of(bucket.offsets[first_best(bucket.values, sign)], shape);
      indices.set(bucket.index, static_cast<double>(at[*axis]));
    });
    answer.push_back({indices});
  }
  return answer;
}

}  // namespace poolpack::test
