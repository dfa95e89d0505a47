#include "tensors.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <cstring>

#include "operators/base/element_types.hpp"

namespace poolpack::python {
namespace {

using detail::element_types;
using detail::ElementType;
using detail::NumberKind;
using nb::dlpack::dtype_code;

dtype_code code_of(const ElementType& row) {
  if (row.type == DataType::bfloat16) return dtype_code::Bfloat;
  if (row.kind == NumberKind::floating) return dtype_code::Float;
  return row.kind == NumberKind::signed_integer ? dtype_code::Int : dtype_code::UInt;
}

std::optional<DataType> type_of(nb::dlpack::dtype dtype, bool writes) {
  const auto code = static_cast<dtype_code>(dtype.code);
  if (code == dtype_code::Bool && !writes) return DataType::uint8;
  for (const ElementType& row : element_types) {
    if (code == code_of(row) && dtype.bits == 8 * row.size && dtype.lanes == 1) return row.type;
  }
  return std::nullopt;
}

}  // namespace

Tensor Tensors::borrow(Key key, nb::handle object, bool writes) {
  nb::ndarray<nb::ro>& array = borrowed_.at(count_++);
  nb::ndarray<> writable;
  const bool is_array = object && (writes ? nb::try_cast(object, writable, false)
                                          : nb::try_cast(object, array, false));
  if (is_array && writes) array = nb::ndarray<nb::ro>(writable);
  const std::optional<DataType> type = is_array ? type_of(array.dtype(), writes) : std::nullopt;
  if (!type) {
    const nb::object kind = object ? nb::getattr(object, "dtype", object.type()) : nb::none();
    given_.fail(StatusCode::invalid_type,
                std::string(key) + (writes ? " must be a writable array" : " must be an array") +
                    " of integers or of floats of up to 64 bits, got " + nb::str(kind).c_str() +
                    "; convert it, as with .astype('float64')");
  }
  Tensor tensor{.data = const_cast<void*>(array.data()), .type = *type};
  int64_t dense_stride = 1;
  bool is_dense = true;
  for (size_t axis = array.ndim(); axis-- > 0;) {
    is_dense = is_dense && (array.shape(axis) == 1 || array.stride(axis) == dense_stride);
    dense_stride *= static_cast<int64_t>(array.shape(axis));
  }
  for (size_t axis = 0; axis < array.ndim(); ++axis) {
    tensor.shape.push_back(static_cast<int64_t>(array.shape(axis)));
    if (!is_dense) tensor.strides.push_back(array.stride(axis));
  }
  return tensor;
}

ConstTensor Tensors::read(Key key) { return borrow(key, given_[key], false); }

Tensor Tensors::write(Key key, nb::handle array) {
  results_.append(array);
  return borrow(key, array, true);
}

Tensor Tensors::make(const Shape& shape, DataType type) {
  nb::list sizes;
  for (const int64_t size : shape) sizes.append(size);
  const nb::object array = empty_(sizes, detail::name_of(type));
  if (PyObject_CheckBuffer(array.ptr()) == 0) return write("out", array);
  // Only its address is not known yet, and that costs a fraction of what DLPack does.
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_WRITABLE) != 0) throw nb::python_error();
  const Tensor tensor{buffer.buf, type, shape};
  PyBuffer_Release(&buffer);
  results_.append(array);
  return tensor;
}

std::optional<DataType> Tensors::named_type(Key key) const {
  using enum DataType;
  if (!given_[key]) return std::nullopt;
  if (key == "index_type") return given_.choice(key, {"int32", "uint8"}) == 0 ? int32 : uint8;
  return given_.choice(key, {"float32", "float64"}) == 0 ? float32 : float64;
}

Tensor Tensors::result(const Shape& shape, DataType usual, Key type_key, size_t count) {
  const std::optional<DataType> named = named_type(type_key);
  const nb::handle out = given_["out"];
  if (!out) return make(shape, named.value_or(usual));

  if (nb::len(out) != count) {
    given_.fail(StatusCode::invalid_type, "out must have an array for each of the " +
                                              std::to_string(count) + " results, got " +
                                              std::to_string(nb::len(out)));
  }
  const Tensor tensor = write("out", out[results_.size()]);
  if (named && tensor.type != *named) {
    given_.fail(StatusCode::invalid_type, std::string(type_key) + " is " + detail::name_of(*named) +
                                              ", but out is " + detail::name_of(tensor.type));
  }
  return tensor;
}

void Tensors::hand_over(const ConstTensor& tensor) {
  const Tensor copy = make(tensor.shape, tensor.type);
  const size_t bytes = element_count(tensor.shape) * size_of(tensor.type);
  if (bytes != 0) std::memcpy(copy.data, tensor.data, bytes);
}

}  // namespace poolpack::python
