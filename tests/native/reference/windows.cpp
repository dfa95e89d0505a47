#include "reference/windows.hpp"

#include <algorithm>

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

/// The same for the offsets of a span's elements.
void add_span(const std::vector<size_t>& before, std::vector<size_t>& after, int64_t length,
              const Span& span) {
  if (span.first >= 0 && span.first + (span.count - 1) * span.step < length) {
    add_axis(before, after, length, span.first, span.count, span.step);
    return;
  }
  const auto taps = static_cast<size_t>(span.count);
  after.resize(before.size() * taps);
  for (size_t tap = 0; tap < taps; ++tap) {
    const int64_t position = span.first + static_cast<int64_t>(tap) * span.step;
    const auto source = static_cast<size_t>(source_of(position, length, span.border));
    for (size_t i = 0; i < before.size(); ++i) {
      after[i * taps + tap] = before[i] * static_cast<size_t>(length) + source;
    }
  }
}

/// `gaps` marks the input's ignored elements.
void apply(const Filter& filter, const std::vector<uint8_t>& gaps, Window& window) {
  size_t kept = 0;
  window.ignored = 0;
  for (size_t i = 0; i < window.offsets.size(); ++i) {
    if (filter.keeps && !filter.keeps(window.offsets[i], window.places[i])) continue;
    if (filter.ignored && gaps[window.offsets[i]] != 0) {
      ++window.ignored;
      continue;
    }
    window.offsets[kept] = window.offsets[i];
    window.places[kept++] = window.places[i];
  }
  window.offsets.resize(kept);
  window.places.resize(kept);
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

void for_each_window(const Array& input, const Spans& spans, const Filter& filter, Reading reading,
                     const std::function<void(const Window&)>& visit) {
  if (element_count(shape_of(spans)) == 0) return;
  const std::vector<double> numbers =
      reading == Reading::order ? input.ordinals() : input.numbers();
  std::vector<uint8_t> gaps(filter.ignored ? input.size() : 0);
  for (size_t i = 0; i < gaps.size(); ++i) gaps[i] = is_ignored(input, i, filter.ignored) ? 1 : 0;
  Window window;
  window.spans.resize(spans.size());
  window.offsets = window.places = {0};
  // Each axis keeps the taps of those before it.
  std::vector<std::vector<size_t>> outer_offsets(spans.size());
  std::vector<std::vector<size_t>> outer_places(spans.size());
  const std::function<void(size_t)> descend = [&](size_t axis) {
    if (axis == spans.size()) {
      if (filter.ignored || filter.keeps) apply(filter, gaps, window);
      window.values.resize(window.offsets.size());
      std::ranges::transform(window.offsets, window.values.begin(),
                             [&](size_t offset) { return numbers[offset]; });
      visit(window);
      ++window.index;
      return;
    }
    const std::vector<size_t>& offsets = outer_offsets[axis] = window.offsets;
    const std::vector<size_t>& places = outer_places[axis] = window.places;
    for (const Span& span : spans[axis]) {
      window.spans[axis] = span;
      add_span(offsets, window.offsets, input.shape()[axis], span);
      add_axis(places, window.places, span.taps, span.skipped, span.count, 1);
      descend(axis + 1);
    }
  };
  descend(0);
}

bool has_empty_window(const Array& input, const Spans& spans, const Filter& filter) {
  bool found = false;
  for_each_window(input, spans, filter, Reading::numbers,
                  [&](const Window& window) { found |= window.values.empty(); });
  return found;
}

size_t padded_taps(const Window& window, const Filter& filter) {
  if (!filter.keeps) {
    size_t count = 1;
    for (const Span& span : window.spans) count *= static_cast<size_t>(span.padded_count);
    return count;
  }
  std::vector<size_t> places{0};
  for (const Span& span : window.spans) {
    add_axis(std::vector(places), places, span.taps, 0, span.padded_count, 1);
  }
  return static_cast<size_t>(
      std::ranges::count_if(places, [&](size_t place) { return filter.keeps(0, place); }));
}

int64_t source_of(int64_t position, int64_t length, Border border) {
  if (position >= 0 && position < length) return position;
  if (border == Border::edge || length == 1) return position < 0 ? 0 : length - 1;
  const int64_t there_and_back = border == Border::symmetric ? 2 * length : 2 * length - 2;
  const int64_t period = border == Border::wrap ? length : there_and_back;
  const int64_t phase = (position % period + period) % period;
  if (phase < length) return phase;
  return border == Border::symmetric ? period - 1 - phase : period - phase;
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
