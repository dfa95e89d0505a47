#pragma once

#include <algorithm>

#include "operators/base/call.hpp"
#include "operators/base/strides.hpp"

namespace poolpack::detail {

/// Whether all tensors are small, row-major and within reach. A plan would then take longer than
/// the work, and a kernel can be given the tensors as they are.
inline bool is_small_call(const Call& call, const ConstTensor& input,
                          const std::initializer_list<const Tensor*>& results) {
  const auto most = static_cast<uint64_t>(cache_budget(tuning::small_call_bytes));
  const auto is_small = [&](const ConstTensor& tensor) {
    return is_plain(tensor) && call.remote_of(tensor) == nullptr &&
           uint64_t{element_count(tensor.shape)} * size_of(tensor.type) <= most;
  };
  return is_small(input) && std::all_of(results.begin(), results.end(),
                                        [&](const Tensor* result) { return is_small(*result); });
}

}  // namespace poolpack::detail
