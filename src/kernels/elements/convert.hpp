// Between the lanes that kernels compute in and the elements that users have.
#pragma once

#include "kernels/common/stretch.hpp"

namespace poolpack::POOLPACK_ISA {

/// Writes `map(x)` for each x. The narrower of the two types has the low lanes.
template <class In, class Out, class Lane = std::conditional_t<(sizeof(In) > sizeof(Out)), In, Out>>
POOLPACK_INLINE void map_elements(const Lines& job, auto map) {
  const size_t length = job.length;
  for_each_line<In, Out>(job, [&](size_t, const In* input, Out* output) {
    for_each_stretch<Lane>(length, Tail::exact, [&]<class S>(S stretch) {
      POOLPACK_UNROLL(v, S::vectors) stretch.put(output, v, map(stretch.get(input, v)));
    });
  });
}

template <class T, Real S>
POOLPACK_KERNEL void convert_to(const Lines& job) {
  using Lane = std::conditional_t<sizeof(Stored<T>) == 8 || is<T, uint32_t>, double, S>;
  map_elements<Stored<T>, S, Lane>(job, [](Vec<Stored<T>> x) { return to_numbers<S, T>(x); });
}

template <class T, Real S>
POOLPACK_KERNEL void convert_from(const Lines& job) {
  map_elements<S, Stored<T>>(job, [](Vec<S> x) { return from_numbers<T>(x); });
}

POOLPACK_KERNEL void to_bytes(const Lines& job) {
  map_elements<int32_t, uint8_t>(job, [](I32 index) { return narrow_low<uint8_t>(index); });
}

}  // namespace poolpack::POOLPACK_ISA
