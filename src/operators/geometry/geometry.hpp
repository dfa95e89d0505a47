// The one geometry of pooling: a window on each of three spatial axes, between two that are kept.
#pragma once

#include <algorithm>
#include <array>

#include "operators/memory/box.hpp"

namespace poolpack::detail {

inline size_t length_of(const Range& range) { return static_cast<size_t>(range.size()); }

/// The taps of one window that lie in some range of positions.
struct Taps {
  /// The first one's position, and its number in the window.
  int64_t position;
  int64_t number;
  int64_t count;
};

/// The windows along one axis. Tap t of output o is at `o * stride - before + t * dilation`.
struct Window {
  int64_t inputs = 1;
  int64_t outputs = 1;
  int64_t size = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t before = 0;
  int64_t after = 0;
  /// Output o covers floor(o * inputs / outputs) up to ceil((o + 1) * inputs / outputs) instead.
  /// `size` and `stride` are then upper bounds.
  bool adaptive = false;
  /// So many of the first and of the last inputs are a border's, and not the tensor's own.
  int64_t lead = 0;
  int64_t trail = 0;

  /// An axis that is left as it is.
  static Window kept(int64_t length) { return {length, length}; }
  /// An axis that is reduced to one output.
  static Window whole(int64_t length) { return {length, 1, length, length}; }
  static Window buckets(int64_t length, int64_t count);

  [[nodiscard]] bool has_border() const { return lead != 0 || trail != 0; }
  [[nodiscard]] bool is_kept() const {
    return size == 1 && before == 0 && inputs == outputs && (stride == 1 || inputs == 1) &&
           !adaptive && !has_border();
  }
  [[nodiscard]] bool is_whole() const {
    return outputs == 1 && size == inputs && dilation == 1 && before == 0 && !adaptive &&
           !has_border();
  }
  [[nodiscard]] int64_t span() const { return (size - 1) * dilation + 1; }
  /// The positions that two neighbours both reach.
  [[nodiscard]] int64_t halo() const {
    return adaptive ? 0 : std::max<int64_t>(span() - stride, 0);
  }
  /// The most taps that a window has inside the input.
  [[nodiscard]] int64_t most_taps() const { return std::min(size, inputs); }

  /// The longest that a line may be with margins. A border can make the inputs nearly 2^62.
  [[nodiscard]] int64_t longest_line() const { return 4 * std::min(inputs, int64_t{1} << 60) + 64; }

  /// From the first tap of these outputs to their last, padding included.
  [[nodiscard]] Range reach(const Range& of) const {
    if (adaptive) return {of.begin * inputs / outputs, divide_up(of.end * inputs, outputs)};
    return {of.begin * stride - before, (of.end - 1) * stride - before + span()};
  }
  /// The most that `count` outputs in a row can reach.
  [[nodiscard]] int64_t reach_of(int64_t count) const {
    return adaptive ? count * inputs / outputs + 2 : (count - 1) * stride + span();
  }
  [[nodiscard]] Taps taps(int64_t output, const Range& available) const;
  /// Those of some outputs whose reach meets `available`. Not for adaptive windows.
  [[nodiscard]] Range reaching(const Range& of, const Range& available) const;
  /// Those of some outputs whose reach lies in `available`, and so have all their taps. For
  /// adaptive windows, whose sizes differ, none.
  [[nodiscard]] Range uncut(const Range& of, const Range& available) const;
  /// Visits some outputs in order: those that are `uncut` at once, and the others one by one.
  void for_each_alike(const Range& of, const Range& available, auto visit) const {
    const Range alike = uncut(of, available);
    for (int64_t output = of.begin; output < of.end;) {
      const Range some =
          output == alike.begin && !alike.empty() ? alike : Range{output, output + 1};
      visit(some);
      output = some.end;
    }
  }
  /// Without the taps that lie in the padding for every output.
  [[nodiscard]] Window trimmed() const;
  /// From the first output that has a tap to the last.
  [[nodiscard]] Range inhabited() const;
  /// With the padding that it reaches as more inputs. Only ceil-mode overhang stays empty.
  [[nodiscard]] Window bordered() const;
};

namespace axes {
/// Channels that come first count as `outer`. A call with fewer than three spatial axes has the
/// last ones.
enum : size_t { outer, depth, height, width, channels, count };
inline constexpr std::array<size_t, 3> spatial{depth, height, width};
}  // namespace axes

struct Geometry {
  std::array<Window, axes::count> windows;
  /// `none` unless some window `has_border`.
  Border border = Border::none;

  Window& operator[](size_t axis) { return windows[axis]; }
  const Window& operator[](size_t axis) const { return windows[axis]; }

  [[nodiscard]] Box inputs() const;
  [[nodiscard]] Box outputs() const;
  /// Those inputs that are the tensor's own.
  [[nodiscard]] Box inside() const;
  /// Those of some outputs whose reach meets the input. Only a `min_count` allows any others.
  [[nodiscard]] Box reaching(Box of) const;
  /// With only these outputs, which then count from 0.
  [[nodiscard]] Geometry cropped(const Box& to) const;
  /// The inputs that a box of outputs reads.
  [[nodiscard]] Box reach(Box of) const;
  /// The most taps that a window has inside the input.
  [[nodiscard]] int64_t most_taps() const;

  /// The same windows on longer rows. It depends on nothing but the windows and the channels, so
  /// the order of a sum may follow from it.
  [[nodiscard]] Geometry simplified() const;
};

}  // namespace poolpack::detail
