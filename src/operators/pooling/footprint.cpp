#ifdef POOLPACK_PENDING
#include "operators/pooling/footprint.hpp"

#include "operators/windows/footprint.hpp"
#include "operators/windows/mask.hpp"

namespace poolpack::detail {
namespace {

Status check_footprint(const Call& call, const PoolOptions& options, const Tensor& output) {
  const Shape& window = options.window;
  const auto taps = static_cast<int64_t>(element_count(window));
  if (options.footprint.rule == Footprint::ellipse) {
    if (window.size() == 2 && taps % 2 == 1 && (window[0] == 1) == (window[1] == 1)) return {};
    return call.value_error(
        "the footprint 'ellipse' needs a window of two odd sizes, each at least 3 or both 1, got "
        "{}",
        {window});
  }
  const ConstTensor& mask = options.footprint.mask;
  POOLPACK_TRY(check_input(call, "footprint", mask, integer_types));
  if (mask.shape != window && mask.shape != Shape{taps}) {
    return call.value_error(
        "footprint has the shape {}; it needs {}, the window's, or one axis of as many entries",
        {mask.shape, window});
  }
  return check_output(call, "the output", output, output.type, output.shape, {&mask},
                      Slices::allowed);
}

/// Looks for a window whose taps inside the input are all outside the set, and notes it in
/// `output`. Those taps only move towards the window's start, so one that has all of its
/// neighbour's need not be tried: mostly that leaves the corners.
bool find_blind_window(const Geometry& geometry, const TapSet& taps, size_t axis, Box inside,
                       Shape& output) {
  if (axis == geometry.channel_axis()) return !taps.has_any_in(inside);
  const Window& window = geometry[axis];
  const auto taps_of = [&](int64_t at) {
    const Taps found = window.taps(at, {0, window.inputs});
    return Range{found.number, found.number + found.count};
  };
  for (int64_t at = 0, earlier_end = 0; at < window.outputs; ++at) {
    if (taps_of(at).begin == 0) at = window.outputs - 1;
    inside[axis] = taps_of(at);
    if (inside[axis].end == earlier_end) continue;
    earlier_end = inside[axis].end;
    output[axis - 1] = at;
    if (find_blind_window(geometry, taps, axis + 1, inside, output)) return true;
  }
  return false;
}

}  // namespace

Status pool_footprint(const Call& call, Order order, const ConstTensor& input,
                      const Spatial& spatial, const PoolOptions& options, const Tensor& output) {
  POOLPACK_TRY(check_footprint(call, options, output));
  Scratch scratch;
  const bool round = options.footprint.rule == Footprint::ellipse;
  const uint8_t* flags = round ? nullptr : read_flags(call, options.footprint.mask, scratch);
  if (scratch.failed()) return call.out_of_memory();

  const WindowJob job{input, spatial.geometry(), nullptr, options.clamp,
                      ignored_bits(input.type, options.ignore)};
  const TapSet taps(job.geometry, flags);
  Sizes ones;
  ones.fill(1);
  if (Shape blind = options.window;
      find_blind_window(job.geometry, taps, 1, Box::of(job.geometry.rank, ones), blind)) {
    return call.value_error(
        "footprint has no tap inside the input for the window at {}; each window needs one",
        {blind});
  }
  if (element_count(output.shape) == 0) return {};
  return footprint_extremes(call, job, taps, order, output);
}

}  // namespace poolpack::detail
#endif
