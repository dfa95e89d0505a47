#include "operators/windows/counts.hpp"

#include "operators/windows/axis_windows.hpp"

namespace poolpack::detail {

Counts::Counts(const Geometry& geometry, bool counts_padding) : geometry_(geometry) {
  for (const size_t axis : axes::spatial) {
    const Window& window = geometry[axis];
    counted_[axis] = counts_padding ? Range{-window.before, window.inputs + window.after}
                                    : Range{0, window.inputs};
    most_ *= std::min(window.size, counted_[axis].size());
  }
}

bool Counts::has_padding(const Box& outputs) const {
  return std::ranges::any_of(axes::spatial, [&](size_t axis) {
    const Range reach = geometry_[axis].reach(outputs[axis]).within(counted_[axis]);
    return reach.begin < 0 || reach.end > geometry_[axis].inputs;
  });
}

/// Calls `visit(outputs, count)` for so many outputs in a row.
template <class Visit>
void Counts::for_each_count(size_t axis, const Range& outputs, Visit visit) const {
  const Window& window = geometry_[axis];
  if (window.adaptive)
    return for_each_bucket(window, outputs, [&](const Range& taps) { visit(1, taps.size()); });
  const Range counted = counted_[axis];
  window.for_each_alike(outputs, counted, [&](const Range& alike) {
    const int64_t begin = alike.begin * window.stride - window.before;
    const int64_t count = window.dilation == 1
                              ? Range{begin, begin + window.size}.within(counted).size()
                              : at(axis, alike.begin);
    visit(static_cast<size_t>(alike.size()), std::max<int64_t>(count, 0));
  });
}

void Counts::list(size_t axis, const Range& outputs, size_t repeats, DataType type,
                  void* counts) const {
  with_sum_type(type, [&]<class Count>(Count) {
    auto* next = static_cast<Count*>(counts);
    for_each_count(axis, outputs, [&](size_t alike, int64_t count) {
      // A long edge has many counts that stand alone.
      *next = static_cast<Count>(count);
      next = alike * repeats == 1 ? next + 1
                                  : std::fill_n(next, alike * repeats, static_cast<Count>(count));
    });
  });
}

void Counts::add_to(const Block& block, DataType type, int sign) const {
  const Box& box = block.box;
  const auto channels = static_cast<size_t>(box[axes::channels].size());
  with_sum_type(type, [&]<class Count>(Count) {
    auto* next = block.as<Count>();
    const auto add_row = [&](int64_t factor) {
      for_each_count(axes::width, box[axes::width], [&](size_t alike, int64_t count) {
        const auto amount = static_cast<Count>(sign * factor * count);
        for (const Count* end = next + alike * channels; next != end; ++next) *next += amount;
      });
    };
    for (int64_t plane = 0; plane < box[axes::outer].size(); ++plane) {
      for (int64_t z = box[axes::depth].begin; z < box[axes::depth].end; ++z) {
        for (int64_t y = box[axes::height].begin; y < box[axes::height].end; ++y)
          add_row(int64_t{at(axes::depth, z)} * at(axes::height, y));
      }
    }
  });
}

}  // namespace poolpack::detail
