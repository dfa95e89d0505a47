#include "operators/filling/painter.hpp"
#include "poolpack/filling.hpp"

namespace poolpack {
namespace {

using namespace detail;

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

}  // namespace

Status fill(const Tensor& tensor, const FillOptions& options, const Context& context) {
  Call call("fill", context);
  Box box{};
  POOLPACK_TRY(check_input(call, "the input", tensor, value_types));
  POOLPACK_TRY(check_writable(call, "the input", tensor));
  POOLPACK_TRY(check_fill_value(call, options.value, tensor.type, tensor.shape));
  POOLPACK_TRY(find_box(call, tensor.shape, options, box));
  POOLPACK_TRY(call.start());
  if (box.empty()) return {};

  // To set a few channels of a remote image, whole pixels go there and back: a transfer for each
  // would cost far more.
  const size_t item = size_of(tensor.type);
  const size_t last = box.rank - 1;
  const Box whole = box_of(tensor.shape);
  const bool whole_pixels = call.remote_of(tensor) != nullptr && last != 0 &&
                            box[last] != whole[last] && whole[last].end <= 16;
  Box moved = box;
  if (whole_pixels) moved[last] = whole[last];

  const Grid tiles = tiles_of(call, moved, item);
  return run_tasks(call, tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    const TensorAccess access(call, tensor, whole, Box::of(box.rank, tiles.cell), scratch);
    const Painter painter(call, options.value, tensor.type, tiles.cell[last], scratch);
    if (scratch.failed()) return;
    tiles.for_each(first, end, [&](const Box& tile) {
      const Box painted = tile.within(box);
      if (painted.empty()) return;
      const Block block = whole_pixels ? access.read(tile) : access.open(tile);
      painter.paint(block.part(painted));
      access.close(block);
    });
  });
}

}  // namespace poolpack
