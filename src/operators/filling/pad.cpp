#include "operators/filling/painter.hpp"
#include "poolpack/filling.hpp"

namespace poolpack {
namespace {

using namespace detail;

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

Status pad_shape(const Shape& input, const PadOptions& options, Shape& output) {
  return find_padded(Call("pad_shape"), input, options, output);
}

Status pad(const ConstTensor& input, const PadOptions& options, const Tensor& output,
           const Context& context) {
  Call call("pad", context);
  Shape shape;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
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

  return run_tasks(call, tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    const TensorAccess from(call, input, box_of(input.shape), largest, scratch);
    const TensorAccess to(call, output, tiles.whole, largest, scratch);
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
