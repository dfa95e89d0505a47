#include "reference/windows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/numbers.hpp"

namespace poolpack::test {
namespace {

/// Gives each of some row-major positions one more axis, on which it has `count` taps.
void add_axis(const std::vector<size_t>& before, std::vector<size_t>& after, int64_t length,
              int64_t first, int64_t count, int64_t step) {
  const auto taps = static_cast<size_t>(count);
  after.resize(before.size() * taps);
  size_t* next = after.data();
  for (const size_t outer : before) {
    const size_t start = outer * static_cast<size_t>(length) + static_cast<size_t>(first);
    for (size_t tap = 0; tap < taps; ++tap) *next++ = start + tap * static_cast<size_t>(step);
  }
}

void apply(const Filter& filter, Window& window) {
  size_t kept = 0;
  for (size_t i = 0; i < window.values.size(); ++i) {
    if (matches(filter.ignored, window.values[i])) continue;
    if (filter.keeps && !filter.keeps(window.offsets[i], window.places[i])) continue;
    window.offsets[kept] = window.offsets[i];
    window.places[kept] = window.places[i];
    window.values[kept++] = window.values[i];
  }
  window.dropped = window.values.size() - kept;
  window.offsets.resize(kept);
  window.places.resize(kept);
  window.values.resize(kept);
}

/// The bound is too tight for a plain sum to judge, so each addition's error is carried along.
Interval mean_of_float64(std::span<const double> values, double divisor) {
  const bool may_overflow =
      std::ranges::any_of(values, [](double x) { return std::fabs(x) > 1e290; });
  const double scale = may_overflow ? 0x1p-64 : 1;
  double sum = 0;
  double lost = 0;
  double sizes = 0;
  for (const double value : values) {
    const double x = value * scale;
    const double next = sum + x;
    lost += std::fabs(sum) >= std::fabs(x) ? (sum - next) + x : (x - next) + sum;
    sum = next;
    sizes += std::fabs(x);
  }
  const Interval scaled = around((std::isfinite(sum) ? sum + lost : sum) / divisor,
                                 1e-12 * sizes / divisor + 1e-300 * scale);
  return {scaled.low / scale, scaled.high / scale};
}

/// Whole numbers have an exact sum while the type counts their sizes' total, and then one division.
std::optional<Interval> mean_of_whole_floats(std::span<const double> values, DataType type,
                                             double divisor) {
  double sum = 0;
  double sizes = 0;
  for (const double x : values) {
    if (x != std::floor(x)) return {};
    sum += x;
    sizes += std::fabs(x);
  }
  if (values.empty() || sizes >= (type == DataType::float64 ? 0x1p53 : 0x1p24)) return {};
  if (sum == 0) return Interval{sizes == 0 ? -0.0 : 0.0, 0.0};
  const double mean = sum / divisor;
  // Halves may be divided in float32.
  const double other = type == DataType::float16 ? static_cast<float>(mean) : mean;
  return Interval{std::min(mean, other), std::max(mean, other)};
}

// A float64 sum of n terms is within n * 2^-53 of the sum of their sizes: for ten million terms,
// a ten-thousandth of the error that is allowed. Sums of up to a million integers are exact.
Interval fold_values(std::span<const double> values, Fold fold, DataType type, double divisor) {
  if (fold == Fold::max || fold == Fold::min) {
    double best = fold == Fold::max ? lowest_of(type) : highest_of(type);
    for (const double x : values) best = fold == Fold::max ? maximum(best, x) : minimum(best, x);
    return {best, best};
  }
  if (is_float(type) && fold != Fold::l2) {
    if (const std::optional<Interval> exact = mean_of_whole_floats(values, type, divisor))
      return *exact;
  }
  if (type == DataType::float64) return mean_of_float64(values, divisor);
  double sum = 0;
  double sizes = 0;
  for (const double x : values) {
    sum += fold == Fold::l2 ? x * x : x;
    sizes += std::fabs(x);
  }
  if (fold == Fold::l2) return around(std::sqrt(sum), 1e-5 * std::sqrt(sum) + 1e-37);
  if (is_float(type)) return around(sum / divisor, 1e-5 * sizes / divisor + 1e-37);
  const double quotient = fold == Fold::mean ? sum / divisor : std::round(sum / divisor);
  return {quotient, quotient};
}

/// An integer average of elements that are left never equals `ignore`.
Interval stepped_off(double ignored, std::span<const double> values, double divisor) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  const double average = sum < ignored * divisor ? ignored - 1 : ignored + 1;
  return {average, average};
}

/// For the window of one colour of RGBA pixels.
Interval weighted_by_alpha(const Array& pixels, const Window& window) {
  double sum = 0;
  double weights = 0;
  for (const size_t offset : window.offsets) {
    const double alpha = pixels[offset / 4 * 4 + 3];
    sum += pixels[offset] * alpha;
    weights += alpha;
  }
  const double colour = weights == 0 ? 0 : std::round(sum / weights);
  return {colour, colour};
}

}  // namespace

