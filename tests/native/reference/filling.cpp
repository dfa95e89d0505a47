#include <algorithm>

#include "reference/numbers.hpp"
#include "reference/reference.hpp"
#include "reference/windows.hpp"

namespace poolpack::test {
namespace {

/// A tensor of the case's value or colour throughout, or nothing if that does not suit it.
std::optional<Array> painted(const Case& call, const Shape& shape) {
  const DataType type = call.input.type();
  const std::vector<double> colour = call.colour.empty() ? std::vector{call.value} : call.colour;
  const auto last_size = shape.empty() ? 1 : static_cast<size_t>(shape[shape.size() - 1]);
  if (!call.colour.empty() && colour.size() != last_size) return {};
  if (!std::ranges::all_of(colour, [&](double value) { return holds(type, value); })) return {};
  Array array(type, shape);
  for (size_t i = 0; i < array.size(); ++i) array.set(i, colour[i % colour.size()]);
  return array;
}

Shape moved(Shape at, const Shape& by) {
  for (size_t axis = 0; axis < at.size(); ++axis) at[axis] += by[axis];
  return at;
}

bool absent_or_of_rank(const List<int64_t>& list, size_t rank) {
  return list.empty() || (list.size() == rank && !list.overflowed());
}

Answer bordered(const Case& call, const Shape& shape, const Shape& corner) {
  const Shape& inner = call.input.shape();
  if (call.value != 0 || !call.colour.empty()) return {};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (inner[axis] == 0 && shape[axis] != 0) return {};
  }
  Array output(call.input.type(), shape);
  for (size_t i = 0; i < output.size(); ++i) {
    Shape at = coordinates_of(i, shape);
    for (size_t axis = 0; axis < at.size(); ++axis) {
      at[axis] = source_of(at[axis] - corner[axis], inner[axis], call.pool.border);
    }
    output.set_bits(i, call.input.bits(offset_of(at, inner)));
  }
  return {{output}};
}

}  // namespace

Answer reference_fill(const Case& call) {
  const Shape& shape = call.input.shape();
  const std::optional<Array> paint = painted(call, shape);
  if (!paint || !absent_or_of_rank(call.start, shape.size()) ||
      !absent_or_of_rank(call.size, shape.size())) {
    return {};
  }
  Shape corner;
  Shape box;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    corner.push_back(call.start.empty() ? 0 : call.start[axis]);
    if (corner[axis] < 0 || corner[axis] > shape[axis]) return {};
    box.push_back(call.size.empty() ? shape[axis] - corner[axis] : call.size[axis]);
    if (box[axis] < 0 || box[axis] > shape[axis] - corner[axis]) return {};
  }

  Array output = call.input;
  for (size_t i = 0; i < element_count(box); ++i) {
    const size_t offset = offset_of(moved(coordinates_of(i, box), corner), shape);
    output.set_bits(offset, paint->bits(offset));
  }
  return {{output}};
}

Answer reference_pad(const Case& call) {
  const Array& input = call.input;
  Shape shape = input.shape();
  if (call.padding.overflowed() || call.padding.size() != shape.size()) return {};
  Shape corner;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const Pad pad = call.padding[axis];
    if (!in_range(pad.before, 0) || !in_range(pad.after, 0)) return {};
    corner.push_back(pad.before);
    shape[axis] += pad.before + pad.after;
  }
  if (!fits(shape)) return {};
  if (call.pool.border != Border::none) return bordered(call, shape, corner);
  std::optional<Array> output = painted(call, shape);
  if (!output) return {};
  for (size_t i = 0; i < input.size(); ++i) {
    output->set_bits(offset_of(moved(coordinates_of(i, input.shape()), corner), shape),
                     input.bits(i));
  }
  return {{*output}};
}

}  // namespace poolpack::test
