#include "operators/port.hpp"

#include "operators/remote.hpp"
#include "operators/sweep.hpp"

namespace poolpack::detail {

Port::Port(const ConstTensor& tensor, const Box& whole, const Box& largest, Scratch& scratch)
    : Port(tensor, whole,
           scratch.take(tensor.remote != nullptr
                            ? largest.volume() * static_cast<int64_t>(size_of(tensor.type))
                            : 0)) {}

Port::Port(const ConstTensor& tensor, const Box& whole, std::byte* staging)
    : remote_(tensor.remote) {
  const size_t item = size_of(tensor.type);
  Box wider = whole;
  if (tensor.pixel_stride != 0) wider[whole.rank - 1].end = tensor.pixel_stride;
  // Blocks do not track constness; only an output's port is ever opened.
  tensor_ = remote_ != nullptr ? Block::dense(staging, 1, wider)
                               : Block::dense(const_cast<void*>(tensor.data), item, wider);
  tensor_.item = item;
}

Block Port::open(const Box& box) const {
  return remote_ != nullptr ? Block::dense(tensor_.data, tensor_.item, box) : tensor_.part(box);
}

Block Port::read(const Box& box) const {
  const Block block = open(box);
  transfer(block, true);
  return block;
}

void Port::close(const Block& block) const { transfer(block, false); }

void Port::transfer(const Block& block, bool inward) const {
  if (remote_ == nullptr) return;
  size_t corner = 0;
  for (size_t axis = 0; axis < block.box.rank; ++axis)
    corner += static_cast<size_t>(block.box[axis].begin) * tensor_.steps[axis];
  Sweep(block.box, {&tensor_.steps, &block.steps}).for_each([&](const Slab& slab) {
    const Transfer piece{static_cast<uint32_t>(corner + slab.offset[0]),
                         static_cast<uint32_t>(slab.length), static_cast<uint32_t>(slab.lines),
                         static_cast<uint32_t>(slab.step[0]), block.data + slab.offset[1]};
    if (inward)
      remote_->read(piece);
    else
      remote_->write(piece);
  });
}

}  // namespace poolpack::detail
