// The checks that operators share. `what` is the argument's name in a message.
#pragma once

#include "operators/base/call.hpp"
#include "operators/base/element_types.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::detail {

/// Whether a tensor may have a pixel stride.
enum class Slices : uint8_t { refused, allowed };

Status check_shape(const Call& call, const char* what, const Shape& shape);

/// Each value must lie between `least` and `max_elements`.
Status check_range(const Call& call, const char* what, const List<int64_t>& values, int64_t least);

/// `per` completes "one for each…".
Status check_count(const Call& call, const char* what, size_t count, size_t needed,
                   const char* per);

/// Turns a negative axis into the one that it stands for.
Status check_axis(const Call& call, const char* what, int64_t given, size_t rank, size_t& axis);

Status check_value(const Call& call, const char* what, DataType type, double value);

Status check_temperature(const Call& call, double temperature);

/// For an output that may have one of several types, before `check_output`.
Status check_type(const Call& call, const char* what, DataType type, TypeSet types);

Status check_input(const Call& call, const char* what, const ConstTensor& tensor, TypeSet types,
                   Slices slices = Slices::refused);
/// For a mask, a footprint or indices, whose types no build leaves out.
Status check_auxiliary(const Call& call, const char* what, const ConstTensor& tensor, TypeSet types,
                       Slices slices = Slices::refused);

/// For a tensor that has been checked as an input, and is written to as well.
Status check_writable(const Call& call, const char* what, const ConstTensor& tensor);

/// That two tensors, which have been checked, do not overlap.
Status check_apart(const Call& call, const char* what, const ConstTensor& output,
                   const ConstTensor& other);

/// Checks an output, and that it overlaps none of `others`, which have been checked already.
Status check_output(const Call& call, const char* what, const Tensor& tensor, DataType type,
                    const Shape& shape, const std::initializer_list<const ConstTensor*>& others,
                    Slices slices = Slices::refused);

/// Checks an output of `int32` indices below `count`, which may be `uint8` if that holds them.
Status check_index_output(const Call& call, const Tensor& indices, const Shape& shape,
                          int64_t count, const ConstTensor& input);

/// The type of a result that may be `float32` for an input of halves.
DataType result_type(const ConstTensor& input, const Tensor& output);

}  // namespace poolpack::detail
