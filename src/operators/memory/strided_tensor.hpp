// An operator sees a tensor with some of its axes joined, as `whole`. Where the strides of those
// axes do not join up too, a box of `whole` is several strided pieces of the tensor.
#pragma once

#include "operators/base/call.hpp"
#include "operators/memory/box.hpp"

namespace poolpack::detail {

class StridedTensor {
 public:
  /// `whole` has the tensor's axes in order, with neighbours joined and axes of size 1 put in or
  /// left out. A tensor of one axis may also be split.
  StridedTensor(const ConstTensor& tensor, const Box& whole);

  /// Whether every box of `whole` is one piece, with strides that are not negative.
  [[nodiscard]] bool is_regular() const;
  /// The elements in each contiguous run.
  [[nodiscard]] int64_t run_length() const;
  /// Bit a is set if axis a of `whole` does not continue into the last longer axis before it.
  [[nodiscard]] uint32_t seams() const;
  /// For a regular tensor: the steps of `whole`'s axes, for elements of `item` bytes.
  [[nodiscard]] Steps steps(size_t item) const;

  struct Piece {
    Box box;
    /// In the tensor, in elements. Negative amounts wrap.
    size_t offset;
    Steps strides;
    /// In the block, in bytes.
    size_t block_offset;
    Steps block_steps;
  };

  /// Visits the pieces of the tensor that a block's box covers.
  void for_each_piece(const Block& block, FunctionRef<void(const Piece&)> visit) const;

 private:
  /// An axis of the tensor, or several that continue into each other.
  struct Axis {
    int64_t size;
    int64_t stride;
    /// The axis of `whole` that it is part of, and how far one step goes along that.
    size_t owner;
    int64_t weight;
  };

  void cut(size_t index, Range range, const Block& block, Piece piece,
           FunctionRef<void(const Piece&)> visit) const;

  Box whole_;
  std::array<Axis, max_axes> axes_;
  size_t count_ = 0;
};

}  // namespace poolpack::detail
