#include "operators/checks.hpp"

#include <algorithm>
#include <cmath>

#include "operators/element.hpp"

namespace poolpack::detail {
namespace {

/// Where a tensor lies: `pixels` runs of `width` bytes, `pitch` bytes apart.
struct Footprint {
  uint64_t start;
  uint64_t width;
  uint64_t pitch;
  uint64_t end;

  explicit Footprint(const ConstTensor& tensor) : start(reinterpret_cast<uintptr_t>(tensor.data)) {
    const uint64_t item = size_of(tensor.type);
    const uint64_t count = element_count(tensor.shape);
    const bool sliced = tensor.pixel_stride != 0;
    const uint64_t channels =
        sliced ? static_cast<uint64_t>(tensor.shape[tensor.shape.size() - 1]) : count;
    width = channels * item;
    pitch = sliced ? static_cast<uint64_t>(tensor.pixel_stride) * item : width;
    end = start + (count / channels - 1) * pitch + width;
  }
};

bool overlap(const ConstTensor& first, const ConstTensor& second) {
  if (first.remote != nullptr || second.remote != nullptr) return false;
  if (element_count(first.shape) == 0 || element_count(second.shape) == 0) return false;
  Footprint a(first);
  Footprint b(second);
  if (a.start > b.start) std::swap(a, b);
  if (a.end <= b.start) return false;
  // Slices of one wider tensor interleave, and are apart if their channels are.
  const uint64_t shift = (b.start - a.start) % a.pitch;
  return a.pitch != b.pitch || shift < a.width || shift + b.width > a.pitch;
}

Status check_memory(const Call& call, const char* what, const ConstTensor& tensor, Slices slices) {
  const uint64_t count = element_count(tensor.shape);
  uint64_t span = count;
  if (tensor.pixel_stride != 0) {
    if (slices == Slices::refused || tensor.shape.empty()) {
      return call.value_error("{} has a pixel_stride, which only channels-last pooling takes",
                              {what});
    }
    const int64_t channels = tensor.shape[tensor.shape.size() - 1];
    if (tensor.pixel_stride < channels || tensor.pixel_stride > max_elements) {
      return call.value_error("{} has a pixel_stride of {}; it needs from its {} channels to {}",
                              {what, tensor.pixel_stride, channels, max_elements});
    }
    if (count != 0)
      span = count / static_cast<uint64_t>(channels) * static_cast<uint64_t>(tensor.pixel_stride);
  }
  if (count == 0 || tensor.remote != nullptr) return {};
  const size_t item = size_of(tensor.type);
  if (tensor.data == nullptr)
    return call.value_error("{} has {} elements, but its data is null", {what, count});
  if (reinterpret_cast<uintptr_t>(tensor.data) % std::min(item, alignof(int64_t)) != 0) {
    return call.value_error("{} has data that is not aligned for {}", {what, tensor.type});
  }
  if (span > PTRDIFF_MAX / item)
    return call.value_error("{} spans {} elements, more than memory can hold", {what, span});
  return {};
}

}  // namespace

Status check_shape(const Call& call, const char* what, const Shape& shape) {
  if (shape.overflowed())
    return call.value_error("{} has more than the limit of {} axes", {what, max_rank});
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0 || size > max_elements) {
      return call.value_error("{} has the shape {}; each size must be from 0 to {}",
                              {what, shape, max_elements});
    }
    count = std::min(count * size, max_elements + 1);
  }
  if (count > max_elements) {
    return call.value_error("{} has the shape {}, which is past the limit of {} elements",
                            {what, shape, max_elements});
  }
  return {};
}

Status check_range(const Call& call, const char* what, const List<int64_t>& values, int64_t least) {
  if (values.overflowed()) return call.value_error("{} has more than {} entries", {what, max_rank});
  for (const int64_t value : values) {
    if (value < least || value > max_elements) {
      return call.value_error("{} must be from {} to {}, got {}",
                              {what, least, max_elements, value});
    }
  }
  return {};
}

Status check_count(const Call& call, const char* what, size_t count, size_t needed,
                   const char* per) {
  if (count == needed) return {};
  return call.value_error("{} has {} entries; it needs {}, one for each {}",
                          {what, count, needed, per});
}

Status check_axis(const Call& call, const char* what, int64_t given, size_t rank, size_t& axis) {
  const auto count = static_cast<int64_t>(rank);
  if (rank == 0) return call.value_error("{} is {}, but the input has no axes", {what, given});
  if (given < -count || given >= count) {
    return call.value_error("{} must be from {} to {} for this input, got {}",
                            {what, -count, count - 1, given});
  }
  axis = static_cast<size_t>(given < 0 ? given + count : given);
  return {};
}

Status check_value(const Call& call, const char* what, DataType type, double value) {
  if (is_float(type) ||
      (value >= lowest(type) && value <= highest(type) && value == std::floor(value)))
    return {};
  return call.value_error("{} must be a whole number from {} to {} for {}, got {}",
                          {what, lowest(type), highest(type), type, value});
}

Status check_input(const Call& call, const char* what, const ConstTensor& tensor, Types types,
                   Slices slices) {
  if (tensor.type > DataType::int64 ||
      (types.bits >> static_cast<unsigned>(tensor.type) & 1) == 0) {
    return call.type_error("{} must be {}, got {}", {what, types.names, tensor.type});
  }
  POOLPACK_TRY(check_shape(call, what, tensor.shape));
  return check_memory(call, what, tensor, slices);
}

Status check_output(const Call& call, const char* what, const Tensor& tensor, DataType type,
                    const Shape& shape, std::initializer_list<const ConstTensor*> others,
                    Slices slices) {
  const ConstTensor output = tensor;
  if (output.type != type)
    return call.type_error("{} must be {}, got {}", {what, type, output.type});
  if (output.shape != shape)
    return call.value_error("{} must have the shape {}, got {}", {what, shape, output.shape});
  POOLPACK_TRY(check_memory(call, what, output, slices));
  for (const ConstTensor* other : others) {
    if (other != nullptr && overlap(output, *other)) {
      return call.value_error("{} overlaps another argument; it needs memory of its own", {what});
    }
  }
  return {};
}

Status check_index_output(const Call& call, const Tensor& indices, const Shape& shape,
                          int64_t count, const ConstTensor& input) {
  const bool bytes = indices.type == DataType::uint8;
  if (bytes && count > 256) {
    return call.value_error("uint8 indices hold at most 256 positions, but there are {}; use int32",
                            {count});
  }
  return check_output(call, "the output", indices, bytes ? DataType::uint8 : DataType::int32, shape,
                      {&input});
}

DataType result_type(const ConstTensor& input, const Tensor& output) {
  return input.type == DataType::float16 && output.type == DataType::float32 ? output.type
                                                                             : input.type;
}

}  // namespace poolpack::detail
