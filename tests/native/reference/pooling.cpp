// The operators with a window that slides.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "reference/folds.hpp"
#include "reference/numbers.hpp"
#include "reference/reference.hpp"
#include "reference/windows.hpp"

namespace poolpack::test {
namespace {

struct Slide {
  int64_t size;
  int64_t window;
  int64_t stride;
  int64_t dilation;
  Pad pad{};
  int64_t outputs = 0;
};

int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// One axis's entry, or 0, which is never valid, if the list has the wrong length.
int64_t entry(const PerAxis& values, size_t axis, size_t rank, int64_t fallback) {
  if (values.all) return *values.all;
  if (values.each.empty()) return fallback;
  return values.each.size() == rank ? values.each[axis] : 0;
}

std::optional<Slide> slide_along(int64_t size, const PoolOptions& options, size_t axis) {
  const size_t rank = options.window.size();
  const Padding& padding = options.padding;
  const bool has_rule = padding.rule != Padding::Rule::given;
  Slide slide{size, options.window[axis], entry(options.strides, axis, rank, has_rule ? 1 : 0),
              entry(options.dilations, axis, rank, 1)};
  if (!in_range(slide.stride, 1) || !in_range(slide.dilation, 1)) return {};
  if (size == 0 && !has_rule && (!options.min_count || options.border != Border::none)) return {};
  const int64_t reach = (slide.window - 1) * slide.dilation + 1;

  if (has_rule && (padding.rule != Padding::causal || size == 0)) {
    slide.outputs = divide_up(size, slide.stride);
    const int64_t total = std::max<int64_t>(0, (slide.outputs - 1) * slide.stride + reach - size);
    const int64_t before = padding.rule == Padding::same ? total / 2 : total - total / 2;
    slide.pad = {before, total - before};
    return slide;
  }

  if (has_rule) {
    slide.pad = {reach - 1, 0};
  } else {
    if (!padding.each.empty() && padding.each.size() != rank) return {};
    slide.pad = padding.each.empty() ? Pad(padding.all) : padding.each[axis];
    if (!in_range(slide.pad.before, 0) || !in_range(slide.pad.after, 0)) return {};
  }
  const int64_t room = size + slide.pad.before + slide.pad.after - reach;
  const int64_t steps = options.ceil_mode ? room + slide.stride - 1 : room;
  if (steps < 0) return {};
  slide.outputs = steps / slide.stride + 1;
  if (options.ceil_mode && (slide.outputs - 1) * slide.stride >= size + slide.pad.before) {
    --slide.outputs;
  }
  return slide.outputs > 0 ? std::optional(slide) : std::nullopt;
}

std::vector<Span> spans_of(const Slide& slide, Border border) {
  std::vector<Span> spans;
  for (int64_t i = 0; i < slide.outputs; ++i) {
    const int64_t start = i * slide.stride - slide.pad.before;
    const auto taps_before = [&](int64_t end) {
      return std::min(divide_up(std::max<int64_t>(end - start, 0), slide.dilation), slide.window);
    };
    const int64_t padded_count = taps_before(slide.size + slide.pad.after);
    const int64_t skipped = border == Border::none ? taps_before(0) : 0;
    const int64_t count = border == Border::none ? taps_before(slide.size) - skipped : padded_count;
    spans.push_back({start + skipped * slide.dilation, count, slide.dilation, skipped, padded_count,
                     slide.window, border});
  }
  return spans;
}

/// Where a tensor's spatial axes are.
struct Plane {
  size_t first;
  size_t rank;

