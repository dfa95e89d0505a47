#pragma once

#include "operators/fold/divider.hpp"
#include "operators/fold/slide_plan.hpp"
#include "operators/memory/scratch.hpp"

namespace poolpack::detail {

/// Carries out a slide plan, with one task's scratch.
class SlideRunner {
 public:
  SlideRunner(const Call& call, const SlidePlan& plan, const Fold& fold, Scratch& scratch);

  /// Folds the taps that lie in `input` into every output, and divides them if there is a divider.
  /// Rows must be dense. False if a sum that it divided may have been NaN or infinite, or if it
  /// gave up on extremes because of a NaN or a -0.
  bool run(const Block& input, const Block& output, const Divider* divider);

 private:
  using Taps = std::array<const void*, SlidePlan::most_taps>;

  /// The columns of a strip.
  struct Strip {
    Range outputs;
    /// The pixels of margin before the input's, and the states that come from the input.
    size_t left;
    size_t length;
  };

  /// One strip of one plane.
  struct Plane {
    const std::byte* input;
    size_t input_step;
    Range rows;
    std::byte* output;
    size_t output_step;
    size_t output_item;
    Range lines;
  };

  void start_strip(Range outputs, const Range& columns);
  bool run_plane(const Plane& plane);
  bool fold_down(const Plane& plane, const Range& lines);
  /// Takes some lines through all steps but the last, and lists that one's taps.
  size_t list_taps(const std::byte* lines, size_t count, Taps& taps) const;
  void deinterleave(const std::byte* lines, size_t count, size_t gap, size_t tap_count,
                    Taps& taps) const;
  void fold_across(const Plane& plane, const std::byte* from, const Range& lines);

  const Call& call_;
  const SlidePlan& plan_;
  const Fold& fold_;
  /// The kernel that folds states.
  void (*across_)(const Rows&);
  size_t pixel_bytes_;
  size_t line_bytes_;
  const void** rows_;
  /// Stands in for the rows of padding.
  Buffer blank_row_;
  Buffer band_;
  std::array<Buffer, 2> links_;
  Buffer phases_;

  const Divider* divider_ = nullptr;
  bool finite_ = true;
  Strip strip_{};
  /// Where the band's first line starts, and the strip that its margins are for.
  std::byte* lines_ = nullptr;
  Strip filled_{};
};

}  // namespace poolpack::detail
