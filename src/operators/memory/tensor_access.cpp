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
  if (is_plain(tensor) || whole.empty()) return;
  const StridedTensor strided(tensor, whole);
  const int64_t run = strided.run_length();
  const int64_t row = whole[whole.rank - 1].end * (whole.rank > 1 ? whole[whole.rank - 2].end : 1);
  if (run < whole.volume()) spacing = run >= row ? Spacing::dense_rows : Spacing::sliced;
  if (spacing <= loosest && strided.is_regular() && has_long_runs(tensor, strided)) return;
  staged = true;
  spacing = Spacing::dense;
}

uint32_t seams_of(const ConstTensor& tensor) {
  if (is_plain(tensor)) return 0;
  Sizes sizes{};
  std::ranges::copy(tensor.shape, sizes.begin());
  const StridedTensor strided(tensor, Box::of(tensor.shape.size(), sizes));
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
  if (!is_staged()) return;
  keeps_gaps_ = spacing_ != Spacing::dense;
  const int64_t volume = largest.volume();
  const int64_t most_gaps = cache_budget(2 * tuning::tile_bytes) / static_cast<int64_t>(item());
  staging_ = plan.reserve(volume + (keeps_gaps_ ? std::min(2 * volume, most_gaps) : 0), item());
}

Block TensorAccess::open(const Task& task, const Box& box) const {
  return is_staged() ? task[staging_].block(tensor_.item, box) : tensor_.part(box);
}

Block TensorAccess::read(const Task& task, const Box& box) const {
  if (keeps_gaps_) return read_with_gaps(task, box);
  const Block block = open(task, box);
  load(task, block);
  return block;
}

// From the last axis on, the block takes the tensor's own steps for as long as the gaps are small
// and there is room. The remaining axes are packed.
Block TensorAccess::read_with_gaps(const Task& task, const Box& box) const {
  const Buffer room = task[staging_];
  Block block = room.block(item(), box);
  const Steps strides = strided_->steps(1);
  auto repeats = static_cast<uint64_t>(box.volume());
  uint64_t pitch = item();
  bool is_one_span = true;
  for (size_t axis = box.rank; axis-- > 0;) {
    const auto count = static_cast<uint64_t>(box[axis].size());
    const uint64_t step = uint64_t{strides[axis]} * item();
    if (count > 1) {
      is_one_span = is_one_span && step >= pitch && step - pitch <= tuning::crossing_cost &&
                    step * repeats <= static_cast<uint64_t>(room.bytes);
      if (is_one_span) pitch = step;
    }
    block.steps[axis] = static_cast<size_t>(pitch);
    pitch *= count;
    repeats /= count;
  }
  if (!block.is_dense()) note_path("staged with gaps");
  transfer(task.call(), block, Direction::in, Gaps::copied);
  return block;
}

void TensorAccess::load(const Task& task, const Block& block) const {
  if (is_staged()) transfer(task.call(), block, Direction::in);
}

void TensorAccess::close(const Task& task, const Block& block) const {
  if (is_staged()) transfer(task.call(), block, Direction::out);
}

void TensorAccess::transfer(const Call& call, const Block& block, Direction direction,
                            Gaps gaps) const {
  strided_->for_each_piece(block, [&](const StridedTensor::Piece& piece) {
    const Passage passage(piece, block, gaps);
    if (remote_ != nullptr)
      passage.copy(call, *remote_, direction);
    else
      passage.copy(call.moves(), tensor_.data, direction);
  });
}

}  // namespace poolpack::detail
