// Looks through the window of one element, tap by tap.
#pragma once

#include <optional>

#include "algorithms/radix.hpp"
#include "operators/base/selector.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

/// Only the taps that lie in the given block count. A position is row-major in the whole input.
class PeakWindows {
 public:
  PeakWindows(const Geometry& geometry, const Ranking& ranking)
      : geometry_(geometry), ranking_(ranking) {
    int64_t stride = 1;
    for (size_t axis = axes::count; axis-- > 0; stride *= geometry[axis].inputs) {
      sizes_[axis] = Radix(geometry[axis].inputs);
      if (geometry[axis].size == 1 || nearest_axis_) continue;
      nearest_axis_ = axis;
      nearest_stride_ = Radix(stride);
    }
  }

  [[nodiscard]] Box centre_at(uint32_t position) const {
    Box centre;
    centre.rank = axes::count;
    for (size_t axis = centre.rank; axis-- > 0;) {
      const int64_t at = sizes_[axis].take_digit(position);
      centre[axis] = {at, at + 1};
    }
    return centre;
  }

  /// Whether a tap is NaN or better than `key`. It takes the taps that it looks at from `taps`.
  bool has_better(const Block& block, uint32_t position, int64_t key, int64_t& taps) const {
    return key != INT64_MAX &&
           search(block, position, false,
                  {key + 1, INT64_MAX, ranking_.key_of_nan.value_or(INT64_MAX)}, taps);
  }

  /// Whether a tap before the centre has this key. The nearest come first, which keeps the searches
  /// of a whole plateau from overlapping much.
  [[nodiscard]] bool has_earlier(const Block& block, uint32_t position, int64_t key) const {
    int64_t taps = 0;
    return search(block, position, true, {key, key, key}, taps);
  }

  /// The elements from `position` up to the one returned have the nearest such tap in the block.
  [[nodiscard]] uint32_t end_of_followers(const Block& block, uint32_t position) const {
    if (!nearest_axis_) return position;
    const size_t axis = *nearest_axis_;
    uint32_t rest = position;
    const uint32_t within = nearest_stride_.take_digit(rest);
    const int64_t at = sizes_[axis].take_digit(rest);
    if (at <= block.box[axis].begin) return position;
    return position - within +
           static_cast<uint32_t>(geometry_[axis].inputs - at) * nearest_stride_.size();
  }

  /// The bytes from that tap to its centre.
  [[nodiscard]] size_t nearest_step(const Block& block) const {
    return block.steps[nearest_axis_.value_or(0)];
  }

 private:
  struct Wanted {
    int64_t low;
    int64_t high;
    int64_t also;
  };

  /// The window's taps along one axis, and where the centre is among them.
  struct Line {
    int64_t count = 1;
    int64_t centre = 0;
    size_t step = 0;
  };

  POOLPACK_HOT bool search(const Block& block, uint32_t position, bool only_earlier, Wanted wanted,
                           int64_t& taps) const {
    const std::byte* corner = block.data;
    std::array<Line, 3> lines;
    size_t found = 0;
    for (size_t axis = axes::count; axis-- > 0;) {
      const int64_t centre = sizes_[axis].take_digit(position);
      const int64_t half = geometry_[axis].before;
      const Range range = Range{centre - half, centre + half + 1}.within(block.box[axis]);
      if (range.empty()) return false;
      corner += static_cast<size_t>(range.begin - block.box[axis].begin) * block.steps[axis];
      if (half != 0) lines[found++] = {range.size(), centre - range.begin, block.steps[axis]};
    }

    const auto& [across, down, deep] = lines;
    const auto end_of = [](const Line& line, bool cut, int64_t past_centre) {
      return cut ? std::min(line.count, line.centre + past_centre) : line.count;
    };
    for (int64_t z = end_of(deep, only_earlier, 1); z-- > 0;) {
      const bool own_plane = only_earlier && z == deep.centre;
      for (int64_t y = end_of(down, own_plane, 1); y-- > 0;) {
        const std::byte* row =
            corner + static_cast<size_t>(z) * deep.step + static_cast<size_t>(y) * down.step;
        taps -= across.count;
        for (int64_t x = end_of(across, own_plane && y == down.centre, 0); x-- > 0;) {
          const int64_t key = ranking_.key_at(row + static_cast<size_t>(x) * across.step);
          if ((key >= wanted.low && key <= wanted.high) || key == wanted.also) return true;
        }
      }
    }
    return false;
  }

  const Geometry& geometry_;
  const Ranking& ranking_;
  std::array<Radix, axes::count> sizes_;
  /// The last axis that has a window, and the positions in one step along it.
  std::optional<size_t> nearest_axis_;
  Radix nearest_stride_;
};

}  // namespace poolpack::detail
