// The windows of one axis, as the kernel that folds down wants them.
#pragma once

#include "operators/windows/fold.hpp"

namespace poolpack::detail {

class AxisWindows {
 public:
  AxisWindows() = default;
  AxisWindows(const Window& window, Fold::Algebra algebra);

  /// The most roundings between a tap and the sum of a window of so many.
  static int64_t roundings(int64_t taps) {
    return taps <= rows_per_subtotal ? taps : rows_per_subtotal + taps / rows_per_subtotal + 2;
  }

  void share_nothing() {
    sharing_ = Sharing::none;
    phases_ = period_ = 1;
  }

  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] Sharing sharing() const { return sharing_; }
  /// Outputs that are folded at once had best be a multiple of so many, and start at one.
  [[nodiscard]] int64_t period() const { return period_; }
  /// Whether a job can go on from the last line of the one before.
  [[nodiscard]] bool continues() const { return sharing_ == Sharing::running && phases_ == 1; }

  /// Writes a span for each of some outputs. Rows count from the first that is `available`.
  void list(const Range& outputs, const Range& available, Span* spans) const;
  /// A job for some of those spans, with lines of `length` elements.
  [[nodiscard]] Down job(const Span* spans, size_t count, const void* input, size_t input_step,
                         void* output, size_t output_step, size_t length) const {
    return {input,    input_step,
            output,   output_step,
            length,   spans,
            count,    static_cast<size_t>(window_.dilation),
            sharing_, static_cast<size_t>(phases_)};
  }

 private:
  Window window_;
  Sharing sharing_ = Sharing::none;
  int64_t phases_ = 1;
  int64_t period_ = 1;
};

/// Calls `visit(taps)` for some outputs of an adaptive window, with no division for each.
template <class Visit>
void for_each_bucket(const Window& window, const Range& outputs, Visit visit) {
  const int64_t step = window.inputs / window.outputs;
  const int64_t extra = window.inputs % window.outputs;
  int64_t position = outputs.begin * window.inputs / window.outputs;
  int64_t rest = outputs.begin * window.inputs % window.outputs;
  for (int64_t left = outputs.size(); left != 0; --left) {
    const int64_t begin = position;
    const bool carries = (rest += extra) >= window.outputs;
    rest -= carries ? window.outputs : 0;
    position += step + (carries ? 1 : 0);
    visit(Range{begin, position + (rest != 0 ? 1 : 0)});
  }
}

}  // namespace poolpack::detail
