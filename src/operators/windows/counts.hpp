// What each sum of an average is divided by: the product of its windows' counts along the axes.
#pragma once

#include "operators/geometry/geometry.hpp"
#include "operators/windows/axis_windows.hpp"

namespace poolpack::detail {

/// Calls `visit` with a zero of a type of sums. Integers are unsigned, and so wrap.
template <class Visit>
void with_sum_type(DataType type, Visit visit) {
  if (type == DataType::float32) return visit(float{});
  if (type == DataType::float64) return visit(double{});
  if (size_of(type) == 2) return visit(uint16_t{});
  return size_of(type) == 4 ? visit(uint32_t{}) : visit(uint64_t{});
}

class Counts {
 public:
  Counts(const Geometry& geometry, bool counts_padding) : geometry_(geometry) {
    for (const size_t axis : axes::spatial) {
      const Window& window = geometry[axis];
      counted_[axis] = counts_padding ? Range{-window.before, window.inputs + window.after}
                                      : Range{0, window.inputs};
      most_ *= std::min(window.size, counted_[axis].size());
    }
  }

  [[nodiscard]] uint32_t at(size_t axis, int64_t output) const {
    return static_cast<uint32_t>(geometry_[axis].taps(output, counted_[axis]).count);
  }
  /// No product is larger.
  [[nodiscard]] int64_t most() const { return most_; }
  /// Those of some outputs that all have the count `full`.
  [[nodiscard]] Range uncut(size_t axis, const Range& outputs) const {
    return geometry_[axis].uncut(outputs, counted_[axis]);
  }
  [[nodiscard]] uint32_t full(size_t axis) const {
    return static_cast<uint32_t>(geometry_[axis].size);
  }

  /// Whether padding counts for some of these outputs.
  [[nodiscard]] bool has_padding(const Box& outputs) const {
    return std::ranges::any_of(axes::spatial, [&](size_t axis) {
      const Range reach = geometry_[axis].reach(outputs[axis]).within(counted_[axis]);
      return reach.begin < 0 || reach.end > geometry_[axis].inputs;
    });
  }

  /// Writes the count of each of some outputs `repeats` times, as a `type` of sums.
  void list(size_t axis, const Range& outputs, size_t repeats, DataType type, void* counts) const {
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

  /// Adds each output's product, times `sign`, to a dense block of that type.
  void add_to(const Block& block, DataType type, int sign) const {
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

 private:
  /// Calls `visit(outputs, count)` for so many outputs in a row.
  template <class Visit>
  void for_each_count(size_t axis, const Range& outputs, Visit visit) const {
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

  Geometry geometry_;
  /// The positions whose taps count.
  std::array<Range, axes::count> counted_{};
  int64_t most_ = 1;
};

}  // namespace poolpack::detail
