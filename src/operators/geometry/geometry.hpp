// The one geometry: every pooling and every reduction is a window on each axis of a tensor.
#pragma once

#include <algorithm>
#include <span>

#include "configs/fold_kernels.hpp"
#include "operators/base/call.hpp"
#include "operators/memory/box.hpp"

namespace poolpack::detail {

/// The taps of one window that lie in some range of positions.
struct Taps {
  /// The first one's position, and its number in the window.
  int64_t position;
  int64_t number;
  int64_t count;
};

/// What the outputs of a region share: their taps, shifted by the stride, or only how many they
/// are.
enum class Likeness : uint8_t { taps, counts };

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
  /// `size` is then an upper bound, and `stride` an estimate.
  bool adaptive = false;
  /// What a winner's index gains for each step of its position, and of its number in the window.
  int64_t position_weight = 0;
  int64_t tap_weight = 0;
  /// If not null, adaptive output o covers `edges[o]` up to `edges[o + 1]`, which may be nothing.
  const int64_t* edges = nullptr;
  /// An adaptive output ends where the next one starts, but has at least one tap.
  bool disjoint = false;

  /// An axis that is left as it is.
  static Window kept(int64_t length) { return {length, length}; }
  /// An axis that is reduced to one output.
  static Window whole(int64_t length) { return {length, 1, length, length}; }
  static Window buckets(int64_t length, int64_t count);
  /// Buckets that share no element, unless there are too few to go round.
  static Window partition(int64_t length, int64_t count);
  /// Borrows the edges, which are two or more and never fall.
  static Window between(int64_t length, std::span<const int64_t> edges);

  [[nodiscard]] bool is_kept() const {
    return size == 1 && stride == 1 && before == 0 && inputs == outputs && !adaptive;
  }
  [[nodiscard]] bool is_whole() const {
    return outputs == 1 && size == inputs && dilation == 1 && before == 0 && !adaptive;
  }
  [[nodiscard]] int64_t span() const { return (size - 1) * dilation + 1; }

  /// From the first tap of these outputs to their last, padding included.
  [[nodiscard]] Range reach(const Range& of) const;
  /// The most that `count` outputs in a row can reach.
  [[nodiscard]] int64_t reach_of(int64_t count) const;
  [[nodiscard]] Taps taps(int64_t output, const Range& available) const;
  /// The numbers of the taps, from the first to the last, that can lie in `available` for some of
  /// these outputs. Not for adaptive windows.
  [[nodiscard]] Range touching(const Range& of, const Range& available) const;
  /// Those of some outputs whose reach meets `available`. For adaptive windows, all of them.
  [[nodiscard]] Range reaching(const Range& of, const Range& available) const;
  /// Without the taps that lie in the padding for every output.
  [[nodiscard]] Window trimmed() const;
  /// What the i-th of some taps adds to a winner's index.
  [[nodiscard]] uint32_t label(const Taps& of, int64_t i) const {
    return static_cast<uint32_t>((of.position + i * dilation) * position_weight +
                                 (of.number + i) * tap_weight);
  }
  /// The first of `candidates` and those after it whose taps in `available` are like its own.
  [[nodiscard]] Range alike(const Range& candidates, const Range& available,
                            Likeness likeness) const;
};

/// The last axis is the channels, which are kept; the one before it is called the row axis.
struct Geometry {
  size_t rank = 0;
  std::array<Window, max_axes> axes;

  /// [outer, axis, inner], where only the middle has a window.
  static Geometry along(const Shape& shape, size_t axis, const Window& window);

  Window& operator[](size_t axis) { return axes[axis]; }
  const Window& operator[](size_t axis) const { return axes[axis]; }
  void add(const Window& window) { axes[rank++] = window; }
  [[nodiscard]] size_t row_axis() const { return rank - 2; }
  [[nodiscard]] size_t channel_axis() const { return rank - 1; }

  [[nodiscard]] Box inputs() const;
  /// With the declared padding.
  [[nodiscard]] Box padded_inputs() const;
  [[nodiscard]] Box outputs() const;
  /// Whether a window may be empty.
  [[nodiscard]] bool has_edges() const {
    return std::ranges::any_of(axes, [](const Window& window) { return window.edges != nullptr; });
  }
  /// The taps in the largest window, padding included.
  [[nodiscard]] int64_t most_taps() const;
  /// The inputs that a box of outputs reads.
  [[nodiscard]] Box reach(Box of) const;

  /// The same work on as few axes as the tensors' strides allow. Outputs may be null.
  [[nodiscard]] Geometry simplified(const Call& call, const ConstTensor& input,
                                    const std::initializer_list<const Tensor*>& results) const;
};

}  // namespace poolpack::detail
