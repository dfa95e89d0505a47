// Bilinear interpolation for label maps. It is never fused, so every backend rounds alike.
#pragma once

#include "configs/resize_kernels.hpp"
#include "kernels/common/leaders.hpp"

namespace poolpack::POOLPACK_ISA {

inline F32 interpolate(F32 a, F32 b, F32 weight) {
  return add(mul(sub(splat(1.0F), weight), a), mul(weight, b));
}

POOLPACK_KERNEL void resample(const Lines& job, const detail::Samples& samples) {
  constexpr size_t width = lanes<float>;
  POOLPACK_ASSERT(job.length % (block_vectors * width) == 0);
  for (size_t at = 0; at < job.length; at += width) {
    // Copies, which stores cannot alias.
    int32_t left[width];
    int32_t right[width];
    std::memcpy(left, samples.left + at, sizeof left);
    std::memcpy(right, samples.right + at, sizeof right);
    const F32 weight = load(samples.weights + at);
    // Skipping a tap of weight 0 keeps an infinity from turning into NaN.
    const auto on_pixel = equal(as<int32_t>(weight), splat(0));
    const auto put = [&](float* output, F32 a, F32 b) {
      store(output + at, select(on_pixel, a, interpolate(a, b, weight)));
    };
#ifdef POOLPACK_HAS_LANE_PERMUTE
    // When a plane is enlarged, one load holds the taps of a whole vector.
    if (const auto span = static_cast<size_t>(right[width - 1] - left[0]) + 1; span < width) {
      const I32 lefts = sub(load(left), splat(left[0]));
      const I32 rights = sub(load(right), splat(left[0]));
      for_each_line<float, float>(job, [&](size_t, const float* input, float* output) {
        const F32 taps = load_partial(input + left[0], span);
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
POOLPACK_KERNEL void blend_arg_max(const Lines& given, size_t below, float weight, float* best) {
  using Lane = typename Leader::Lane;
  constexpr size_t vectors = needs_alarm<Leader> ? block_vectors / 2 : 1;
  expect<float, uint32_t>(given);
  POOLPACK_ASSERT(given.length % (block_vectors * lanes<float>) == 0);
  const Lines job = given;  // A copy, which stores cannot alias.
  const F32 weights = splat(weight);
  const bool on_row = weight == 0;
  NanAlarm<Lane, needs_alarm<Leader>> alarm;

  size_t at = 0;
  do {
    const Stretch<float, vectors> stretch{at};
    const auto* line = static_cast<const float*>(job.input);
    const auto blended = [&](size_t v) {
      const F32 above = stretch.get(line, v);
      return as<Lane>(
          on_row ? above
                 : interpolate(above, stretch.get(advance<float>(line, below), v), weights));
    };
    Leader leader[vectors];
    U32 winner[vectors];
    U32 label = splat(0U);
    POOLPACK_UNROLL(v, vectors) {
      leader[v].start(blended(v));
      winner[v] = label;
    }
    for (size_t left = job.count - 1; left != 0; --left) {
      line = advance<float>(line, job.input_step);
      label = add(label, splat(1U));
      Vec<Lane> x[vectors];
      POOLPACK_UNROLL(v, vectors) {
        x[v] = blended(v);
        winner[v] = select(leader[v].challenge(x[v]), label, winner[v]);
      }
      alarm.watch(x);
    }
    POOLPACK_UNROLL(v, vectors) stretch.put(static_cast<uint32_t*>(job.output), v, winner[v]);
    if (best != nullptr) {
      POOLPACK_UNROLL(v, vectors) stretch.put(best, v, as<float>(leader[v].value));
    }
  } while ((at += vectors * lanes<float>) < job.length);

  if constexpr (needs_alarm<Leader>) {
    if (alarm.rang()) blend_arg_max<typename Leader::Careful>(job, below, weight, best);
  }
}

}  // namespace poolpack::POOLPACK_ISA
