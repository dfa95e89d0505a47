// Where a tensor's elements lie.
#pragma once

#include "poolpack/tensor.hpp"

namespace poolpack::detail {

/// Whether a tensor says nothing of strides, and so is row-major.
inline bool is_plain(const ConstTensor& tensor) {
  return tensor.pixel_stride == 0 && tensor.strides.empty();
}

/// The strides, however the tensor states them. Axes of size 1 have a stride of 0.
List<int64_t> strides_of(const ConstTensor& tensor);

/// From the lowest element to the highest, both counted. A double, since strides may be any.
double span_of(const ConstTensor& tensor);

/// False only if each axis steps over all those with smaller strides.
bool may_repeat_elements(const ConstTensor& tensor);

/// Whether two tensors' spans meet, unless they are different channels of one wider tensor.
bool overlap(const ConstTensor& first, const ConstTensor& second);

/// Whether two tensors of one shape are the same elements in the same order.
inline bool coincide(const ConstTensor& a, const ConstTensor& b) {
  return a.data == b.data && a.type == b.type && a.shape == b.shape &&
         strides_of(a) == strides_of(b);
}

}  // namespace poolpack::detail
