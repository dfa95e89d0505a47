// Blocks from one element type to another, as `ConversionKernels` has it: from any type to float32
// or float64, from those to any float, and from float64 to integers of up to 32 bits.
#pragma once

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

using Converter = void (*)(const Lines&);

/// What comes from float32 or float64 has canonical NaNs, even if its type stays.
inline Converter converter(const Call& call, DataType from, DataType to) {
  if (from == DataType::float32) return call.kernels<ConversionKernels>(to).from_floats;
  if (from == DataType::float64) return call.kernels<ConversionKernels>(to).from_doubles;
  const ConversionKernels& kernels = call.kernels<ConversionKernels>(from);
  return to == DataType::float32 ? kernels.to_floats : kernels.to_doubles;
}

/// A dense copy in `buffer`.
inline Block converted(const Call& call, const Block& block, DataType from, DataType to,
                       const Buffer& buffer) {
  const Block copy = buffer.block(size_of(to), block.box);
  for_lines(block, copy, converter(call, from, to));
  return copy;
}

}  // namespace poolpack::detail
