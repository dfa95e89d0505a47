// Where the outputs of a linear resize lie between its inputs.
#pragma once

#include "operators/memory/box.hpp"

namespace poolpack::detail {

struct Sample {
  int32_t left;
  int32_t right;
  /// An exact fraction, rounded once. If it is 0, `right` is `left`.
  float weight;
};

/// Output o lies at (start + o * step) / denominator, or at 0 if that is less.
class LinearAxis {
 public:
  LinearAxis(int64_t input_count, int64_t output_count, bool align_corners)
      : inputs(input_count),
        outputs(output_count),
        start_(align_corners ? 0 : inputs - outputs),
        step_(align_corners ? inputs - 1 : 2 * inputs),
        denominator_(align_corners ? std::max<int64_t>(outputs - 1, 1) : 2 * outputs) {}

  /// Whether some inputs between its outputs go unused.
  [[nodiscard]] bool skips() const { return step_ > 2 * denominator_; }

  /// The most inputs that `count` outputs in a row can span, and the reverse.
  [[nodiscard]] int64_t span_of(int64_t count) const {
    return std::min((count - 1) * step_ / denominator_ + ends, inputs);
  }
  [[nodiscard]] int64_t outputs_within(int64_t span) const {
    if (span >= inputs) return outputs;
    return std::clamp<int64_t>((span - ends) * denominator_ / step_ + 1, 1, outputs);
  }

  /// Writes the sample of each output in a range, without an integer division for each.
  void list(Range range, Sample* samples) const {
    // The start is above -denominator, so this is not negative.
    const int64_t numerator = start_ + range.begin * step_ + denominator_;
    int64_t left = numerator / denominator_ - 1;
    int64_t remainder = numerator % denominator_;
    const int64_t whole_step = step_ / denominator_;
    const int64_t part_step = step_ % denominator_;
    for (int64_t count = range.size(); count != 0; --count) {
      const auto a = static_cast<int32_t>(left);
      const auto b = static_cast<int32_t>(std::min(left + 1, inputs - 1));
      const auto weight =
          static_cast<float>(static_cast<double>(remainder) / static_cast<double>(denominator_));
      *samples++ =
          left < 0 || weight == 1 ? Sample{b, b, 0} : Sample{a, weight == 0 ? a : b, weight};
      remainder += part_step;
      const int64_t carry = remainder >= denominator_ ? 1 : 0;
      left += whole_step + carry;
      remainder -= carry * denominator_;
    }
  }

  int64_t inputs;
  int64_t outputs;

 private:
  /// What the rounding at both ends adds to a span.
  static constexpr int64_t ends = 3;

  int64_t start_;
  int64_t step_;
  int64_t denominator_;
};

}  // namespace poolpack::detail
