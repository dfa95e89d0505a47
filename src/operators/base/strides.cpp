#include "operators/base/strides.hpp"

#include <cmath>
#include <cstdlib>
#include <numeric>

namespace poolpack::detail {
namespace {

/// The bytes that a tensor lies in: runs of `width`, which start a multiple of `pitch` apart.
struct Extent {
  explicit Extent(const ConstTensor& tensor) : begin(reinterpret_cast<uintptr_t>(tensor.data)) {
    const uint64_t item = size_of(tensor.type);
    width = is_plain(tensor) ? item * element_count(tensor.shape) : item;
    end = begin + width;
    if (is_plain(tensor)) return;
    const List<int64_t> strides = strides_of(tensor);
    for (size_t axis = 0; axis < strides.size(); ++axis) {
      const uint64_t step = static_cast<uint64_t>(std::abs(strides[axis])) * item;
      const uint64_t reach = step * static_cast<uint64_t>(tensor.shape[axis] - 1);
      if (strides[axis] < 0)
        begin -= reach;
      else
        end += reach;
      if (step == item)
        width += reach;
      else
        pitch = std::gcd(pitch, step);
    }
  }

  uint64_t begin;
  uint64_t end;
  uint64_t width;
  uint64_t pitch = 0;
};

}  // namespace

List<int64_t> strides_of(const ConstTensor& tensor) {
  List<int64_t> strides = tensor.shape;
  uint64_t dense = 1;
  for (size_t axis = strides.size(); axis-- > 0;) {
    const int64_t size = tensor.shape[axis];
    const auto stride = tensor.strides.empty() ? static_cast<int64_t>(dense) : tensor.strides[axis];
    strides[axis] = size == 1 ? 0 : stride;
    const bool sliced = tensor.pixel_stride != 0 && axis + 1 == strides.size();
    dense *= static_cast<uint64_t>(sliced ? tensor.pixel_stride : size);
  }
  return strides;
}

double span_of(const ConstTensor& tensor) {
  if (is_plain(tensor)) return static_cast<double>(element_count(tensor.shape));
  const List<int64_t> strides = strides_of(tensor);
  double span = 1;
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    span +=
        std::abs(static_cast<double>(strides[axis])) * static_cast<double>(tensor.shape[axis] - 1);
  }
  return span;
}

bool may_repeat_elements(const ConstTensor& tensor) {
  if (tensor.strides.empty() || element_count(tensor.shape) == 0) return false;
  const List<int64_t> strides = strides_of(tensor);
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    const int64_t stride = std::abs(strides[axis]);
    int64_t inner_reach = 0;
    for (size_t other = 0; other < strides.size(); ++other) {
      if (other != axis && std::abs(strides[other]) <= stride)
        inner_reach += std::abs(strides[other]) * (tensor.shape[other] - 1);
    }
    if (tensor.shape[axis] > 1 && stride <= inner_reach) return true;
  }
  return false;
}

bool overlap(const ConstTensor& first, const ConstTensor& second) {
  if (element_count(first.shape) == 0 || element_count(second.shape) == 0) return false;
  Extent a(first);
  Extent b(second);
  if (a.begin > b.begin) std::swap(a, b);
  if (a.end <= b.begin) return false;
  // Slices of one wider tensor interleave, and are apart if their channels are.
  const uint64_t pitch = std::gcd(a.pitch, b.pitch);
  if (pitch == 0) return true;
  const uint64_t shift = (b.begin - a.begin) % pitch;
  return shift < a.width || shift + b.width > pitch;
}

}  // namespace poolpack::detail
