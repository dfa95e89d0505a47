// The public microkernels of poolpack/backend.hpp, as loops over the row kernels.
#pragma once

#include "kernels/arg_rows.hpp"
#include "kernels/best_rows.hpp"
#include "kernels/best_runs.hpp"
#include "kernels/clamp.hpp"
#include "poolpack/backend.hpp"

namespace poolpack::POOLPACK_ISA {

/// Calls `pass(pixel, first_tap, rows)` for nine of each pixel's taps, then for eight at a time.
template <class Pass>
POOLPACK_INLINE void for_each_pass(const Indirection& input, void* output, size_t output_increment,
                                   Pass pass) {
  POOLPACK_ASSERT(input.pixels >= 1 && input.taps >= 1);
  for (size_t pixel = 0; pixel < input.pixels; ++pixel) {
    const auto* pointers =
        advance<const void*>(static_cast<const void*>(input.pointers), pixel * input.increment);
    for (size_t tap = 0; tap < input.taps;) {
      const size_t most = tap == 0 ? detail::first_pass_taps : detail::later_pass_taps;
      const size_t taps = lesser(input.taps - tap, most);
      pass(pixel, tap,
           Rows{pointers + tap, taps, input.offset, 0,
                advance<std::byte>(output, pixel * output_increment), 0, input.channels, 1,
                tap != 0});
      tap += taps;
    }
  }
}

template <class T, class Best>
POOLPACK_KERNEL void maxpool(const Indirection* input, T* output, size_t output_increment, T low,
                             T high) {
  for_each_pass(*input, output, output_increment,
                [](size_t, size_t, const Rows& rows) { best_rows<Best>(rows); });
  clamp<T>({output, output_increment, output, output_increment, input->channels, input->pixels},
           static_cast<uint64_t>(read<Bits<T>>(&low)), static_cast<uint64_t>(read<Bits<T>>(&high)));
}

template <class T>
POOLPACK_KERNEL void argmaxpool(const Indirection* input, T* output, size_t output_increment,
                                uint32_t* positions) {
  for_each_pass(
      *input, output, output_increment, [&](size_t pixel, size_t first_tap, const Rows& rows) {
        static constexpr uint32_t counting[detail::first_pass_taps] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
        arg_rows<T, Order::max>(rows, {counting, positions + pixel * input->channels, 0,
                                       static_cast<uint32_t>(first_tap), 0, nullptr, 0});
      });
}

/// Outputs may repeat, so every fill comes before any value, and values go in among what is there.
POOLPACK_KERNEL void unpool(size_t taps, size_t channels, uint32_t pattern, const uint32_t* values,
                            const uint32_t* positions, uint32_t* const* outputs) {
  POOLPACK_ASSERT(taps >= 1 && channels >= 1);
  for_each_stretch<uint32_t, false>(channels, Tail::overlap, [&](auto stretch) {
    for (size_t tap = 0; tap < taps; ++tap) stretch.put(outputs[tap], 0, splat(pattern));
  });
  for_each_stretch<uint32_t, false>(channels, Tail::overlap, [&](auto stretch) {
    const U32 value = stretch.get(values, 0);
    const U32 position = stretch.get(positions, 0);
    for (size_t tap = 0; tap < taps; ++tap) {
      const auto here = equal(position, splat(static_cast<uint32_t>(tap)));
      stretch.put(outputs[tap], 0, select(here, value, stretch.get(outputs[tap], 0)));
    }
  });
}

template <class T, class Best>
POOLPACK_KERNEL void rmax(size_t count, const T* input, T* output) {
  best_runs<Best>({input, 0, output, 0, count, 1});
}

}  // namespace poolpack::POOLPACK_ISA