Spans single_elements(const Shape& shape, const std::function<bool(size_t)>& except) {
  Spans spans(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (except(axis)) continue;
    for (int64_t i = 0; i < shape[axis]; ++i) spans[axis].push_back({.first = i});
  }
  return spans;
}

std::vector<Span> adaptive_spans(int64_t size, int64_t outputs) {
  std::vector<Span> spans;
  for (int64_t i = 0; i < outputs; ++i) {
    const int64_t first = i * size / outputs;
    const int64_t end = ((i + 1) * size + outputs - 1) / outputs;
    spans.push_back({.first = first, .count = end - first});
  }
  return spans;
}

Shape shape_of(const Spans& spans) {
  Shape shape;
  for (const std::vector<Span>& axis : spans) shape.push_back(static_cast<int64_t>(axis.size()));
  return shape;
}

void for_each_window(const Array& input, const Spans& spans, const Filter& filter,
                     const std::function<void(const Window&)>& visit) {
  const std::vector<double> numbers = input.numbers();
  if (element_count(shape_of(spans)) == 0) return;
  Window window;
  window.spans.resize(spans.size());
  window.offsets = window.places = {0};
  // Each axis keeps the taps of those before it.
  std::vector<std::vector<size_t>> outer_offsets(spans.size());
  std::vector<std::vector<size_t>> outer_places(spans.size());
  const std::function<void(size_t)> descend = [&](size_t axis) {
    if (axis == spans.size()) {
      window.values.resize(window.offsets.size());
      std::ranges::transform(window.offsets, window.values.begin(),
                             [&](size_t offset) { return numbers[offset]; });
      if (filter.ignored || filter.keeps) apply(filter, window);
      visit(window);
      ++window.index;
      return;
    }
    const std::vector<size_t>& offsets = outer_offsets[axis] = window.offsets;
    const std::vector<size_t>& places = outer_places[axis] = window.places;
    for (const Span& span : spans[axis]) {
      window.spans[axis] = span;
      add_axis(offsets, window.offsets, input.shape()[axis], span.first, span.count, span.step);
      add_axis(places, window.places, span.taps, span.skipped, span.count, 1);
      descend(axis + 1);
    }
  };
  descend(0);
}

Expected fold_windows(const Array& input, const Spans& spans, const Filter& filter,
                      const Shape& shape, Fold fold, const PoolOptions& options) {
  const DataType type =
      fold == Fold::mean && !is_float(input.type()) ? DataType::float64 : input.type();
  const bool exact = fold == Fold::max || fold == Fold::min || !is_float(type);
  Expected expected = exact ? Expected{Array(type, shape)} : bounded(type, shape);
  for_each_window(input, spans, filter, [&](const Window& window) {
    if (window.values.empty() && filter.ignored) {
      allow(expected, window.index, {*filter.ignored, *filter.ignored});
      return;
    }
    auto divisor = static_cast<double>(window.values.size());
    if (options.count_padding) {
      divisor = 1;
      for (const Span& span : window.spans) divisor *= static_cast<double>(span.padded_count);
      divisor -= static_cast<double>(window.dropped);
    }
    Interval result = fold_values(window.values, fold, input.type(), divisor);
    if (options.alpha && window.index % 4 != 3) result = weighted_by_alpha(input, window);
    if (fold == Fold::average && !is_float(type) && result.low == filter.ignored)
      result = stepped_off(result.low, window.values, divisor);
    if (const std::optional<Clamp>& clamp = options.clamp; clamp) {
      result = {minimum(maximum(result.low, clamp->low), clamp->high),
                minimum(maximum(result.high, clamp->low), clamp->high)};
    }
    allow(expected, window.index, result);
  });
  return expected;
}

Shape coordinates_of(size_t offset, const Shape& shape) {
  Shape coordinates = shape;
  for (size_t axis = shape.size(); axis-- > 0;) {
    coordinates[axis] = static_cast<int64_t>(offset % static_cast<size_t>(shape[axis]));
    offset /= static_cast<size_t>(shape[axis]);
  }
  return coordinates;
}

size_t offset_of(const Shape& coordinates, const Shape& shape) {
  int64_t offset = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    offset = offset * shape[axis] + coordinates[axis];
  }
  return static_cast<size_t>(offset);
}

size_t step_along(const Shape& shape, size_t axis) {
  size_t step = 1;
  while (++axis < shape.size()) step *= static_cast<size_t>(shape[axis]);
  return step;
}

bool fits(const Shape& shape) {
  double count = 1;
  for (const int64_t size : shape) {
    if (!in_range(size, 0)) return false;
    count *= static_cast<double>(size);
  }
  return !shape.overflowed() && count <= static_cast<double>(max_elements);
}

std::optional<size_t> first_spatial_axis(const Shape& shape, const List<int64_t>& spatial,
                                         Layout layout) {
  const size_t n = spatial.size();
  if (n < 1 || n > 3 || shape.size() < n || shape.size() > n + 2) return {};
  if (!fits(spatial) || element_count(spatial) == 0) return {};
  if (shape.size() == n) return 0;
  if (layout == Layout::unspecified) return {};
  return shape.size() - n - (layout == Layout::nhwc ? 1 : 0);
}

}  // namespace poolpack::test
