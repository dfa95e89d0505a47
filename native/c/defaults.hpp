// The defaults of the structs that have an `_init` function.
//
// Such a struct may gain members at its end. Each must start at or after the struct's former size,
// never in its padding, since that size is all that tells an older program's struct from a new one.
#pragma once

#include "poolpack/export.hpp"
#include "poolpack/fused.hpp"
#include "poolpack/poolpack.h"
#include "poolpack/reduction.hpp"

namespace poolpack::c {

// Every member that these do not set is 0.

constexpr void set_defaults(auto& /*options*/) {}

constexpr void set_defaults(poolpack_pool_options& options) {
  options.min_count = options.ddof = POOLPACK_UNSET;
}

constexpr void set_defaults(poolpack_reduce_options& options) { options.ddof = POOLPACK_UNSET; }

constexpr void set_defaults(poolpack_arg_options& options) { options.axis = POOLPACK_UNSET; }

constexpr void set_defaults(poolpack_top_k_options& options) {
  options.k = TopKOptions{}.k;
  options.axis = TopKOptions{}.axis;
  options.largest = TopKOptions{}.largest;
}

constexpr void set_defaults(poolpack_softmax_options& options) {
  options.axis = SoftmaxOptions{}.axis;
  options.temperature = SoftmaxOptions{}.temperature;
}

constexpr void set_defaults(poolpack_top_p_options& options) {
  options.p = TopPOptions{}.p;
  options.k = POOLPACK_UNSET;
  options.temperature = TopPOptions{}.temperature;
}

constexpr void set_defaults(poolpack_envelope_options& options) {
  options.buckets = options.bucket_size = POOLPACK_UNSET;
  options.axis = EnvelopeOptions{}.axis;
}

constexpr void set_defaults(poolpack_peak_options& options) {
  options.threshold = PeakOptions{}.threshold;
  options.limit = POOLPACK_UNSET;
  options.largest = PeakOptions{}.largest;
}

constexpr void set_defaults(poolpack_label_map_options& options) {
  options.background = POOLPACK_UNSET;
}

template <class Struct>
inline constexpr Struct defaults = [] {
  Struct value{};
  set_defaults(value);
  return value;
}();

}  // namespace poolpack::c
