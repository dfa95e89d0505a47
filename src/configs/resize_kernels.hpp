// The kernels of label maps.
#pragma once

#include "configs/jobs.hpp"

namespace poolpack::detail {

/// Where each output of a linear interpolation comes from. Neither list of indices ever falls.
struct Samples {
  const int32_t* left;
  const int32_t* right;
  const float* weights;
};

/// Both need lengths that are a multiple of `Target::block_bytes`.
struct ResizeKernels {
  void (*resample)(const Lines&, const Samples&);
  /// Blends each line with the one `below` bytes on, and writes each column's best line; and
  /// its value to `best`, unless that is null.
  void (*blend_arg_max)(const Lines&, size_t below, float weight, float* best);
};

}  // namespace poolpack::detail
