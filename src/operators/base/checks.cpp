#include "operators/base/checks.hpp"

#include <algorithm>
#include <cmath>

#include "configs/subset.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/base/strides.hpp"

namespace poolpack::detail {
namespace {

Status check_pixel_stride(const Call& call, const char* what, const ConstTensor& tensor,
                          Slices slices) {
  if (slices == Slices::refused || tensor.shape.empty()) {
    return call.value_error("{} has a pixel_stride, which only channels-last pooling takes",
                            {what});
  }
  if (!tensor.strides.empty())
    return call.value_error("{} has both a pixel_stride and strides; give one", {what});
  const int64_t channels = tensor.shape[tensor.shape.size() - 1];
  if (tensor.pixel_stride < channels || tensor.pixel_stride > max_elements) {
    return call.value_error("{} has a pixel_stride of {}; it needs from its {} channels to {}",
                            {what, tensor.pixel_stride, channels, max_elements});
  }
  return {};
}

Status check_memory(const Call& call, const char* what, const ConstTensor& tensor, Slices slices) {
  if (tensor.pixel_stride != 0) POOLPACK_TRY(check_pixel_stride(call, what, tensor, slices));
  const List<int64_t>& strides = tensor.strides;
  if (strides.overflowed() || (!strides.empty() && strides.size() != tensor.shape.size())) {
    return call.value_error("{} has the strides {}; it needs one for each axis of its shape, {}",
                            {what, strides, tensor.shape});
  }
  const size_t count = element_count(tensor.shape);
  if (count == 0 || call.remote_of(tensor) != nullptr) return {};
  const size_t item = size_of(tensor.type);
  if (tensor.data == nullptr)
    return call.value_error("{} has {} elements, but its data is null", {what, count});
  if (reinterpret_cast<uintptr_t>(tensor.data) % std::min(item, alignof(int64_t)) != 0)
    return call.value_error("{} has data that is not aligned for {}", {what, name_of(tensor.type)});
  const double span = span_of(tensor);
  if (span * static_cast<double>(item) > std::min(static_cast<double>(PTRDIFF_MAX), 0x1p62))
    return call.value_error("{} spans {} elements, more than memory can hold", {what, span});
  return {};
}

Status refuse_type(const Call& call, const char* what, DataType type, TypeSet types) {
  Message message = call.message();
  message.add("{} must be ", {what});
  size_t left = 0;
  for (const ElementType& row : element_types) left += types.has(row.type) ? 1 : 0;
  for (const ElementType& row : element_types) {
    if (types.has(row.type)) message.add(--left == 1 ? "{} or " : "{}, ", {row.name});
  }
  message.add("got {}", {name_of(type)});
  return message.status(StatusCode::invalid_type);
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
  if (holds(type, value)) return {};
  return call.value_error("{} must be a whole number from {} to {} for {}, got {}",
                          {what, lowest(type), highest(type), name_of(type), value});
}

Status check_type(const Call& call, const char* what, DataType type, TypeSet types) {
  return types.has(type) ? Status{} : refuse_type(call, what, type, types);
}

Status check_temperature(const Call& call, double temperature) {
  if (temperature >= 1e-30 && temperature <= 1e30) return {};
  return call.value_error("temperature must be from 1e-30 to 1e30, got {}", {temperature});
}

Status check_input(const Call& call, const char* what, const ConstTensor& tensor, TypeSet types,
                   Slices slices) {
  if (types.has(tensor.type) && !is_built(tensor.type)) {
    return call.type_error("{} is {}, which was left out of this build of poolpack",
                           {what, name_of(tensor.type)});
  }
  return check_auxiliary(call, what, tensor, types, slices);
}

Status check_auxiliary(const Call& call, const char* what, const ConstTensor& tensor, TypeSet types,
                       Slices slices) {
  if (!types.has(tensor.type)) return refuse_type(call, what, tensor.type, types);
  POOLPACK_TRY(check_shape(call, what, tensor.shape));
  return check_memory(call, what, tensor, slices);
}

Status check_writable(const Call& call, const char* what, const ConstTensor& tensor) {
  if (!may_repeat_elements(tensor)) return {};
  return call.value_error(
      "{} is written to, but with the shape {} its strides {} may name an element twice",
      {what, tensor.shape, tensor.strides});
}

Status check_apart(const Call& call, const char* what, const ConstTensor& output,
                   const ConstTensor& other) {
  if (call.remote_of(output) != nullptr || call.remote_of(other) != nullptr ||
      !overlap(output, other))
    return {};
  return call.value_error("{} overlaps another argument; it needs memory of its own", {what});
}

Status check_output(const Call& call, const char* what, const Tensor& tensor, DataType type,
                    const Shape& shape, const std::initializer_list<const ConstTensor*>& others,
                    Slices slices) {
  const ConstTensor output = tensor;
  if (output.type != type) return refuse_type(call, what, output.type, {type});
  if (output.shape != shape)
    return call.value_error("{} must have the shape {}, got {}", {what, shape, output.shape});
  POOLPACK_TRY(check_memory(call, what, output, slices));
  POOLPACK_TRY(check_writable(call, what, output));
  for (const ConstTensor* other : others) {
    if (other != nullptr) POOLPACK_TRY(check_apart(call, what, output, *other));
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
  return is_half(input.type) && output.type == DataType::float32 ? output.type : input.type;
}

}  // namespace poolpack::detail