  [[nodiscard]] bool has(size_t axis) const { return axis >= first && axis < first + rank; }
  [[nodiscard]] Shape part_of(const Shape& whole) const {
    Shape part;
    for (size_t i = 0; i < rank; ++i) part.push_back(whole[first + i]);
    return part;
  }
  [[nodiscard]] Shape replaced(Shape whole, const Shape& part) const {
    for (size_t i = 0; i < rank; ++i) whole[first + i] = part[i];
    return whole;
  }
};

std::optional<Plane> plane_of(const Shape& shape, const List<int64_t>& sizes, Layout layout) {
  const std::optional<size_t> first = first_spatial_axis(shape, sizes, layout);
  if (!first) return {};
  return Plane{*first, sizes.size()};
}

std::optional<Spans> pool_spans(const Shape& shape, const PoolOptions& options, Plane plane) {
  Spans spans = single_elements(shape, [&](size_t axis) { return plane.has(axis); });
  for (size_t i = 0; i < plane.rank; ++i) {
    const std::optional<Slide> slide = slide_along(shape[plane.first + i], options, i);
    if (!slide) return {};
    const std::vector<Span>& axis = spans[plane.first + i] = spans_of(*slide, options.border);
    if (!options.min_count && std::ranges::count(axis, 0, &Span::count) > 0) return {};
  }
  return spans;
}

size_t index_of(const Window& window, size_t winner, const Case& call, Plane plane) {
  const Shape& shape = call.input.shape();
  const size_t offset = window.offsets[winner];
  if (call.pool.indexing == Indexing::flat) return offset;
  if (call.pool.indexing == Indexing::window) return window.places[winner];
  return offset_of(plane.part_of(coordinates_of(offset, shape)), plane.part_of(shape));
}

/// The offset in `shape` that an index at `at` stands for. `spans` serve window indices.
std::optional<size_t> target_of(double index, Shape at, const Shape& shape, const Case& call,
                                Plane plane, const Spans& spans) {
  const Indexing indexing = call.pool.indexing;
  const Shape& local = indexing == Indexing::window ? call.pool.window : call.size;
  const Shape& range = indexing == Indexing::flat ? shape : local;
  if (index < 0 || index >= static_cast<double>(element_count(range))) return {};
  if (indexing == Indexing::flat) return static_cast<size_t>(index);

  Shape spatial = coordinates_of(static_cast<size_t>(index), range);
  for (size_t i = 0; indexing == Indexing::window && i < plane.rank; ++i) {
    const Span& span = spans[plane.first + i][static_cast<size_t>(at[plane.first + i])];
    const int64_t tap = spatial[i] - span.skipped;
    if (tap < 0 || tap >= span.count) return {};
    spatial[i] = span.first + tap * span.step;
  }
  return offset_of(plane.replaced(at, spatial), shape);
}

bool clamp_suits(const Case& call) {
  const std::optional<Clamp>& clamp = call.pool.clamp;
  if (!clamp) return true;
  return call.op <= Operator::average_pool && clamp->low <= clamp->high &&
         holds(call.value_type(), clamp->low) && holds(call.value_type(), clamp->high);
}

/// Integer values need an `ignore` to stand for no result.
bool min_count_suits(const Case& call) {
  return !call.pool.min_count ||
         (*call.pool.min_count >= 1 && (is_float(call.value_type()) || ignored_by(call)));
}

bool options_suit(const Case& call) {
  const PoolOptions& options = call.pool;
  return clamp_suits(call) && min_count_suits(call) && statistic_options_suit(call) &&
         (!options.ignore || takes_ignore(call.op)) &&
         (!options.count_padding || call.op < Operator::sum_pool) &&
         (options.border == Border::none || !is_arg_pool(call.op));
}

bool alpha_suits(const Case& call, Plane plane) {
  const Shape& shape = call.input.shape();
  return !call.pool.alpha ||
         (is_average(call.op) && !call.pool.ignore && !call.result_type &&
          call.input.type() == DataType::uint8 && plane.first + plane.rank + 1 == shape.size() &&
          shape[shape.size() - 1] == 4);
}

std::optional<Array> ellipse_of(const List<int64_t>& window) {
  if (window == Shape{1, 1}) return Array(DataType::uint8, window, 1);
  if (window.size() != 2 || element_count(window) % 2 == 0 || std::min(window[0], window[1]) < 3) {
    return {};
  }
  const int64_t ry = window[0] / 2;
  const int64_t rx = window[1] / 2;
  Array mask(DataType::uint8, window);
  for (size_t i = 0; i < mask.size(); ++i) {
    const Shape at = coordinates_of(i, window);
    const double dy = static_cast<double>(at[0] - ry) / static_cast<double>(ry);
    const int64_t reach = std::llround(static_cast<double>(rx) * std::sqrt(1 - dy * dy));
    mask.set_bits(i, std::abs(at[1] - rx) <= reach ? 1 : 0);
  }
  return mask;
}

/// The filter of the case's footprint, or nothing if that does not suit the call.
std::optional<Filter> footprint_of(const Case& call, const Spans& spans, Plane plane) {
  const List<int64_t>& window = call.pool.window;
  const std::optional<Array> mask = call.second ? call.second : ellipse_of(window);
  if (!takes_footprint(call.op) || !mask || !is_mask_of(*mask, window)) return {};
  Filter filter{.keeps = [taps = *mask](size_t, size_t place) { return taps.bits(place) != 0; }};
  if (call.pool.min_count) return filter;

  const auto first = spans.begin() + static_cast<ptrdiff_t>(plane.first);
  const bool lacks_taps = has_empty_window({DataType::uint8, plane.part_of(call.input.shape())},
                                           Spans(first, first + std::ssize(window)), filter);
  return lacks_taps ? std::nullopt : std::optional(filter);
}

/// Whether an element lies beyond the threshold, by its exact value.
bool passes_threshold(const Case& call, size_t offset, double threshold) {
  const DataType type = call.input.type();
  const double value = call.input[offset];
  if (!is_wide_integer(type) || value != threshold) {
    return call.largest ? value > threshold : value < threshold;
  }
  const uint64_t key = key_of(type, call.input.bits(offset));
  const uint64_t limit = key_of(type, encode(type, threshold));
  return call.largest ? key > limit : key < limit;
}

/// Whether an element is the best of its window, and with `Plateaus::first` the first such.
bool tops(size_t offset, double value, const Window& window, const Case& call) {
  for (size_t i = 0; i < window.values.size(); ++i) {
    const double other = window.values[i];
    if (std::isnan(other) || (call.largest ? other > value : other < value)) return false;
    if (call.plateaus == Plateaus::first && other == value && window.offsets[i] < offset)
      return false;
  }
  return true;
}

}  // namespace

Answer reference_pool(const Case& call) {
  const Array& input = call.input;
  const std::optional<Plane> plane = plane_of(input.shape(), call.pool.window, call.pool.layout);
  if (!plane || !options_suit(call) || !alpha_suits(call, *plane)) return {};
  const std::optional<Spans> spans = pool_spans(input.shape(), call.pool, *plane);
  if (!spans) return {};
  const bool has_footprint = call.second || call.pool.footprint.rule == Footprint::ellipse;
  std::optional<Filter> filter = has_footprint ? footprint_of(call, *spans, *plane) : Filter{};
  if (!filter) return {};
  const std::optional<double> ignored = filter->ignored = ignored_by(call);
  const Shape shape = shape_of(*spans);
  if (!is_arg_pool(call.op)) {
    return {fold_windows(input, *spans, *filter, fold_of(call.op), call.value_type(), shape,
                         call.pool)};
  }

  Array values(input.type(), shape, ignored.value_or(is_float(input.type()) ? std::nan("") : 0));
  Array indices(DataType::int32, shape, -1);
  for_each_window(input, *spans, *filter, Reading::order, [&](const Window& window) {
    if (std::ssize(window.values) < call.pool.min_count.value_or(1)) return;
    const size_t winner = first_best(window.values, call.op == Operator::arg_max_pool ? 1 : -1);
    values.set_bits(window.index, input.bits(window.offsets[winner]));
    indices.set_bits(window.index, index_of(window, winner, call, *plane));
  });
  return {{values}, {indices}};
}

Answer reference_adaptive_pool(const Case& call) {
  const Shape& shape = call.input.shape();
  const std::optional<Plane> plane = plane_of(shape, call.size, call.pool.layout);
  if (!plane || element_count(plane->part_of(shape)) == 0) return {};
  if (!fits(plane->replaced(shape, call.size)) || !alpha_suits(call, *plane)) return {};
  Spans spans = single_elements(shape, [&](size_t axis) { return plane->has(axis); });
  for (size_t i = 0; i < plane->rank; ++i) {
    spans[plane->first + i] = adaptive_spans(shape[plane->first + i], call.size[i]);
  }
  return {fold_windows(call.input, spans, {ignored_by(call)}, fold_of(call.op), call.value_type(),
                       shape_of(spans), call.pool)};
}

Answer reference_max_unpool(const Case& call) {
  const Array& values = call.input;
  const std::optional<Plane> plane = plane_of(values.shape(), call.size, call.pool.layout);
  if (!plane || !call.second || !holds(values.type(), call.value)) return {};
  const Array& indices = *call.second;
  const Shape shape = plane->replaced(values.shape(), call.size);
  if (is_float(indices.type()) || size_of(indices.type()) < 4 ||
      indices.shape() != values.shape() || !fits(shape)) {
    return {};
  }

  if (call.pool.window.overflowed() || call.pool.strides.each.overflowed() ||
      call.pool.dilations.each.overflowed() || call.pool.padding.each.overflowed()) {
    return {};
  }

  Spans spans;
  if (call.pool.indexing == Indexing::window) {
    if (call.pool.window.size() != plane->rank) return {};
    if (!plane_of(shape, call.pool.window, call.pool.layout)) return {};
    spans = pool_spans(shape, call.pool, *plane).value_or(Spans{});
    if (shape_of(spans) != values.shape()) return {};
  }

  Array output(values.type(), shape, call.value);
  for (size_t i = 0; i < values.size(); ++i) {
    if (indices[i] == -1 && (ignored_by(call) || call.pool.min_count)) continue;
    const std::optional<size_t> target =
        target_of(indices[i], coordinates_of(i, values.shape()), shape, call, *plane, spans);
    if (!target) return {};
    output.set_bits(*target, values.bits(i));
  }
  return {{output}};
}

Answer reference_find_peaks(const Case& call) {
  const Array& input = call.input;
  const PoolOptions centred{.window = call.pool.window, .padding = Padding::same};
  const std::optional<Plane> plane = plane_of(input.shape(), centred.window, call.pool.layout);
  if (!plane || element_count(centred.window) % 2 == 0 || call.limit.value_or(0) < 0) return {};

  const std::vector<double> ordinals = input.ordinals();
  std::vector<size_t> peaks;
  const double unbounded = lowest_of(DataType::float64);
  double threshold = call.threshold.value_or(unbounded);
  if (std::isnan(threshold)) return {};
  if (!call.largest && threshold == unbounded) threshold = -unbounded;
  if (const std::optional<Spans> spans = pool_spans(input.shape(), centred, *plane)) {
    const Filter filter{ignored_by(call)};
    for_each_window(input, *spans, filter, Reading::order, [&](const Window& window) {
      const size_t at = window.index;
      if (passes_threshold(call, at, threshold) && !is_ignored(input, at, filter.ignored) &&
          tops(at, ordinals[at], window, call)) {
        peaks.push_back(at);
      }
    });
  }
  sort_by_rank(peaks, ordinals, call.largest);

  const size_t rank = input.shape().size();
  const int64_t count =
      std::min(static_cast<int64_t>(peaks.size()), call.limit.value_or(INT64_MAX));
  Array values(input.type(), {count});
  Array coordinates(DataType::int32, {count, static_cast<int64_t>(rank)});
  for (size_t i = 0; i < values.size(); ++i) {
    values.set_bits(i, input.bits(peaks[i]));
    const Shape at = coordinates_of(peaks[i], input.shape());
    for (size_t axis = 0; axis < rank; ++axis) {
      coordinates.set(i * rank + axis, static_cast<double>(at[axis]));
    }
  }
  return {{values}, {coordinates}};
}

}  // namespace poolpack::test
