#ifdef POOLPACK_PENDING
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

/// The box with its short last axes whole. To set a few channels of a remote image, whole pixels go
/// there and back, since a transfer for each would cost far more.
Box with_whole_pixels(Box box, const Box& whole, size_t item) {
  auto bytes = static_cast<int64_t>(item);
  for (size_t axis = box.rank - 1; axis > 0; --axis) {
    bytes *= whole[axis].end;
    if (bytes > tuning::whole_pixel_bytes) break;
    box[axis] = whole[axis];
  }
  return box;
}

class FillWorker {
 public:
  FillWorker(const Call& call, const Tensor& tensor, const FillValue& value, const Box& box,
             const Box& largest, Scratch& scratch)
      : box_(box),
        access_(call, tensor, box_of(tensor.shape), largest, scratch),
        painter_(call, value, tensor.type, largest[largest.rank - 1].end, scratch) {}

  void run(const Box& tile) {
    const Box painted = tile.within(box_);
    if (painted.empty()) return;
    const Block block = box_.contains(tile) ? access_.open(tile) : access_.read(tile);
    painter_.paint(block.part(painted));
    access_.close(block);
  }

 private:
  const Box& box_;
  TensorAccess access_;
  Painter painter_;
};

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

  const size_t item = size_of(tensor.type);
  const bool remote = call.remote_of(tensor) != nullptr;
  const Grid tiles =
      tiles_of(call, remote ? with_whole_pixels(box, box_of(tensor.shape), item) : box, item);
  return run_tiles<FillWorker>(call, tiles, tensor, options.value, box,
                               Box::of(box.rank, tiles.cell));
}

}  // namespace poolpack
#endif
