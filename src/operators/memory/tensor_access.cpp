#include "operators/memory/tensor_access.hpp"

#include "operators/base/strides.hpp"

namespace poolpack::detail {
namespace {

bool has_long_runs(const ConstTensor& tensor, const StridedTensor& strided) {
  const int64_t run = strided.run_length();
  return run == static_cast<int64_t>(element_count(tensor.shape)) ||
         (run > 1 && run * static_cast<int64_t>(size_of(tensor.type)) >=
                         cache_budget(tuning::least_run_in_place));
}

}  // namespace

Placement::Placement(const Call& call, const ConstTensor& tensor, const Box& whole, Spacing loosest)
    : staged(call.remote_of(tensor) != nullptr) {
  if (staged || is_plain(tensor) || whole.empty()) return;
  const StridedTensor strided(tensor, whole);
  const int64_t run = strided.run_length();
  const int64_t row = whole[whole.rank - 1].end * (whole.rank > 1 ? whole[whole.rank - 2].end : 1);
  if (run < whole.volume()) spacing = run >= row ? Spacing::dense_rows : Spacing::sliced;
  staged = spacing > loosest || !strided.is_regular() || !has_long_runs(tensor, strided);
  if (staged) spacing = Spacing::dense;
}

uint32_t seams_of(const Call& call, const ConstTensor& tensor, const Box& whole) {
  if (is_plain(tensor) || call.remote_of(tensor) != nullptr) return 0;
  const StridedTensor strided(tensor, whole);
  return strided.is_regular() && has_long_runs(tensor, strided) ? strided.seams() : 0;
}

TensorAccess::TensorAccess(const Call& call, const ConstTensor& tensor, const Box& whole,
                           Spacing loosest)
    : remote_(call.remote_of(tensor)),
      // Blocks do not track constness; only an output is ever opened.
      tensor_(Block::dense(const_cast<void*>(tensor.data), size_of(tensor.type), whole)) {
  const Placement placement(call, tensor, whole, loosest);
  spacing_ = placement.spacing;
  if (placement.staged)
    strided_.emplace(tensor, whole);
  else if (spacing_ != Spacing::dense)
    tensor_.steps = StridedTensor(tensor, whole).steps(tensor_.item);
}

void TensorAccess::stage(Plan& plan, const Box& largest) {
  if (is_staged()) staging_ = plan.reserve(largest.volume(), tensor_.item);
}

Block TensorAccess::open(const Task& task, const Box& box) const {
  return is_staged() ? task[staging_].block(tensor_.item, box) : tensor_.part(box);
}

Block TensorAccess::read(const Task& task, const Box& box) const {
  const Block block = open(task, box);
  if (is_staged()) transfer(task.call(), block, Direction::in);
  return block;
}

void TensorAccess::close(const Task& task, const Block& block) const {
  if (is_staged()) transfer(task.call(), block, Direction::out);
}

void TensorAccess::transfer(const Call& call, const Block& block, Direction direction) const {
  strided_->for_each_piece(block, [&](const StridedTensor::Piece& piece) {
    const Passage passage(piece, block);
    if (remote_ != nullptr)
      passage.copy(call, *remote_, direction);
    else
      passage.copy(call.moves(), tensor_.data, direction);
  });
}

}  // namespace poolpack::detail
