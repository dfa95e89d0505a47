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
};

/// For each axis of the input, the span of each output position.
using Spans = std::vector<std::vector<Span>>;

struct Window {
  /// The row-major position among the outputs.
  size_t index = 0;
  std::vector<Span> spans;
  /// The elements' offsets in the input, in row-major order, and their values.
  std::vector<size_t> offsets;
  std::vector<double> values;
};

/// Windows of one element each, for the caller to change on some axes.
Spans single_elements(const Shape& shape, const std::function<bool(size_t axis)>& except);
std::vector<Span> adaptive_spans(int64_t size, int64_t outputs);

Shape shape_of(const Spans& spans);
void for_each_window(const Array& input, const Spans& spans,
                     const std::function<void(const Window&)>& visit);

enum class Fold : uint8_t { max, min, mean, l2 };

/// Folds every window into an output of `shape`. Reads the clamp and `count_padding` from
/// `options`, and leaves out the offsets for which `keeps` is false.
Expected fold_windows(const Array& input, const Spans& spans, const Shape& shape, Fold fold,
                      const PoolOptions& options = {},
                      const std::function<bool(size_t offset)>& keeps = {});

Shape coordinates_of(size_t offset, const Shape& shape);
size_t offset_of(const Shape& coordinates, const Shape& shape);

inline bool in_range(int64_t value, int64_t least) {
  return value >= least && value <= max_elements;
}

/// Whether a shape is within the limits on sizes and elements.
bool fits(const Shape& shape);

/// Where the spatial axes start, given one positive size for each; nothing if these do not suit
/// the shape and layout.
std::optional<size_t> first_spatial_axis(const Shape& shape, const List<int64_t>& spatial,
                                         Layout layout);

}  // namespace poolpack::test
