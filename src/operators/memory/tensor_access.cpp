#include "operators/memory/tensor_access.hpp"

#include "operators/base/strides.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

bool has_long_runs(const Call& call, const ConstTensor& tensor, const StridedTensor& strided) {
  const int64_t run = strided.run_length();
  return run == static_cast<int64_t>(element_count(tensor.shape)) ||
         (run > 1 && run * static_cast<int64_t>(size_of(tensor.type)) >=
                         call.scaled(tuning::least_run_in_place));
}

}  // namespace

Placement::Placement(const Call& call, const ConstTensor& tensor, const Box& whole, Spacing loosest)
    : staged(call.remote_of(tensor) != nullptr) {
  if (staged || is_plain(tensor) || whole.empty()) return;
  const StridedTensor strided(tensor, whole);
  const int64_t run = strided.run_length();
  const int64_t row = whole[whole.rank - 1].end * (whole.rank > 1 ? whole[whole.rank - 2].end : 1);
  if (run < whole.volume()) spacing = run >= row ? Spacing::dense_rows : Spacing::sliced;
  staged = spacing > loosest || !strided.is_regular() || !has_long_runs(call, tensor, strided);
  if (staged) spacing = Spacing::dense;
}

uint32_t seams_of(const Call& call, const ConstTensor& tensor, const Box& whole) {
  if (is_plain(tensor) || call.remote_of(tensor) != nullptr) return 0;
  const StridedTensor strided(tensor, whole);
  return strided.is_regular() && has_long_runs(call, tensor, strided) ? strided.seams() : 0;
}

TensorAccess::TensorAccess(const Call& call, const ConstTensor& tensor, const Box& whole,
                           const Box& largest, Scratch& scratch, Spacing loosest)
    : TensorAccess(call, tensor, whole, Buffer{}, loosest) {
  if (is_staged()) staging_ = scratch.buffer(largest.volume(), tensor_.item, gather_slack);
}

TensorAccess::TensorAccess(const Call& call, const ConstTensor& tensor, const Box& whole,
                           const Buffer& staging, Spacing loosest)
    : kernels_(call.kernels()),
      remote_(call.remote_of(tensor)),
      // Blocks do not track constness; only an output is ever opened.
      tensor_(Block::dense(const_cast<void*>(tensor.data), size_of(tensor.type), whole)) {
  const Placement placement(call, tensor, whole, loosest);
  if (placement.staged) {
    strided_.emplace(tensor, whole);
    staging_ = staging;
  } else if (placement.spacing != Spacing::dense) {
    tensor_.steps = StridedTensor(tensor, whole).steps(tensor_.item);
  }
}

Block TensorAccess::open(const Box& box) const {
  return is_staged() ? staging_.block(tensor_.item, box, gather_slack) : tensor_.part(box);
}

Block TensorAccess::read(const Box& box) const {
  const Block block = open(box);
  if (is_staged()) transfer(block, Direction::in);
  return block;
}

void TensorAccess::close(const Block& block) const {
  if (is_staged()) transfer(block, Direction::out);
}

void TensorAccess::transfer(const Block& block, Direction direction) const {
  strided_->for_each_piece(block, [&](const Piece& piece) {
    std::byte* staged = block.data + piece.block_offset;
    if (remote_ != nullptr)
      copy_remote(piece, staged, direction);
    else
      copy_local(piece, staged, direction, piece.box.volume() == block.box.volume());
  });
}

void TensorAccess::copy_remote(const Piece& piece, std::byte* staged, Direction direction) const {
  const StridedLoop loop(piece.box, {&piece.strides, &piece.block_steps},
                         StridedLoop::Run::strided);
  loop.for_each([&](const LineBatch& batch) {
    const size_t rows = batch.step[1] == batch.length * tensor_.item ? batch.lines : 1;
    for (size_t line = 0; line < batch.lines; line += rows) {
      const Transfer transfer{
          static_cast<int32_t>(piece.offset + batch.offset[0] + line * batch.step[0]),
          static_cast<uint32_t>(batch.length),
          static_cast<uint32_t>(rows),
          static_cast<int32_t>(batch.step[0]),
          staged + batch.offset[1] + line * batch.step[1],
          batch.length == 1 ? 1 : static_cast<int32_t>(batch.unit[0])};
      if (direction == Direction::in)
        remote_->read(transfer);
      else
        remote_->write(transfer);
    }
  });
}

void TensorAccess::copy_local(const Piece& piece, std::byte* staged, Direction direction,
                              bool only) const {
  const size_t item = tensor_.item;
  // A pixel is as many of the last axes as are contiguous on both sides.
  Box pixels = piece.box;
  size_t size = item;
  for (; pixels.rank != 0; size *= static_cast<size_t>(pixels[--pixels.rank].end)) {
    const size_t last = pixels.rank - 1;
    const bool continues = piece.strides[last] * item == size && piece.block_steps[last] == size;
    if (pixels[last].end != 1 && !continues) break;
  }

  const StridedLoop loop(pixels, {&piece.strides, &piece.block_steps}, StridedLoop::Run::none);
  loop.for_each([&](const LineBatch& batch) {
    std::byte* there =
        tensor_.data + static_cast<ptrdiff_t>((piece.offset + batch.offset[0]) * item);
    std::byte* here = staged + batch.offset[1];
    const size_t step = batch.step[0] * item;
    // The kernel's junk would spoil another piece.
    const bool gathers = only && size < step && step < tuning::least_run_in_place;
    if (direction == Direction::out)
      copy_lines({here, batch.step[1], there, step, size, batch.lines});
    else if (gathers)
      kernels_.gather({there, 0, here, 0, batch.lines, 1}, size, step);
    else
      copy_lines({there, step, here, batch.step[1], size, batch.lines});
  });
}

}  // namespace poolpack::detail
