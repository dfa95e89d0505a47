// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/buckets/buckets.hpp"
#include "kernels/buckets/run_moments.hpp"
#include "kernels/common/table.hpp"

namespace poolpack::POOLPACK_ISA {

struct BucketFamily {
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::BucketKernels make() {
    detail::BucketKernels kernels{bucket_extremes<T>, nullptr, locate_in_buckets<T>};
    if constexpr (lanes<Stored<T>> >= 4) kernels.extremes_of_pixels = pixel_extremes<T>;
    return kernels;
  }
};

template <>
const ByType<detail::BucketKernels>* table(Host /*host*/) {
  return &by_type<detail::BucketKernels, BucketFamily, own_host>;
}

struct MomentFamily {
  template <class T>
  static constexpr bool serves = has_double_lanes;

  template <class T, Host host>
  static consteval detail::MomentKernels make() {
    return {moments_of_runs<T>, moments_of_rows<T>, finish_moments<Statistic<T>, false>,
            finish_moments<Statistic<T>, true>};
  }
};

template <>
const ByType<detail::MomentKernels>* table(Host /*host*/) {
  return &by_type<detail::MomentKernels, MomentFamily, own_host>;
}

}  // namespace poolpack::POOLPACK_ISA
