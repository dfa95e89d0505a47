// An operator sees a tensor with some of its axes joined, as `whole`. Where the strides of those
// axes do not join up too, a box of `whole` is several strided pieces of the tensor.
#pragma once

#include "operators/base/call.hpp"
#include "operators/base/strides.hpp"
#include "operators/memory/box.hpp"

namespace poolpack::detail {

class StridedTensor {
 public:
  /// `whole` has the tensor's axes in order, with neighbours joined and axes of size 1 put in or
  /// left out. A tensor of one axis may also be split.
  StridedTensor(const ConstTensor& tensor, const Box& whole) : whole_(whole) {
    if (whole.empty()) return;
    if (is_plain(tensor) || tensor.shape.size() == 1) {
      const Steps dense = Block::dense(nullptr, 1, whole).steps;
      const int64_t unit = tensor.strides.empty() ? 1 : tensor.strides[0];
      for (size_t owner = 0; owner < whole.rank; ++owner) {
        if (whole[owner].end > 1)
          axes_[count_++] = {whole[owner].end, static_cast<int64_t>(dense[owner]) * unit, owner, 1};
      }
      return;
    }
    const List<int64_t> strides = strides_of(tensor);
    size_t next = 0;
    for (size_t owner = 0; owner < whole.rank; ++owner) {
      for (int64_t weight = whole[owner].end; weight > 1; ++next) {
        const int64_t size = tensor.shape[next];
        POOLPACK_ASSERT(next < tensor.shape.size() && weight % size == 0);
        if (size == 1) continue;
        weight = weight == size ? 1 : weight / size;
        Axis axis{size, strides[next], owner, weight};
        if (count_ != 0 && axes_[count_ - 1].owner == owner &&
            axes_[count_ - 1].stride == size * axis.stride)
          axis.size *= axes_[--count_].size;
        axes_[count_++] = axis;
      }
    }
  }

  /// Whether every box of `whole` is one piece, with strides that are not negative.
  [[nodiscard]] bool is_regular() const {
    for (size_t i = 0; i < count_; ++i) {
      if (axes_[i].weight != 1 || axes_[i].stride < 0) return false;
    }
    return true;
  }

  /// The elements in each contiguous run.
  [[nodiscard]] int64_t run_length() const {
    int64_t length = 1;
    for (size_t i = count_; i > 0 && axes_[i - 1].stride == length; --i)
      length *= axes_[i - 1].size;
    return length;
  }

  /// Bit a is set if axis a of `whole` does not continue into the last longer axis before it.
  [[nodiscard]] uint32_t seams() const {
    uint32_t seams = 0;
    for (size_t i = 1; i < count_; ++i) {
      const Axis& axis = axes_[i];
      if (axes_[i - 1].owner != axis.owner && axes_[i - 1].stride != axis.size * axis.stride)
        seams |= 1U << axis.owner;
    }
    return seams;
  }

  /// For a regular tensor: the steps of `whole`'s axes, for elements of `item` bytes.
  [[nodiscard]] Steps steps(size_t item) const {
    Steps steps{};
    // An axis of size 1 continues those after it, as in a dense tensor.
    size_t step = item;
    for (size_t owner = whole_.rank, i = count_; owner-- > 0;) {
      if (i != 0 && axes_[i - 1].owner == owner)
        step = static_cast<size_t>(axes_[--i].stride) * item;
      steps[owner] = step;
      step *= static_cast<size_t>(whole_[owner].end);
    }
    return steps;
  }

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
  void for_each_piece(const Block& block, FunctionRef<void(const Piece&)> visit) const {
    POOLPACK_ASSERT(whole_.contains(block.box));
    if (count_ == 0) return visit({Box::of(1, {1}), 0, {1}, 0, {block.item}});
    cut(0, block.box[axes_[0].owner], block, {{count_, {}}, 0, {}, 0, {}}, visit);
  }

 private:
  /// An axis of the tensor, or several that continue into each other.
  struct Axis {
    int64_t size;
    int64_t stride;
    /// The axis of `whole` that it is part of, and how far one step goes along that.
    size_t owner;
    int64_t weight;
  };

  // A range of joined axes is a partial step of the outer one, some whole steps, and a partial one.
  void cut(size_t index, Range range, const Block& block, Piece piece,
           FunctionRef<void(const Piece&)> visit) const {
    const Axis& axis = axes_[index];
    const size_t offset = piece.offset;
    piece.strides[index] = static_cast<size_t>(axis.stride);
    piece.block_steps[index] = static_cast<size_t>(axis.weight) * block.steps[axis.owner];
    for (int64_t at = range.begin; at < range.end;) {
      const int64_t into = at % axis.weight;
      const int64_t whole_steps = into == 0 ? (range.end - at) / axis.weight : 0;
      const Range inner{into, std::min(axis.weight, into + range.end - at)};
      piece.box[index] = {0, std::max<int64_t>(whole_steps, 1)};
      piece.offset = offset + static_cast<size_t>(at / axis.weight) * piece.strides[index];
      if (index + 1 == count_)
        visit(piece);
      else
        cut(index + 1, axis.weight > 1 ? inner : block.box[axes_[index + 1].owner], block, piece,
            visit);
      const int64_t done = piece.box[index].end * inner.size();
      at += done;
      piece.block_offset += static_cast<size_t>(done) * block.steps[axis.owner];
    }
  }

  Box whole_;
  std::array<Axis, max_axes> axes_;
  size_t count_ = 0;
};

}  // namespace poolpack::detail
