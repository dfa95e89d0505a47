// The windows of one axis, as the kernel that folds down wants them.
#pragma once

#include <numeric>
#include <span>

#include "operators/windows/fold.hpp"

namespace poolpack::detail {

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

class AxisWindows {
 public:
  AxisWindows() = default;

  AxisWindows(const Window& window, Fold::Algebra algebra) : window_(window.trimmed()) {
    if (window_.adaptive || window_.size <= 3) return;
    const int64_t common = window_.dilation == 1 ? 1 : std::gcd(window_.stride, window_.dilation);
    const int64_t phases = window_.dilation / common;
    // The taps from one window to the next that has any of the same.
    const int64_t step = window_.stride / common;
    // A window that shares reads twice that many rows, and the line or lines that it goes on from.
    const bool is_exact = algebra == Fold::Algebra::exact;
    if (window_.outputs <= phases || window_.most_taps() <= 2 * step + (is_exact ? 1 : 3)) return;
    sharing_ = is_exact ? Sharing::running : Sharing::blocks;
    phases_ = phases;
    if (!continues()) period_ = window_.size / step * phases;
  }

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
  void list(const Range& outputs, const Range& available, Span* spans) const {
    const auto row_at = [&](int64_t position) {
      return static_cast<uint32_t>(std::clamp(position, available.begin, available.end) -
                                   available.begin);
    };
    if (window_.adaptive) {
      return for_each_bucket(window_, outputs, [&](const Range& taps) {
        *spans++ = {row_at(taps.begin), row_at(taps.end), 0};
      });
    }

    const int64_t dilation = window_.dilation;
    // The first row at or after a tap that is in step with it, and not before the input.
    const auto row_from = [&](int64_t tap) {
      const uint32_t row = row_at(tap);
      if (dilation == 1) return row;
      const int64_t behind = (tap - available.begin - row) % dilation;
      return row + static_cast<uint32_t>(behind < 0 ? behind + dilation : behind);
    };
    // Blocks are anchored at the axis's first output, so no sum depends on where a tile starts.
    const int64_t length = window_.size * dilation;
    int64_t place = period_ == 1 ? 0 : outputs.begin % period_;
    const Range reach = window_.reach(outputs);
    int64_t start = reach.begin;
    if (phases_ == 1 && reach.within(available) == reach) {
      // No edge cuts these, and they may be many.
      const auto stride = static_cast<uint32_t>(window_.stride);
      auto begin = static_cast<uint32_t>(start - available.begin);
      for (Span& span : std::span(spans, length_of(outputs))) {
        const uint32_t end = begin + static_cast<uint32_t>(length);
        span = {begin, end, end - static_cast<uint32_t>(place) * stride};
        begin += stride;
        if (++place == period_) place = 0;
      }
      return;
    }
    for (int64_t left = outputs.size(); left != 0; --left, start += window_.stride) {
      const int64_t since_first = phases_ == 1 ? place : place - place % phases_;
      *spans++ = {row_from(start), row_from(start + length),
                  row_from(start + length - since_first * window_.stride)};
      if (++place == period_) place = 0;
    }
  }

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

}  // namespace poolpack::detail
