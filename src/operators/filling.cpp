#include "poolpack/filling.hpp"

#include "operators/checks.hpp"
#include "operators/element.hpp"
#include "operators/port.hpp"
#include "operators/sweep.hpp"
#include "operators/tiling.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status check_fill_value(const Call& call, const FillValue& value, DataType type,
                        const Shape& shape) {
  if (value.colour.empty()) return check_value(call, "value", type, value.number);
  const int64_t channels = shape.empty() ? 1 : shape[shape.size() - 1];
  POOLPACK_TRY(check_count(call, "value", value.colour.size(), static_cast<size_t>(channels),
                           "element of the last axis"));
  for (const double number : value.colour) POOLPACK_TRY(check_value(call, "value", type, number));
  return {};
}

/// With one axis at least, so that there is always a last one.
Box box_of(const Shape& shape) {
  Box box = Box::of(std::max<size_t>(shape.size(), 1), {1});
  for (size_t axis = 0; axis < shape.size(); ++axis) box[axis].end = shape[axis];
  return box;
}

Grid tiles_of(const Call& call, const Box& box, size_t item) {
  Geometry copy;
  for (size_t axis = 0; axis < box.rank; ++axis) copy.add(Window::kept(box[axis].size()));
  return {box, Tiling(call, copy, {.item = item}).tiles.cell};
}

/// Fills blocks with a number or a colour.
class Painter {
 public:
  Painter(const Call& call, const FillValue& value, DataType type, int64_t widest, Scratch& scratch)
      : call_(call),
        value_(value),
        type_(type),
        item_(size_of(type)),
        swatch_(scratch.take(value.colour.empty()
                                 ? 0
                                 : widest * static_cast<int64_t>(item_) + int64_t{swatch_bytes})) {}

  void paint(const Block& block) const {
    if (value_.colour.empty())
      return fill_block(call_.backend(), block, encode(type_, value_.number));

    // The block's part of the colour, repeated for long enough to be worth a copy.
    const Range channels = block.box[block.box.rank - 1];
    const size_t period = static_cast<size_t>(channels.size()) * item_;
    for (size_t i = 0; i < period / item_; ++i) {
      store_bits(swatch_ + i * item_, item_,
                 encode(type_, value_.colour[static_cast<size_t>(channels.begin) + i]));
    }
    const size_t length = (swatch_bytes / period + 1) * period;
    for (size_t done = period; done < length; done *= 2)
      std::memcpy(swatch_ + done, swatch_, std::min(done, length - done));

    for_lines(block, block, [&](const Lines& lines) {
      const size_t bytes = lines.length * item_;
      if (4 % period == 0)
        return call_.backend().fill.kernel(lines.count, bytes, lines.output, lines.output_step,
                                           load<uint32_t>(swatch_));
      for (size_t line = 0; line < lines.count; ++line) {
        std::byte* to = static_cast<std::byte*>(lines.output) + line * lines.output_step;
        for (size_t done = 0; done < bytes; done += length)
          std::memcpy(to + done, swatch_, std::min(length, bytes - done));
      }
    });
  }

 private:
  static constexpr size_t swatch_bytes = 4096;

  const Call& call_;
  const FillValue& value_;
  DataType type_;
  size_t item_;
  std::byte* swatch_;
};

Status find_box(const Call& call, const Shape& shape, const FillOptions& options, Box& box) {
  POOLPACK_TRY(check_range(call, "start", options.start, 0));
  POOLPACK_TRY(check_range(call, "size", options.size, 0));
  if (!options.start.empty())
    POOLPACK_TRY(check_count(call, "start", options.start.size(), shape.size(), "axis"));
  if (!options.size.empty())
    POOLPACK_TRY(check_count(call, "size", options.size.size(), shape.size(), "axis"));
  box = box_of(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t start = options.start.empty() ? 0 : options.start[axis];
    box[axis] = {start,
                 options.size.empty() ? std::max(shape[axis], start) : start + options.size[axis]};
    if (box[axis].end > shape[axis]) {
      return call.value_error("start and size reach {} on axis {}, outside the shape {}",
                              {box[axis].end, axis, shape});
    }
  }
  return {};
}

