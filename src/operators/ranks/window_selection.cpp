// The quantiles of windows that hardly overlap, each by a selection among its own keys.
#include "operators/ranks/methods.hpp"
#include "operators/ranks/selection.hpp"
#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {
namespace {

class WindowSelectionPlan final : public RankPlan {
 public:
  WindowSelectionPlan(const Call& call, const QuantileJob& job, const Sizes& part)
      : RankPlan(call, job),
        outputs_(Box::of(axes::count, part).volume()),
        writer_(*this, keys(), job.quantile, job.output.type, outputs_),
        picked_(*this, keys().item, outputs_),
        points_(stencil_.plane_of(part).within(stencil_.geometry.inputs()).volume()),
        plane_(reserve(points_, keys().item)),
        // A lone window, which may be huge, is gathered where it lies.
        window_(outputs_ == 1 ? plane_ : reserve(std::min(stencil_.taps, points_), keys().item)),
        counts_(reserve(selection_counts, sizeof(uint32_t))) {
    stencil_.own_footprint(*this);
    cut(call, part);
  }

 private:
  /// Copies the taps of an output that are not padding, and returns how many they are.
  size_t gather(const Block& plane, const Box& output, std::byte* to) const {
    const Box& present = plane.box;
    Box inside = stencil_.extent();
    size_t corner = 0;
    for (const size_t axis : axes::spatial) {
      const int64_t start = output[axis].begin * stencil_.windows[axis].stride;
      inside[axis] = inside[axis].within({present[axis].begin - start, present[axis].end - start});
      corner += static_cast<size_t>(start - present[axis].begin) * plane.steps[axis];
    }
    size_t count = 0;
    stencil_.for_each_run(inside, [&](int64_t z, int64_t y, const Range& run) {
      const size_t from = corner + static_cast<size_t>(z) * plane.steps[axes::depth] +
                          static_cast<size_t>(y) * plane.steps[axes::height] +
                          static_cast<size_t>(run.begin) * plane.item;
      std::memmove(to + count * plane.item, plane.data + from, length_of(run) * plane.item);
      count += length_of(run);
    });
    return count;
  }

  void write(const Task& task, const RankPart& part) const override {
    note_path("selection of windows");
    const Box present = part.source.present(part.inputs);
    const Block plane =
        task[plane_].block(keys().item, present.empty() ? Box::of(axes::count, {}) : present);
    const bool has_holes = part.source.read(part.inputs, plane);
    Grid outputs{part.output.box, {}};
    outputs.cell.fill(1);
    size_t at = 0;
    outputs.for_each([&](const Box& output) {
      size_t count = gather(plane, output, task[window_].data);
      with_key_of(keys().item, [&]<class Key>(Key) {
        Key* const window = task.array<Key>(window_);
        bool has_nan = false;
        if (has_holes) count = keys().drop_gaps(window, count, nullptr, has_nan);
        note_pick(keys(), writer_.quantile(), count, has_nan, picked_.arrays<Key>(task), at++,
                  [&](RankPair places) {
                    return select_keys(*keys().kernels, window, count, places,
                                       task.array<uint32_t>(counts_));
                  });
      });
    });
    writer_.write(task, picked_.picks(task, part.output.box, true, stencil_.taps), part.output);
  }

  int64_t outputs_;
  QuantileWriter writer_;
  PickedKeys picked_;
  /// The plane leaves out the padding, which may be far larger than the input.
  int64_t points_;
  Slot plane_;
  Slot window_;
  Slot counts_;
};

}  // namespace

Status select_in_windows(const Call& call, const QuantileJob& job) {
  const int64_t budget =
      cache_budget(tuning::tile_bytes / 2 / static_cast<int64_t>(size_of(job.input.type)));
  Sizes part;
  part.fill(1);
  for (const size_t axis : {axes::width, axes::height, axes::depth}) {
    const Window& window = job.stencil.windows[axis];
    const int64_t room = budget / (job.stencil.plane_of(part).volume() / window.size) - window.size;
    part[axis] = balanced(window.outputs, 1 + std::max<int64_t>(room, 0) / window.stride);
  }
  return plan_and_run<WindowSelectionPlan>(call, job, part);
}

}  // namespace poolpack::detail
