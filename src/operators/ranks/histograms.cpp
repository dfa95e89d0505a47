// The quantiles of large boxes of bytes, by sliding histograms.
#include "operators/ranks/methods.hpp"
#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {
namespace {

class HistogramPlan final : public RankPlan {
 public:
  HistogramPlan(const Call& call, const QuantileJob& job, const Sizes& part)
      : RankPlan(call, job),
        writer_(*this, keys(), job.quantile, job.output.type, Box::of(axes::count, part).volume()),
        picked_(*this, 1, Box::of(axes::count, part).volume()),
        // The kernel reads one key ahead.
        keys_(reserve(stencil_.plane_of(part).volume() + 1)),
        columns_(reserve(stencil_.plane_of(part)[axes::width].end, histogram_column_bytes)),
        slide_(call.kernels<SlidingKernels>().histograms) {
    if (slide_ == nullptr) slide_ = table_of<SlidingKernels>(narrower(call.target())).histograms;
    cut(call, part);
  }

 private:
  void write(const Task& task, const RankPart& part) const override {
    using namespace axes;
    note_path("sliding histogram");
    const Block plane = task[keys_].block(1, part.inputs.box, 1);
    const bool has_missing = part.source.read(part.inputs, plane);
    Box present = part.source.present(part.inputs);
    if (present.empty()) present = Box::of(count, {});
    const auto axis_of = [&](size_t axis) {
      const Window& window = stencil_.windows[axis];
      return HistogramAxis{length_of(part.output.box[axis]), static_cast<size_t>(window.size),
                           static_cast<size_t>(window.stride),
                           static_cast<size_t>(present[axis].begin),
                           static_cast<size_t>(present[axis].end)};
    };
    std::fill_n(task[columns_].data, length_of(plane.box[width]) * histogram_column_bytes,
                std::byte{});
    slide_({.keys =
                plane.as<int8_t>() + static_cast<size_t>(present[depth].begin) * plane.steps[depth],
            .row_step = plane.steps[height],
            .planes = length_of(present[depth]),
            .plane_step = plane.steps[depth],
            .down = axis_of(height),
            .across = axis_of(width),
            .missing = keys().coding.ignores ? keys().missing<int8_t>() : INT16_MAX,
            .columns = task[columns_].data,
            .quantile = writer_.quantile(),
            .results = picked_.arrays<int8_t>(task)});
    const bool has_gaps = has_missing || !present.contains(plane.box);
    writer_.write(task, picked_.picks(task, part.output.box, has_gaps, stencil_.taps), part.output);
  }

  QuantileWriter writer_;
  PickedKeys picked_;
  Slot keys_;
  Slot columns_;
  void (*slide_)(const HistogramJob&);
};

}  // namespace

std::optional<Status> try_histograms(const Call& call, const QuantileJob& job) {
  const Stencil& stencil = job.stencil;
  const Window& down = stencil.windows[axes::height];
  const Window& across = stencil.windows[axes::width];
  if (size_of(job.input.type) != 1 || !stencil.is_box() || stencil.taps > most_histogram_taps ||
      down.halo() == 0 || across.halo() == 0 || down.outputs < tuning::halos_in_tile)
    return std::nullopt;

  Sizes part;
  part.fill(1);
  const auto outputs_in = [](const Window& window, int64_t positions) {
    return balanced(window.outputs, divide_up(positions, window.stride));
  };
  part[axes::width] =
      outputs_in(across, cache_budget(std::max(tuning::histogram_columns, 2 * across.halo())));
  const int64_t columns = across.reach_of(part[axes::width]);
  if (columns > tuning::most_histogram_columns) return std::nullopt;
  const int64_t slices = stencil.windows[axes::depth].size;
  part[axes::height] =
      outputs_in(down, cache_budget(divide_up(tuning::tile_bytes, columns * slices)));
  if (stencil.plane_of(part).volume() > tuning::rank_staging_bytes) return std::nullopt;
  return plan_and_run<HistogramPlan>(call, job, part);
}

}  // namespace poolpack::detail
