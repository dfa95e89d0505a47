// Takes the moments of a dense block's windows, one axis after another.
#pragma once

#include "operators/spread/slider.hpp"

namespace poolpack::detail {

/// A dense block of doubles, or one for each moment. As an output, `elements` stands for results.
struct Field {
  /// Moments in a slot that `reserve_moments` made.
  static Field moments(const Buffer& room, const Box& box);

  /// Of the first plane.
  Block block;
  Held held = Held::elements;
  size_t plane_step = 0;
};

/// A field as [lines, rows, length].
Planes planes_of(const Field& field, int64_t rows, int64_t length);

Slot reserve_moments(Plan& plan, int64_t count);
/// The bytes that it takes.
int64_t room_for_moments(int64_t count);

/// The windows along one axis of a block, whose positions they share.
struct AxisPass {
  size_t axis;
  Window window;
  Range outputs;
  /// The elements after that axis in the whole tensor, or chunk of it.
  int64_t inner;
};

/// How many rows of a pass are taken as one. It sets the order of sums.
int64_t rows_side_by_side(const AxisPass& pass);

struct AxisPasses {
  void add(const AxisPass& pass) { list[count++] = pass; }

  std::array<AxisPass, max_rank> list;
  size_t count = 0;
};

class MomentFold {
 public:
  /// Windows of more taps along one axis take scratch for each input, and not a fixed amount.
  static constexpr int64_t most_short_taps = 1024;
  /// The most scratch for each input, for so many passes.
  static size_t scratch_per_input(size_t passes, bool has_long_windows);

  /// No block or pass will be larger than these.
  MomentFold(const Call& call, Plan& plan, const Spread& spread, Box largest,
             const AxisPasses& passes);

  /// There must be a pass at least.
  void run(const Task& task, Field input, const AxisPasses& passes, const Field& output) const;
  /// Adds moments to others at the same positions. A step of `more` may be 0.
  void merge(const Field& more, const Field& totals) const;
  void finish(const Task& task, const Field& totals, const Block& results) const;

 private:
  void fold_in_lanes(const Task& task, SlideJob job, int64_t lanes) const;

  const SpreadKernels& kernels_;
  Slider slider_;
  std::array<Slot, 2> between_;
  Slot lanes_;
};

}  // namespace poolpack::detail
