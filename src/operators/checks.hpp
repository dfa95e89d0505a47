// The checks that operators share. `what` is the argument's name in a message.
#pragma once

#include "operators/call.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::detail {

/// A set of element types, and its name in a message.
struct Types {
  uint32_t bits;
  const char* names;
};
inline constexpr Types float_types{0b0000'0011, "float32 or float16"};
inline constexpr Types element_types{0b0001'1111, "float32, float16, uint8, int8 or int16"};
inline constexpr Types movable_types{0b0011'1111, "float32, float16, uint8, int8, int16 or int32"};
inline constexpr Types integer_types{0b1111'1100, "an integer type"};
inline constexpr Types index_types{0b1110'0000, "int32, uint32 or int64"};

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

Status check_input(const Call& call, const char* what, const ConstTensor& tensor, Types types,
                   Slices slices = Slices::refused);

/// Checks an output, and that it overlaps none of `others`, which have been checked already.
Status check_output(const Call& call, const char* what, const Tensor& tensor, DataType type,
                    const Shape& shape, std::initializer_list<const ConstTensor*> others,
                    Slices slices = Slices::refused);

/// Checks an output of `int32` indices below `count`, which may be `uint8` if that holds them.
Status check_index_output(const Call& call, const Tensor& indices, const Shape& shape,
                          int64_t count, const ConstTensor& input);

/// The type of a result that may be `float32` for a `float16` input.
DataType result_type(const ConstTensor& input, const Tensor& output);

}  // namespace poolpack::detail
