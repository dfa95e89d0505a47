#include "operators/fold/conveyor.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

void ConveyorPlan::find(const Call& call, const Geometry& geometry, const Fold& fold,
                        const Box& inputs, const Box& outputs) {
  const size_t axis = geometry.row_axis();
  // The kernels write what they read, and halves come to them widened.
  const bool averages = fold.divides && fold.divide == call.kernels(fold.input_type).divide;
  // Planes have one axis at most, which is all that merging leaves of a dense tensor's.
  if (fold.first->slide == nullptr || !(fold.idempotent || averages) ||
      !(axis == 1 || (axis == 2 && geometry[0].is_kept())))
    return;
  const Window& across = geometry[axis];
  const int64_t channels = geometry[axis + 1].inputs;
  bool overhangs = false;
  for (const Window& window : std::span(&across - 1, 2)) {
    if (window.adaptive || window.dilation != 1 || window.size != across.size ||
        window.stride != across.stride)
      return;
    overhangs |= window.before != 0 || 2 * window.outputs > window.inputs;
  }
  if (!is_unrolled(across.size, across.stride) || outputs[axis + 1].end != channels) return;

  const ConveyorKernels& kernels = fold.first->slide->conveyors;
  const size_t item = size_of(fold.input_type);
  const int64_t lanes = call.lanes(item);
  const int64_t block = std::max(lanes, static_cast<int64_t>(least_conveyed_block / item));
  int64_t elements = channels;
  int64_t padded = round_up(channels, block);
  int64_t overhead = tuning::conveyed_pixel_cycles;
  if (across.size == 3 && channels >= block) {
    wide = kernels.wide;
    if (wide == nullptr) return;
    blank = (inputs[axis].end + 1) * channels;
    kept = padded;
  } else {
    if (channels == 1) narrow = kernels.narrow;
    if (!fold.idempotent && across.size == 2 && !overhangs &&
        (channels == 1 || channels * static_cast<int64_t>(item) == 4))
      narrow = kernels.halves;
    elements *= outputs[axis].end;
    if (narrow == nullptr || inputs[axis].end * channels < lanes) return;
    rows = across.reach_of(outputs[axis - 1].end);
    padded = round_up(elements, lanes);
    overhead = tuning::conveyed_line_cycles;
  }
  // A wide kernel also moves its kept columns. An average's is spared the others' pass of division.
  const int64_t taps = across.size * across.stride + (wide == nullptr ? 0 : averages ? 1 : 3);
  const int64_t vectors = padded / lanes;
  cost = static_cast<double>(vectors * taps + overhead) / static_cast<double>(elements);
}

/// One axis of a tile, with positions counted from its first input.
struct ConveyorRunner::Extent {
  Extent(const Window& window, const Range& from, const Range& to, const Range& counted)
      : inputs(static_cast<ptrdiff_t>(from.size())),
        outputs(static_cast<ptrdiff_t>(to.size())),
        start(static_cast<ptrdiff_t>(window.reach(to).begin - from.begin)),
        counted_begin(counted.begin < from.begin ? -2 : 0),
        counted_end(static_cast<ptrdiff_t>(std::min(counted.end, from.end + 2) - from.begin)) {}

  [[nodiscard]] bool holds(ptrdiff_t position) const { return position >= 0 && position < inputs; }
  /// How many of three taps count in an average.
  [[nodiscard]] ptrdiff_t counted_from(ptrdiff_t first) const {
    return std::min(first + 3, counted_end) - std::max(first, counted_begin);
  }

  ptrdiff_t inputs;
  ptrdiff_t outputs;
  /// The first window's first tap.
  ptrdiff_t start;
  ptrdiff_t counted_begin;
  ptrdiff_t counted_end;
};

ConveyorRunner::ConveyorRunner(const Call& call, const ConveyorPlan& plan, const Geometry& geometry,
                               const Fold& fold, Scratch& scratch)
    : call_(call),
      plan_(plan),
      geometry_(geometry),
      fold_(fold),
      rows_(scratch.take<size_t>(plan.rows)),
      pixels_(scratch.buffer(2 * plan.kept + plan.blank, fold.item())) {
  if (pixels_.data == nullptr || scratch.failed()) return;
  fill_lines(call,
             {nullptr, 0, pixels_.data, 0, static_cast<size_t>(2 * plan.kept + plan.blank), 1},
             size_of(fold.input_type), fold.identity);
}

