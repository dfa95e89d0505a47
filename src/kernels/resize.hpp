// Bilinear interpolation for label maps. It is never fused, so every backend rounds alike.
#pragma once

#include "kernels/arg_rows.hpp"

namespace poolpack::POOLPACK_ISA {

inline Vec interpolate(Vec a, Vec b, Vec weight) {
  return add<float>(mul<float>(sub<float>(splat(1.0F), weight), a), mul<float>(weight, b));
}

POOLPACK_KERNEL void resample(const Lines& job, const detail::Samples& samples) {
  constexpr size_t width = lanes<float>;
  for (size_t at = 0; at < job.length; at += width) {
    // Copies, which stores cannot alias.
    int32_t left[width];
    int32_t right[width];
    std::memcpy(left, samples.left + at, sizeof left);
    std::memcpy(right, samples.right + at, sizeof right);
    const Vec weight = load<float>(samples.weights + at);
    // Skipping a tap of weight 0 keeps an infinity from turning into NaN.
    const auto on_pixel = equal<int32_t>(weight, splat(0));
    const auto put = [&](float* output, Vec a, Vec b) {
      store<float>(output + at, select<float>(on_pixel, a, interpolate(a, b, weight)));
    };
#ifdef POOLPACK_HAS_LANE_PERMUTE
    // When a plane is enlarged, one load holds the taps of a whole vector.
    if (const auto span = static_cast<size_t>(right[width - 1] - left[0]) + 1; span < width) {
      const Vec lefts = sub<int32_t>(load<int32_t>(left), splat(left[0]));
      const Vec rights = sub<int32_t>(load<int32_t>(right), splat(left[0]));
      for_each_line<float, float>(job, [&](size_t, const float* input, float* output) {
        const Vec taps = load_partial<float>(input + left[0], span);
        put(output, permute(taps, lefts), permute(taps, rights));
      });
      continue;
    }
#endif
    for_each_line<float, float>(job, [&](size_t, const float* input, float* output) {
      put(output, gather(input, left), gather(input, right));
    });
  }
}

template <class Leader = LeaderFor<float, Order::max>>
POOLPACK_KERNEL void blend_arg_max(const Lines& given, size_t below, float weight) {
  constexpr size_t vectors = needs_alarm<Leader> ? block_vectors / 2 : 1;
  const Lines job = given;  // A copy, which stores cannot alias.
  const Vec weights = splat(weight);
  const bool on_row = weight == 0;
  NanAlarm<needs_alarm<Leader>> alarm;

  for (size_t at = 0; at < job.length; at += vectors * lanes<float>) {
    const Stretch<float, vectors> stretch{at};
    const auto* line = static_cast<const float*>(job.input);
    const auto blended = [&](size_t v) {
      const Vec above = stretch.get(line, v);
      return on_row ? above
                    : interpolate(above, stretch.get(advance<float>(line, below), v), weights);
    };
    Leader leader[vectors];
    Vec winner[vectors];
    Vec label = splat(0);
    POOLPACK_UNROLL(v, vectors) {
      leader[v].start(blended(v));
      winner[v] = label;
    }
    for (size_t left = job.count - 1; left != 0; --left) {
      line = advance<float>(line, job.input_step);
      label = add<int32_t>(label, splat(1));
      Vec x[vectors];
      POOLPACK_UNROLL(v, vectors) {
        x[v] = blended(v);
        winner[v] = select<int32_t>(leader[v].challenge(x[v]), label, winner[v]);
      }
      alarm.watch(x);
    }
    POOLPACK_UNROLL(v, vectors) stretch.put(static_cast<uint32_t*>(job.output), v, winner[v]);
  }

  if constexpr (needs_alarm<Leader>) {
    if (alarm.rang()) blend_arg_max<typename Leader::Careful>(job, below, weight);
  }
}

}  // namespace poolpack::POOLPACK_ISA
