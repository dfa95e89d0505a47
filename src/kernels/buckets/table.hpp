// This family's tables. The build compiles this file once for each instruction set.
#pragma once

#include "kernels/buckets/buckets.hpp"
#include "kernels/common/table.hpp"

namespace poolpack::POOLPACK_ISA {

struct BucketFamily {
  static constexpr bool has_every_type = true;
  template <class T>
  static constexpr bool serves = has_lanes_for<T>;

  template <class T, Host host>
  static consteval detail::BucketKernels make() {
    return {bucket_extremes<T>, locate_in_buckets<T>};
  }
};

template <>
const ByType<detail::BucketKernels>* table(Host /*host*/) {
  return &by_type<detail::BucketKernels, BucketFamily, own_host>;
}

}  // namespace poolpack::POOLPACK_ISA
