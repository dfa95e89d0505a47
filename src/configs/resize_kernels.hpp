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

struct ResizeKernels {
  /// Both kernels need lengths that are a multiple of this.
  size_t block;
  void (*resample)(const Lines&, const Samples&);
  /// Blends each line with the one `below` bytes on, and writes each column's best line; and
  /// its value to `best`, unless that is null.
  void (*blend_arg_max)(const Lines&, size_t below, float weight, float* best);
};

}  // namespace poolpack::detail