Status find_padded(const Call& call, const Shape& input, const PadOptions& options, Shape& output) {
  POOLPACK_TRY(check_shape(call, "the input", input));
  if (options.padding.overflowed())
    return call.value_error("padding has more than {} entries", {max_rank});
  POOLPACK_TRY(check_count(call, "padding", options.padding.size(), input.size(), "axis"));
  Shape shape = input;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const Pad& pad = options.padding[axis];
    POOLPACK_TRY(check_range(call, "padding", {pad.before, pad.after}, 0));
    shape[axis] += pad.before + pad.after;
  }
  POOLPACK_TRY(check_shape(call, "the result", shape));
  output = shape;
  return {};
}

}  // namespace

Status fill(const Tensor& tensor, const FillOptions& options, const Context& context) {
  Call call("fill", context);
  Box box{};
  POOLPACK_TRY(check_input(call, "the input", tensor, movable_types));
  POOLPACK_TRY(check_fill_value(call, options.value, tensor.type, tensor.shape));
  POOLPACK_TRY(find_box(call, tensor.shape, options, box));
  POOLPACK_TRY(call.start());
  if (box.empty()) return {};

  // To set a few channels of a remote image, whole pixels go there and back: a transfer for each
  // would cost far more.
  const size_t item = size_of(tensor.type);
  const size_t last = box.rank - 1;
  const Box whole = box_of(tensor.shape);
  const bool whole_pixels =
      tensor.remote != nullptr && last != 0 && box[last] != whole[last] && whole[last].end <= 16;
  Box moved = box;
  if (whole_pixels) moved[last] = whole[last];

  const Grid tiles = tiles_of(call, moved, item);
  return call.run(tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    const Port port(tensor, whole, Box::of(box.rank, tiles.cell), scratch);
    const Painter painter(call, options.value, tensor.type, tiles.cell[last], scratch);
    if (scratch.failed()) return;
    tiles.for_each(first, end, [&](const Box& tile) {
      const Box painted = tile.within(box);
      if (painted.empty()) return;
      const Block block = whole_pixels ? port.read(tile) : port.open(tile);
      painter.paint(block.part(painted));
      port.close(block);
    });
  });
}

Status pad_shape(const Shape& input, const PadOptions& options, Shape& output) {
  return find_padded(Call("pad_shape"), input, options, output);
}

Status pad(const ConstTensor& input, const PadOptions& options, const Tensor& output,
           const Context& context) {
  Call call("pad", context);
  Shape shape;
  POOLPACK_TRY(check_input(call, "the input", input, movable_types));
  POOLPACK_TRY(find_padded(call, input.shape, options, shape));
  POOLPACK_TRY(check_fill_value(call, options.value, input.type, shape));
  POOLPACK_TRY(check_output(call, "the output", output, input.type, shape, {&input}));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};

  const Grid tiles = tiles_of(call, box_of(shape), size_of(input.type));
  const Box largest = Box::of(tiles.whole.rank, tiles.cell);
  const auto shifted = [&](Box box, int64_t sign) {
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      const int64_t shift = sign * options.padding[axis].before;
      box[axis] = {box[axis].begin + shift, box[axis].end + shift};
    }
    return box;
  };
  const Box inside = shifted(box_of(input.shape), 1);

  return call.run(tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    const Port from(input, box_of(input.shape), largest, scratch);
    const Port to(output, tiles.whole, largest, scratch);
    const Painter painter(call, options.value, input.type, largest[largest.rank - 1].end, scratch);
    if (scratch.failed()) return;
    tiles.for_each(first, end, [&](const Box& tile) {
      const Block block = to.open(tile);
      const Box copied = tile.within(inside);
      if (copied.empty()) {
        painter.paint(block);
      } else {
        for_each_margin(tile, copied,
                        [&](const Box& margin) { painter.paint(block.part(margin)); });
        copy_block(from.read(shifted(copied, -1)), block.part(copied));
      }
      to.close(block);
    });
  });
}

}  // namespace poolpack