bool ConveyorRunner::run(const Block& input, const Block& output, const Box& counted) const {
  const size_t axis = geometry_.row_axis();
  const Block source = input.part(geometry_.reach(output.box));
  const auto extent_of = [&](size_t i) {
    return Extent(geometry_[i], source.box[i], output.box[i], counted[i]);
  };
  const Extent down = extent_of(axis - 1);
  const Extent across = extent_of(axis);
  const Square window{static_cast<uint8_t>(geometry_[axis].size),
                      static_cast<uint8_t>(geometry_[axis].stride)};
  const ptrdiff_t centre = (window.size - 1) / 2;
  const size_t row_step = source.steps[axis - 1];
  const Planes planes{.input = source.data,
                      .input_step = source.steps[0],
                      .output = output.data,
                      .output_step = output.steps[0],
                      .count = axis == 1 ? 1 : static_cast<size_t>(output.box[0].size()),
                      .rows = rows_,
                      .lines = static_cast<size_t>(down.outputs),
                      .line_step = output.steps[axis - 1],
                      .inputs = static_cast<size_t>(across.inputs),
                      .outputs = static_cast<size_t>(across.outputs),
                      .channels = static_cast<size_t>(output.box[axis + 1].size()),
                      .window = window,
                      .inset = across.start != -centre};

  const auto watched = static_cast<size_t>(down.outputs * window.stride);
  for (ptrdiff_t row = 0; fold_.first->slide->conveyors.watches && row < down.inputs; ++row) {
    if (static_cast<size_t>(row - down.start - centre) >= watched &&
        !call_.kernels(fold_.type)
             .is_plain({source.data + static_cast<size_t>(row) * row_step, planes.input_step,
                        nullptr, 0, planes.inputs * planes.channels, planes.count}))
      return false;
  }
  if (plan_.wide != nullptr) return run_wide(planes, row_step, down, across);

  const size_t length =
      fold_.idempotent ? planes.inputs - (planes.inset ? 1 : 0) : planes.outputs * planes.channels;
  if (length * input.item < call_.kernels().vector_bytes || watched < 2 ||
      (planes.inset && (window.size != 3 || across.start != 0)))
    return false;
  // A row of padding repeats the nearest real one, which its window holds anyway.
  for (size_t i = 0; i < watched + window.size - window.stride; ++i) {
    const ptrdiff_t row = down.start + static_cast<ptrdiff_t>(i);
    rows_[i] = static_cast<size_t>(std::clamp<ptrdiff_t>(row, 0, down.inputs - 1)) * row_step;
  }
  return plan_.narrow(planes);
}

bool ConveyorRunner::run_wide(const Planes& planes, size_t row_step, const Extent& down,
                              const Extent& across) const {
  const ptrdiff_t stride = planes.window.stride;
  const size_t item = size_of(fold_.input_type);
  const size_t pixel = planes.channels * item;
  const size_t kept = static_cast<size_t>(plan_.kept) * item;
  Steps3x3 steps{};
  steps.channels = planes.channels;
  steps.stride = planes.window.stride;
  steps.kept[0] = pixels_.data;
  steps.kept[1] = pixels_.data + kept;
  bool exact = true;
  for (size_t done = 0; done != planes.count * planes.lines && exact; ++done) {
    const size_t plane = done / planes.lines;
    const size_t line = done % planes.lines;
    const ptrdiff_t top = down.start + static_cast<ptrdiff_t>(line) * stride;
    // The steps before the first window only bring its columns, and it overwrites their results.
    for (ptrdiff_t x = stride - 3; x < across.outputs; x += static_cast<ptrdiff_t>(steps.count)) {
      const ptrdiff_t left = across.start + x * stride;
      for (ptrdiff_t tap = 0; tap < 3 * stride; ++tap) {
        const ptrdiff_t row = top + tap % 3;
        const ptrdiff_t column = left + 3 - stride + tap / 3;
        steps.columns[tap / 3][tap % 3] =
            down.holds(row) && across.holds(column)
                ? static_cast<const std::byte*>(planes.input) + plane * planes.input_step +
                      static_cast<size_t>(row) * row_step + static_cast<size_t>(column) * pixel
                : pixels_.data + 2 * kept;
      }
      const bool inside = x >= 0 && left >= 0 && left + 3 <= across.inputs;
      steps.count = inside ? static_cast<size_t>((across.inputs - left - 3) / stride) + 1 : 1;
      steps.output = static_cast<std::byte*>(planes.output) + plane * planes.output_step +
                     line * planes.line_step +
                     static_cast<size_t>(std::max<ptrdiff_t>(x, 0)) * pixel;
      steps.factor = 1 / static_cast<float>(std::max<ptrdiff_t>(
                             down.counted_from(top) * across.counted_from(left), 1));
      // What the first steps find among the kept columns is left over from another line.
      exact &= plan_.wide(steps) || (x < 0 && !fold_.idempotent);
      if (stride == 1 && steps.count % 2 != 0) std::swap(steps.kept[0], steps.kept[1]);
    }
  }
  return exact;
}

}  // namespace poolpack::detail
