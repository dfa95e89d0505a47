// 3x3 windows on pixels of many channels. Each column is folded down once, and waits in a pixel of
// scratch for the later windows that hold it.
#pragma once

#include "configs/conveyor_kernels.hpp"
#include "kernels/slide_lanes.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Steps3x3;

template <class Lanes, size_t Stride>
POOLPACK_KERNEL bool convey_pixels(const Steps3x3& given) {
  using T = typename Lanes::Element;
  constexpr size_t vectors = (detail::least_conveyed_block + vector_bytes - 1) / vector_bytes;
  constexpr size_t block = vectors * lanes<T>;
  const Steps3x3 job = given;  // A copy, which stores cannot alias.
  POOLPACK_ASSERT(job.channels >= block);
  Lanes way;
  T* kept[] = {static_cast<T*>(job.kept[0]), static_cast<T*>(job.kept[1])};
  for (size_t start = 0; start != job.count * job.channels; start += job.channels) {
    // A pixel's last block overlaps the one before, but has a place of its own among those kept.
    size_t done = 0;
    do {
      const size_t at = start + lesser(done, job.channels - block);
      const size_t from = at + (Stride - 1) * start;
      prefetch_after(static_cast<T*>(job.output) + at);
      POOLPACK_UNROLL(s, Stride)
        POOLPACK_UNROLL(t, Stride)
          prefetch_after(static_cast<const T*>(job.columns[s][2 - t]) + from);
      POOLPACK_UNROLL(v, vectors) {
        T* const oldest = kept[0] + done + v * lanes<T>;
        Vec<T> result[1] = {load(oldest)};
        if constexpr (Stride == 1)
          result[0] = Lanes::combine(result[0], load(kept[1] + done + v * lanes<T>));
        Vec<T> column;
        POOLPACK_UNROLL(s, Stride) {
          Vec<T> x[3];
          POOLPACK_UNROLL(t, 3)
            x[t] = load(static_cast<const T*>(job.columns[s][t]) + from + v * lanes<T>);
          if constexpr (Stride == 1) way.watch_inputs({x[1]});
          if constexpr (Stride == 2) way.watch_inputs({x[1], x[2]});
          result[0] = Lanes::combine(result[0], column = fold_all<Lanes>(x));
        }
        store(oldest, column);
        way.watch_results(result);
        if constexpr (is<Lanes, AverageLanes>) result[0] = mul(result[0], splat(job.factor));
        store(static_cast<T*>(job.output) + at + v * lanes<T>, result[0]);
      }
    } while ((done += block) < job.channels);
    if constexpr (Stride == 1) {
      T* const newest = kept[0];
      kept[0] = kept[1];
      kept[1] = newest;
    }
  }
  return way.exact();
}

template <class Lanes>
static bool convey_wide(const Steps3x3& job) {
  return job.stride == 1 ? convey_pixels<Lanes, 1>(job) : convey_pixels<Lanes, 2>(job);
}

}  // namespace poolpack::POOLPACK_ISA
