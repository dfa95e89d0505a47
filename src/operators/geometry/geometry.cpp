#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {
namespace {

/// How many of a window's starts lie before a position.
int64_t starts_before(const Window& window, int64_t position) {
  const int64_t distance = std::max<int64_t>(position + window.before, 0);
  return window.stride == 1 ? distance : divide_up(distance, window.stride);
}

}  // namespace

Window Window::buckets(int64_t length, int64_t count) {
  if (length % count == 0) return {length, count, length / count, length / count};
  return {.inputs = length,
          .outputs = count,
          .size = std::min(length / count + 2, length),
          .stride = divide_up(length, count),
          .adaptive = true};
}

Taps Window::taps(int64_t output, const Range& available) const {
  const Range all = reach({output, output + 1});
  const Range inside = all.within(available);
  if (inside.empty()) return {0, 0, 0};
  if (dilation == 1) return {inside.begin, inside.begin - all.begin, inside.size()};
  const int64_t first = divide_up(inside.begin - all.begin, dilation);
  return {all.begin + first * dilation, first, divide_up(inside.end - all.begin, dilation) - first};
}

Range Window::reaching(const Range& of, const Range& available) const {
  return of.within(
      {starts_before(*this, available.begin - span() + 1), starts_before(*this, available.end)});
}

Range Window::uncut(const Range& of, const Range& available) const {
  const Range found = of.within(
      {starts_before(*this, available.begin), starts_before(*this, available.end - span() + 1)});
  return adaptive || found.empty() ? Range{of.begin, of.begin} : found;
}

Window Window::trimmed() const {
  if (adaptive || (before <= 0 && span() <= inputs + before)) return *this;
  const auto taps_before = [&](int64_t position, int64_t output) {
    return divide_up(std::max<int64_t>(position - (output * stride - before), 0), dilation);
  };
  const Range useful{taps_before(0, outputs - 1), std::min(taps_before(inputs, 0), size)};
  Window window = *this;
  window.before -= useful.begin * dilation;
  window.size = useful.size();
  if (window.size == 1) window.dilation = 1;
  return window;
}

Range Window::inhabited() const {
  Range found = reaching({0, outputs}, {0, inputs});
  const auto is_empty = [&](int64_t output) { return taps(output, {0, inputs}).count == 0; };
  while (!found.empty() && is_empty(found.begin)) ++found.begin;
  while (!found.empty() && is_empty(found.end - 1)) --found.end;
  return found;
}

Window Window::bordered() const {
  Window window = *this;
  window.lead = before;
  window.trail = std::clamp<int64_t>(reach({0, outputs}).end - inputs, 0, after);
  window.inputs += window.lead + window.trail;
  window.before = window.after = 0;
  return window;
}

Box Geometry::inputs() const {
  Box box{axes::count, {}};
  for (size_t axis = 0; axis < axes::count; ++axis) box[axis].end = windows[axis].inputs;
  return box;
}

Box Geometry::outputs() const {
  Box box{axes::count, {}};
  for (size_t axis = 0; axis < axes::count; ++axis) box[axis].end = windows[axis].outputs;
  return box;
}

Box Geometry::inside() const {
  Box box = inputs();
  for (const size_t axis : axes::spatial)
    box[axis] = {windows[axis].lead, windows[axis].inputs - windows[axis].trail};
  return box;
}

Box Geometry::reaching(Box of) const {
  for (const size_t axis : axes::spatial) {
    const Window& window = windows[axis];
    if (window.inputs == 0) of[axis].end = of[axis].begin;
    if (!window.adaptive) of[axis] = window.reaching(of[axis], {0, window.inputs});
  }
  return of;
}

Geometry Geometry::cropped(const Box& to) const {
  Geometry part = *this;
  for (const size_t axis : axes::spatial) {
    part[axis].before -= to[axis].begin * part[axis].stride;
    part[axis].outputs = to[axis].size();
  }
  return part;
}

Box Geometry::reach(Box of) const {
  for (const size_t axis : axes::spatial)
    of[axis] = windows[axis].reach(of[axis]).within({0, windows[axis].inputs});
  return of;
}

int64_t Geometry::most_taps() const {
  int64_t taps = 1;
  for (const size_t axis : axes::spatial) taps *= windows[axis].most_taps();
  return taps;
}

Geometry Geometry::simplified() const {
  using namespace axes;
  Geometry simple = *this;
  const auto drop_width = [&] {
    simple[width] = simple[height];
    simple[height] = simple[depth];
    simple[depth] = {};
  };
  // Trailing axes with no window are more channels.
  while (simple[width].is_kept() && !(simple[height].is_kept() && simple[depth].is_kept())) {
    simple[channels] = Window::kept(simple[width].inputs * simple[channels].inputs);
    drop_width();
  }
  // A window of whole rows of single elements is one run.
  while (simple[channels].inputs == 1 && simple[width].is_whole() && simple[height].is_whole() &&
         simple[height].inputs > 1) {
    simple[height] = Window::whole(simple[height].inputs * simple[width].inputs);
    drop_width();
  }
  return simple;
}

}  // namespace poolpack::detail
