// A call's arrays, which it borrows through DLPack or the buffer protocol, and the results it
// makes.
#pragma once

#include <nanobind/ndarray.h>

#include "arguments.hpp"

namespace poolpack::python {

class Tensors {
 public:
  /// `empty(shape, type's name)` makes a result.
  Tensors(const Arguments& given, nb::handle empty) : given_(given), empty_(empty) {}

  /// `bool` is read as `uint8`.
  ConstTensor read(Key key);
  Tensor write(Key key, nb::handle array);

  /// The next of `count` results: its entry of `out`, or else a new array. Its type is what the
  /// keyword `type_key` names, or else that of `out`, or else `usual`.
  Tensor result(const Shape& shape, DataType usual, Key type_key = {}, size_t count = 1);
  /// Makes a copy of a dense tensor the next result.
  void hand_over(const ConstTensor& tensor);

  [[nodiscard]] const nb::list& results() const { return results_; }

 private:
  Tensor borrow(Key key, nb::handle object, bool writes);
  Tensor make(const Shape& shape, DataType type);
  [[nodiscard]] std::optional<DataType> named_type(Key key) const;

  const Arguments& given_;
  nb::handle empty_;
  nb::list results_;
  /// As many as an operator has tensors.
  std::array<nb::ndarray<nb::ro>, 8> borrowed_;
  size_t count_ = 0;
};

}  // namespace poolpack::python
