#include "operators/ranks/window_steps.hpp"

namespace poolpack::detail {
namespace {

/// Visits what ascending runs cover at one shift, but not at another.
void for_each_remainder(std::span<const PlaneRun> runs, uint32_t shift, uint32_t others_shift,
                        FunctionRef<void(const PlaneRun&)> visit) {
  auto other = runs.begin();
  for (const PlaneRun& run : runs) {
    const uint32_t end = run.offset + shift + run.length;
    for (uint32_t at = run.offset + shift; at < end;) {
      while (other != runs.end() && other->offset + others_shift + other->length <= at) ++other;
      const uint32_t stop = other != runs.end() ? std::min(other->offset + others_shift, end) : end;
      if (at < stop) visit({at, stop - at});
      at = stop < end ? stop + other->length : end;
    }
  }
}

/// `list(visit)` is called twice.
PlaneRuns owned_runs(Plan& plan, auto list) {
  size_t count = 0;
  list([&](const PlaneRun&) { ++count; });
  const std::span<PlaneRun> runs = plan.own<PlaneRun>(count);
  PlaneRun* next = runs.data();
  if (!runs.empty()) list([&](const PlaneRun& run) { *next++ = run; });
  return {runs.data(), runs.size()};
}

}  // namespace

WindowSteps::WindowSteps(Plan& plan, const Stencil& stencil, const Sizes& part) {
  const Steps pitch = Block::dense(nullptr, 1, stencil.plane_of(part)).steps;
  window = owned_runs(plan, [&](auto visit) {
    stencil.for_each_run(stencil.extent(), [&](int64_t z, int64_t y, const Range& run) {
      const size_t row = static_cast<size_t>(z) * pitch[axes::depth] +
                         static_cast<size_t>(y) * pitch[axes::height];
      visit({static_cast<uint32_t>(row + static_cast<size_t>(run.begin)),
             static_cast<uint32_t>(run.size())});
    });
  });

  Sizes costs;
  costs.fill(INT64_MAX);
  Sizes entering{};
  for (const size_t axis : axes::spatial) {
    if (part[axis] == 1) continue;
    WindowMove& move = steps[axis];
    move.step = static_cast<size_t>(stencil.windows[axis].stride) * pitch[axis];
    const auto remainder = [&](size_t shift, size_t others_shift) {
      return owned_runs(plan, [&](auto visit) {
        for_each_remainder({window.runs, window.count}, static_cast<uint32_t>(shift),
                           static_cast<uint32_t>(others_shift), visit);
      });
    };
    move.leaving = remainder(0, move.step);
    move.entering = remainder(move.step, 0);
    for (const PlaneRun& run : std::span(move.entering.runs, move.entering.count))
      entering[axis] += run.length;
    // Starting a run costs about as much as two of its elements.
    costs[axis] = entering[axis] + 2 * static_cast<int64_t>(move.entering.count);
  }
  for (const size_t i : {0, 1, 0}) {
    if (costs[order[i + 1]] < costs[order[i]]) std::swap(order[i], order[i + 1]);
  }
  changes = 2 * entering[order[0]];
}

int64_t WindowSteps::most_bytes(const Stencil& stencil) {
  // A box's run leaves and enters once along each axis. Another's may be split by the shifted runs.
  const int64_t lists = 1 + (stencil.is_box() ? 2 : 4) * int64_t{axes::spatial.size()};
  return stencil.runs * lists * int64_t{sizeof(PlaneRun)};
}

void WindowSteps::moves_over(const Box& results, WindowMove (&moves)[3]) const {
  const Steps result_steps = Block::dense(nullptr, 1, results).steps;
  for (size_t i = 0; i < order.size(); ++i) {
    moves[i] = steps[order[i]];
    moves[i].windows = length_of(results[order[i]]);
    moves[i].result_step = result_steps[order[i]];
  }
}

}  // namespace poolpack::detail
