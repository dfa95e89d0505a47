#pragma once

#include "operators/base/call.hpp"

namespace poolpack::detail {

struct SoftmaxJob {
  const ConstTensor& input;
  const Tensor& output;
  size_t axis;
  double temperature;
  bool logarithm;
};

Status find_softmax(const Call& call, const SoftmaxJob& job);

}  // namespace poolpack::detail
