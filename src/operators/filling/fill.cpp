#include "operators/base/built.hpp"
#include "operators/base/checks.hpp"
#include "operators/filling/painter.hpp"
#include "operators/memory/tensor_access.hpp"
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
  box = whole_box(shape);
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
Box with_whole_pixels(Box box, const ConstTensor& tensor) {
  auto bytes = static_cast<int64_t>(size_of(tensor.type));
  for (size_t axis = box.rank - 1; axis > 0; --axis) {
    bytes *= tensor.shape[axis];
    if (bytes > tuning::whole_pixel_bytes) break;
    box[axis] = {0, tensor.shape[axis]};
  }
  return box;
}

class FillPlan final : public Plan {
 public:
  FillPlan(const Call& call, const Tensor& tensor, const FillValue& value, const Box& box)
      : box_(box),
        tiles_(Grid::of_at_most(
            cache_budget(tuning::tile_bytes) / static_cast<int64_t>(size_of(tensor.type)),
            call.remote_of(tensor) != nullptr ? with_whole_pixels(box, tensor) : box)),
        tensor_(call, *this, tensor, whole_box(tensor.shape), tiles_.largest()),
        painter_(call, *this, value, tensor.type, box.volume()) {
    share_out(call, tiles_.count());
  }

 private:
  Status run(const Task& lead) const override {
    lead.for_each_tile(tiles_, [this](const Task& task, const Box& tile) {
      const Box painted = tile.within(box_);
      if (painted.empty()) return;
      const Block block = box_.contains(tile) ? tensor_.open(task, tile) : tensor_.read(task, tile);
      painter_.paint(block.part(painted));
      tensor_.close(task, block);
    });
    return {};
  }

  Box box_;
  Grid tiles_;
  TensorAccess tensor_;
  Painter painter_;
};

}  // namespace

Status fill(const Tensor& tensor, const FillOptions& options, const Context& context) {
  POOLPACK_REQUIRE_BUILT(fill);
  Call call("fill", context);
  Box box{};
  POOLPACK_TRY(check_input(call, "the input", tensor, value_types));
  POOLPACK_TRY(check_writable(call, "the input", tensor));
  POOLPACK_TRY(check_fill_value(call, options.value, tensor.type, tensor.shape));
  POOLPACK_TRY(find_box(call, tensor.shape, options, box));
  POOLPACK_TRY(call.start());
  if (box.empty()) return {};
  return plan_and_run<FillPlan>(call, tensor, options.value, box);
}

}  // namespace poolpack
