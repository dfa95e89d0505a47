// The checks of a footprint, and the reading of its mask.
#include "operators/windows/footprint.hpp"

#include "operators/memory/block_ops.hpp"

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
  POOLPACK_TRY(check_auxiliary(call, "footprint", mask, integer_types));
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
  if (axis == axes::channels) return !taps.has_any_in(inside);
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
    if (axis + output.size() >= axes::channels) output[axis + output.size() - axes::channels] = at;
    if (find_blind_window(geometry, taps, axis + 1, inside, output)) return true;
  }
  return false;
}

}  // namespace

FootprintTaps::FlagsPlan::FlagsPlan(const Call& call, const ConstTensor& mask)
    : flags(own<uint8_t>(element_count(mask.shape))),
      pieces_(Grid::of_at_most(cache_budget(tuning::run_bytes),
                               Box::of(1, {static_cast<int64_t>(element_count(mask.shape))}))),
      mask_(call, *this, mask, pieces_.whole, pieces_.largest()) {}

Status FootprintTaps::FlagsPlan::run(const Task& task) const {
  pieces_.for_each([&](const Box& piece) {
    flag_block(task.call(), mask_.read(task, piece), flags.data() + piece[0].begin);
  });
  return {};
}

Status FootprintTaps::read(const Call& call, const Spatial& spatial, const PoolOptions& options,
                           const Tensor& output, bool mirrored) {
  if (options.footprint.rule == Footprint::Rule::all) return {};
  POOLPACK_TRY(check_footprint(call, options, output));
  if (options.footprint.rule != Footprint::ellipse)
    POOLPACK_TRY(mask_.emplace(call, options.footprint.mask).run_once(call));
  if (mask_ && mirrored) std::ranges::reverse(mask_->flags);
  taps_.emplace(spatial.geometry(), mask_ ? mask_->flags : std::span<uint8_t>());

  Sizes ones;
  ones.fill(1);
  if (Shape blind = options.window;
      !options.min_count &&
      find_blind_window(taps_->geometry(), *taps_, 1, Box::of(axes::count, ones), blind)) {
    return call.value_error(
        "footprint has no tap inside the input for the window at {}; each window needs one",
        {blind});
  }
  return {};
}

}  // namespace poolpack::detail
