// The operators along an axis.
#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>

#include "reference/folds.hpp"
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

bool is_temperature(double value) { return value >= 1e-30 && value <= 1e30; }

/// The logarithms of a row's softmax. An infinite or NaN peak makes them all NaN.
std::vector<double> log_shares(std::span<const double> row, double temperature) {
  if (row.empty()) return {};
  const double peak = row[first_best(row)];
  double sum = 0;
  for (const double x : row) sum += std::exp((x - peak) / temperature);
  const double log_sum = std::log(sum);
  std::vector<double> logarithms;
  logarithms.reserve(row.size());
  for (const double x : row) logarithms.push_back((x - peak) / temperature - log_sum);
  return logarithms;
}

double slack_at(double temperature) { return temperature == 1 ? 1 : 3; }

Interval share_from(double logarithm, double temperature) {
  const double share = std::exp(logarithm);
  return around(share, std::isinf(logarithm) ? 0 : slack_at(temperature) * (1e-5 * share + 1e-37));
}

Array head_of(const Array& row, size_t count) {
  Array head(row.type(), {static_cast<int64_t>(count)});
  for (size_t i = 0; i < count; ++i) head.set_bits(i, row.bits(i));
  return head;
}

}  // namespace

Answer reference_reduce(const Case& call) {
  const Array& input = call.input;
  const std::optional<AxisSet> axes = resolve_axes(call.axes, input.shape());
  if (!axes || !statistic_options_suit(call)) return {};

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
  const Spans spans = whole_axes(input.shape(), *axes);
  const DataType type = call.value_type();
  const bool needs_elements = is_quantile(call.op) && !is_float(type) && !filter.ignored;
  if (needs_elements && has_empty_window(input, spans, filter)) return {};
  return {fold_windows(input, spans, filter, fold_of(call.op), type,
                       reduced_shape(input.shape(), *axes, call.keep_dims), call.pool)};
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
  for_each_window(call.input, whole_axes(shape, *axes), filter, Reading::order,
                  [&](const Window& row) {
                    if (!row.values.empty())
                      indices.set_bits(row.index, row.places[first_best(row.values, sign)]);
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
  for_each_window(input, rows, filter, Reading::order, [&](const Window& row) {
    std::vector<size_t> order(row.values.size());
    std::iota(order.begin(), order.end(), size_t{0});
    sort_by_rank(order, row.values, call.largest, static_cast<size_t>(call.k));
    const int64_t found = std::min<int64_t>(call.k, std::ssize(order));
    for (Shape at = coordinates_of(row.index, shape_of(rows)); at[*axis] < found; ++at[*axis]) {
      const size_t position = order[static_cast<size_t>(at[*axis])];
      const size_t to = offset_of(at, shape);
      indices.set_bits(to, row.places[position]);
      if (call.result_type) {
        values.set(to, row.values[position]);
      } else {
        values.set_bits(to, input.bits(row.offsets[position]));
      }
    }
  });
  // Widening is exact, but leaves a NaN's payload open.
  return {call.result_type ? Expected{values, values, true} : Expected{values}, {indices}};
}

Answer reference_softmax(const Case& call) {
  const Shape& shape = call.input.shape();
  const std::optional<size_t> axis = resolve_axis(call.axis.value_or(-1), shape);
  const double temperature = call.temperature;
  if (!axis || !is_temperature(temperature)) return {};

  Expected expected = bounded(call.value_type(), shape);
  const Spans rows = whole_axes(shape, AxisSet().set(*axis));
  for_each_window(call.input, rows, {}, Reading::numbers, [&](const Window& row) {
    const std::vector<double> logarithms = log_shares(row.values, temperature);
    for (size_t i = 0; i < logarithms.size(); ++i) {
      const double x = logarithms[i];
      allow(expected, row.offsets[i],
            call.op == Operator::softmax
                ? share_from(x, temperature)
                : around(x, slack_at(temperature) * (1e-5 * std::fabs(x) + 1e-5)));
    }
  });
  return {expected};
}

Answer reference_top_p(const Case& call) {
  const Shape& shape = call.input.shape();
  const bool is_one_row = std::ranges::count(shape, 1) + 1 >= std::ssize(shape);
  const bool is_share = call.p > 0 && call.p <= 1;
  if (!is_one_row || !is_share || call.limit.value_or(0) < 0 || !is_temperature(call.temperature)) {
    return {};
  }
  const std::vector<double> row = call.input.numbers();
  const std::optional<double> ignored = ignored_by(call);
  std::vector<size_t> order;
  for (size_t i = 0; i < row.size(); ++i) {
    if (!matches(ignored, row[i])) order.push_back(i);
  }
  const auto k =
      static_cast<size_t>(std::min<int64_t>(call.limit.value_or(INT64_MAX), std::ssize(order)));
  sort_by_rank(order, row, true, k);
  std::vector<double> best(k);
  for (size_t i = 0; i < k; ++i) best[i] = row[order[i]];

  Expected shares = bounded(DataType::float32, {std::ssize(best)});
  Array indices(DataType::int32, {std::ssize(best)});
  // The run may end anywhere from where the upper bounds reach `p` to where the lower ones do.
  Interval total{0, 0};
  size_t shortest = 0;
  size_t longest = 0;
  for (const double logarithm : log_shares(best, call.temperature)) {
    if (!std::isfinite(logarithm) || (call.p < 1 && total.low >= call.p)) break;
    if (call.p == 1 || total.high < call.p) ++shortest;
    const Interval share = share_from(logarithm, call.temperature);
    total = {total.low + share.low, total.high + share.high};
    allow(shares, longest, share);
    indices.set_bits(longest, order[longest]);
    ++longest;
  }
  return {{head_of(shares.values, longest), head_of(shares.highest.value_or(Array()), longest),
           false, shortest},
          {head_of(indices, longest), head_of(indices, longest), false, shortest}};
}

Answer reference_envelope(const Case& call) {
  const Array& input = call.input;
  const Shape& shape = input.shape();
  const std::optional<size_t> axis = resolve_axis(call.axis.value_or(-1), shape);
  if (!axis) return {};
  Spans spans = single_elements(shape, [&](size_t other) { return other == *axis; });
  const std::optional<std::vector<Span>> buckets = buckets_of(call, shape[*axis]);
  if (!buckets) return {};
  spans[*axis] = *buckets;

  const Filter filter{ignored_by(call)};
  const Shape result = shape_of(spans);
  const auto each_bucket = [&](Reading reading, double otherwise, const auto& number_of) {
    Array numbers(DataType::int32, result, otherwise);
    for_each_window(input, spans, filter, reading, [&](const Window& bucket) {
      if (!bucket.values.empty()) numbers.set(bucket.index, static_cast<double>(number_of(bucket)));
    });
    return Expected{numbers};
  };
  Answer answer{fold_windows(input, spans, filter, Fold::min, input.type(), result, call.pool),
                fold_windows(input, spans, filter, Fold::max, input.type(), result, call.pool)};
  for (const double sign : {-1, 1}) {
    if (!call.with_indices) break;
    answer.push_back(each_bucket(Reading::order, -1, [&](const Window& bucket) {
      return coordinates_of(bucket.offsets[first_best(bucket.values, sign)], shape)[*axis];
    }));
  }
  // Without the options, these are NaN where nothing is left.
  const DataType type = statistic_type(input.type());
  if (call.with_mean)
    answer.push_back(fold_windows(input, spans, filter, Fold::average, type, result, {}));
  if (call.with_rms)
    answer.push_back(fold_windows(input, spans, filter, Fold::rms, type, result, {}));
  if (call.with_count) {
    answer.push_back(each_bucket(Reading::numbers, 0,
                                 [](const Window& bucket) { return bucket.values.size(); }));
  }
  return answer;
}

}  // namespace poolpack::test
