// Pooling, reductions and rows along an axis all look at the input through windows, and a window
// is the product of one span on each axis.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "reference/reference.hpp"

namespace poolpack::test {

/// The positions that one output covers on one axis of the input.
struct Span {
  int64_t first = 0;
  int64_t count = 1;
  int64_t step = 1;
  /// The taps in the padding before `first`.
  int64_t skipped = 0;
  /// The taps in the input and in declared padding.
  int64_t padded_count = 1;
  /// All the taps of the window, wherever they fall.
  int64_t taps = 1;
  /// With a border, the span may reach outside the axis.
  Border border = Border::none;
};

/// For each axis of the input, the span of each output position.
using Spans = std::vector<std::vector<Span>>;

struct Window {
  /// The row-major position among the outputs.
  size_t index = 0;
  std::vector<Span> spans;
  /// The elements that take part, in row-major order: their offsets in the input, their row-major
  /// places among all the window's taps, and their values.
  std::vector<size_t> offsets;
  std::vector<size_t> places;
  std::vector<double> values;
  /// How many more would take part, but for `ignore`.
  size_t ignored = 0;
};

/// Which elements of a window take part.
struct Filter {
  std::optional<double> ignored{};
  /// A mask or a footprint.
  std::function<bool(size_t offset, size_t place)> keeps{};
};

/// Windows of one element each, for the caller to change on some axes.
Spans single_elements(const Shape& shape, const std::function<bool(size_t axis)>& except);
std::vector<Span> adaptive_spans(int64_t size, int64_t outputs);

Shape shape_of(const Spans& spans);

/// What a window's values are: the elements as doubles, or `Array::ordinals`.
enum class Reading : uint8_t { numbers, order };

void for_each_window(const Array& input, const Spans& spans, const Filter& filter, Reading reading,
                     const std::function<void(const Window&)>& visit);
bool has_empty_window(const Array& input, const Spans& spans, const Filter& filter);

/// The taps of a window's footprint that lie in the input or in declared padding.
size_t padded_taps(const Window& window, const Filter& filter);

/// The position inside an axis whose element a border repeats at `position`.
int64_t source_of(int64_t position, int64_t length, Border border);

Shape coordinates_of(size_t offset, const Shape& shape);
size_t offset_of(const Shape& coordinates, const Shape& shape);
/// The elements from one position to the next along an axis of a dense tensor.
size_t step_along(const Shape& shape, size_t axis);

inline bool in_range(int64_t value, int64_t least) {
  return value >= least && value <= max_elements;
}

/// Whether a shape is within the limits on sizes and elements.
bool fits(const Shape& shape);

/// Whether a mask has an integer type, and the shape or one axis of as many entries.
inline bool is_mask_of(const Array& mask, const Shape& shape) {
  const Shape bare{static_cast<int64_t>(element_count(shape))};
  return !is_float(mask.type()) && (mask.shape() == shape || mask.shape() == bare);
}

/// Where the spatial axes start, given one positive size for each; nothing if these do not suit
/// the shape and layout.
std::optional<size_t> first_spatial_axis(const Shape& shape, const List<int64_t>& spatial,
                                         Layout layout);

}  // namespace poolpack::test
