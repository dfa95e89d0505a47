#pragma once

#include "operators/base/call.hpp"
#include "operators/fused/linear_axis.hpp"
#include "poolpack/fused.hpp"

namespace poolpack::detail {

/// A checked call of label_map, whose result is not empty.
struct LabelJob {
  const ConstTensor& input;
  const Tensor& output;
  const LabelMapOptions& options;
  bool channels_last;
  int64_t images;
  int64_t classes;
  LinearAxis height;
  LinearAxis width;
};

Status label_tiles(const Call& call, const LabelJob& job);

}  // namespace poolpack::detail
