#include <algorithm>

#include "reference/numbers.hpp"
#include "reference/reference.hpp"
#include "reference/windows.hpp"

namespace poolpack::test {
namespace {

struct Taps {
  int64_t a;
  int64_t b;
  float weight;
};

/// Past the last source position, `b` is `a` again and the weight stays, as in PyTorch.
Taps taps_of(int64_t i, int64_t from, int64_t to, bool align_corners) {
  const int64_t numerator =
      align_corners ? i * (from - 1) : std::max<int64_t>((2 * i + 1) * from - to, 0);
  const int64_t denominator = align_corners ? std::max<int64_t>(to - 1, 1) : 2 * to;
  const int64_t a = numerator / denominator;
  // Both are below 2^24 in any test, so only the division rounds.
  return {a, std::min(a + 1, from - 1),
          static_cast<float>(numerator % denominator) / static_cast<float>(denominator)};
}

float blend(float a, float b, float weight) {
  return weight == 0 ? a : (1 - weight) * a + weight * b;
}

bool labels_suit(const Case& call, int64_t channels) {
  const auto can_write = [&](int64_t label) {
    return call.byte_indices ? label >= 0 && label <= UINT8_MAX
                             : label >= INT32_MIN && label <= UINT32_MAX;
  };
  return (call.labels.empty() || std::ssize(call.labels) == channels) &&
         std::ranges::all_of(call.labels, can_write) && can_write(call.background.value_or(0)) &&
         call.threshold.has_value() == call.background.has_value() &&
         !std::isnan(call.threshold.value_or(0));
}

int64_t label_of(std::span<const double> scores, const Case& call) {
  const size_t best = first_best(scores);
  if (call.threshold && !(scores[best] > *call.threshold)) return call.background.value_or(0);
  return call.labels.empty() ? static_cast<int64_t>(best) : call.labels[best];
}

}  // namespace

Answer reference_label_map(const Case& call) {
  const Shape& shape = call.input.shape();
  const std::optional<size_t> first = first_spatial_axis(shape, call.size, call.pool.layout);
  if (!first || call.size.size() != 2) return {};
  const bool channels_last = call.pool.layout == Layout::nhwc;
  const int64_t batch = shape.size() == 4 ? shape[0] : 1;
  const int64_t channels = shape.size() == 2 ? 1 : shape[channels_last ? *first + 2 : *first - 1];
  const int64_t height = shape[*first];
  const int64_t width = shape[*first + 1];
  const Shape pixels{batch, call.size[0], call.size[1]};
  if (channels * height * width == 0 || (call.byte_indices && channels > 256) || !fits(pixels)) {
    return {};
  }
  if (!labels_suit(call, channels)) return {};

  const std::vector<double> numbers = call.input.numbers();
  Array labels(call.index_type(), shape.size() == 4 ? pixels : call.size);
  for (size_t i = 0; i < labels.size(); ++i) {
    const Shape at = coordinates_of(i, pixels);
    const Taps y = taps_of(at[1], height, pixels[1], call.align_corners);
    const Taps x = taps_of(at[2], width, pixels[2], call.align_corners);
    std::vector<double> scores;
    for (int64_t channel = 0; channel < channels; ++channel) {
      const auto score = [&](int64_t row, int64_t column) {
        const int64_t offset = channels_last
                                   ? ((at[0] * height + row) * width + column) * channels + channel
                                   : ((at[0] * channels + channel) * height + row) * width + column;
        return static_cast<float>(numbers[static_cast<size_t>(offset)]);
      };
      const float upper = blend(score(y.a, x.a), score(y.a, x.b), x.weight);
      const float lower = blend(score(y.b, x.a), score(y.b, x.b), x.weight);
      scores.push_back(static_cast<double>(blend(upper, lower, y.weight)));
    }
    labels.set_bits(i, static_cast<uint64_t>(label_of(scores, call)));
  }
  return {{labels}};
}

}  // namespace poolpack::test
