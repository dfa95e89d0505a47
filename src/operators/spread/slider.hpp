// Slides windows along the middle axis of [lines, rows, length]. The kernel wants a vector in each
// row. Where rows are shorter, lines are turned into lanes, and a lone line is first cut into
// segments that serve as lines. No route changes a bit of any result.
#pragma once

#include "configs/spread_kernels.hpp"
#include "operators/geometry/geometry.hpp"
#include "operators/memory/plan.hpp"

namespace poolpack::detail {

inline constexpr size_t moment_bytes = moment_count * sizeof(double);

/// How the windows of an axis share their work. With a dilation, only those of one phase have taps
/// in common.
struct WindowBlocks {
  explicit WindowBlocks(const Window& window);

  /// The outputs that hold one block of each phase. Blocks are anchored at the axis's first output.
  [[nodiscard]] int64_t period() const { return phases * block; }

  int64_t phases;
  /// The taps from one window to the next of its phase.
  int64_t stride;
  int64_t block;
};

/// The same planes, so many lines and rows further on.
Planes moved(Planes planes, int64_t lines, int64_t rows);

/// The result of some elements that lie end to end, as a `Slider` gives it for one window of them.
double spread_of_line(const Call& call, const Spread& spread, Held held, void* elements,
                      int64_t count);

struct SlideJob {
  /// The rows of both are dense.
  Planes input;
  Planes output;
  Held held;
  /// Whether the output takes results, or else moments.
  bool finishes;
  int64_t lines;
  int64_t rows;
  int64_t length;
  /// Its positions count from the input's first row.
  Window window;
  Range outputs;
  /// The most elements in the moments of one input.
  int64_t taps;
  /// As in `Slide`.
  Planes cores{};
};

class Slider {
 public:
  Slider(const Call& call, const Spread& spread)
      : kernels_(call.kernels<SpreadKernels>()),
        spread_(spread),
        lanes_(call.lanes(sizeof(double))) {}

  /// For jobs with at most so many outputs in a block, and in all. Turning takes what room it has.
  void reserve(Plan& plan, int64_t block, int64_t outputs, int64_t turning_room);

  void run(const Task& task, const SlideJob& job) const;

 private:
  void slide_rows(const Task& task, const SlideJob& job) const;
  void slide_turned(const Task& task, const SlideJob& job) const;
  void slide_segments(const Task& task, const SlideJob& line) const;

  const SpreadKernels& kernels_;
  Spread spread_;
  int64_t lanes_;
  Slot suffixes_;
  Slot turned_;
};

}  // namespace poolpack::detail
