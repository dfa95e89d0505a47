#include "operators/ranks/stencil.hpp"

#include <numeric>

namespace poolpack::detail {

Stencil::Stencil(const Geometry& given, const TapSet* footprint) : geometry(given) {
  if (footprint != nullptr) footprint_.emplace(*footprint);
  if (given.reaching(given.outputs()).empty()) return;
  for (size_t axis = 0; axis < axes::count; ++axis) {
    Window& window = geometry[axis] = given[axis].trimmed();
    if (window.size < 1) return;
    skipped_[axis] = (given[axis].before - window.before) / given[axis].dilation;
    if (window.outputs == 1) window.stride = window.size * window.dilation;
    pitch[axis] = window.size == 1 ? window.stride : window.dilation;
    const int64_t common = std::gcd(window.stride, pitch[axis]);
    phases[axis] = std::min(pitch[axis] / common, window.outputs);
    windows[axis] = {0, divide_up(window.outputs, phases[axis]), window.size,
                     window.stride / common};
  }
  if (is_box()) {
    taps = extent().volume();
    runs = taps / windows[axes::width].size;
    return;
  }
  for_each_run(extent(), [&](int64_t, int64_t, const Range& run) {
    taps += run.size();
    ++runs;
  });
}

void Stencil::keep_width_dilated() {
  const Window& window = geometry[axes::width];
  windows[axes::width] = {0, window.outputs, window.size, window.stride, window.dilation};
  phases[axes::width] = pitch[axes::width] = 1;
}

void Stencil::own_footprint(Plan& plan) {
  if (footprint_) footprint_.emplace(TapSet(plan, *footprint_));
}

Box Stencil::extent() const {
  Sizes one;
  one.fill(1);
  Box box = Box::of(axes::count, one);
  for (const size_t axis : axes::spatial) box[axis].end = windows[axis].size;
  return box;
}

Box Stencil::plane_of(const Sizes& part) const {
  Box box = Box::of(axes::count, part);
  for (const size_t axis : axes::spatial) box[axis].end = windows[axis].reach_of(part[axis]);
  return box;
}

int64_t Stencil::overlap() const {
  int64_t count = 1;
  for (const Window& window : windows.windows)
    count *= std::min(divide_up(window.size, window.stride), window.outputs);
  return count;
}

void Stencil::for_each_run(const Box& part,
                           FunctionRef<void(int64_t, int64_t, const Range&)> visit) const {
  using namespace axes;
  if (part.empty()) return;
  if (is_box()) {
    for (int64_t z = part[depth].begin; z < part[depth].end; ++z) {
      for (int64_t y = part[height].begin; y < part[height].end; ++y) visit(z, y, part[width]);
    }
    return;
  }
  Box in_footprint = part;
  for (const size_t axis : spatial)
    in_footprint[axis] = {part[axis].begin + skipped_[axis], part[axis].end + skipped_[axis]};
  footprint_->for_each_run(in_footprint, [&](const Box& run) {
    visit(run[depth].begin - skipped_[depth], run[height].begin - skipped_[height],
          {run[width].begin - skipped_[width], run[width].end - skipped_[width]});
    return true;
  });
}

}  // namespace poolpack::detail
