#include "operators/memory/passage.hpp"

#include <bit>

#include "operators/base/tuning.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// For distances that wrap if they are negative.
std::byte* moved_by(std::byte* address, size_t distance) {
  return address + static_cast<ptrdiff_t>(distance);
}

/// Whether pieces of `bytes` that start `pitch` bytes apart cross faster with their gaps.
bool are_close(size_t bytes, uint64_t pitch) {
  const size_t cost = std::min((bytes + 3) / 4 * tuning::looped_word_cost, tuning::crossing_cost);
  // Out and back, a span is copied twice.
  return 2 * pitch <= cost;
}

}  // namespace

Passage::Passage(const StridedTensor::Piece& piece, const Block& block, Gaps gaps)
    : Passage(block.item, 1, piece.offset, block.data + piece.block_offset) {
  for (size_t i = piece.box.rank; i-- > 0;) {
    const Axis axis{static_cast<size_t>(piece.box[i].end), piece.strides[i], piece.block_steps[i]};
    if (gaps == Gaps::copied && rank_ == 0 && axis.step == uint64_t{axis.stride} * item_)
      run_ += (axis.count - 1) * axis.stride;
    else
      add(axis);
  }
}

void Passage::add(Axis axis) {
  if (axis.count == 1) return;
  if (static_cast<ptrdiff_t>(axis.stride) < 0) {
    offset_ += (axis.count - 1) * axis.stride;
    staged_ = moved_by(staged_, (axis.count - 1) * axis.step);
    axis = {axis.count, 0 - axis.stride, 0 - axis.step};
  }
  if (axis.stride == run_ && axis.step == run_ * item_) {
    run_ *= axis.count;
    return;
  }
  for (Axis& inner : std::span(axes_.data(), rank_)) {
    if (axis.stride == inner.count * inner.stride && axis.step == inner.count * inner.step) {
      inner.count *= axis.count;
      return;
    }
  }
  size_t place = rank_++;
  for (; place > 0 && axes_[place - 1].stride > axis.stride; --place)
    axes_[place] = axes_[place - 1];
  axes_[place] = axis;
}

// Lines go along the first axis that is long, or else along the longest.
void Passage::for_each_line(Visit visit) const {
  Axis line = rank_ == 0 ? Axis{1, 0, 0} : axes_[0];
  std::array<Axis, max_axes> outer = axes_;
  for (size_t i = 1; i < rank_ && line.count < tuning::long_line; ++i) {
    if (outer[i].count > line.count) std::swap(line, outer[i]);
  }

  std::array<size_t, max_axes> done{};
  size_t offset = offset_;
  size_t distance = 0;
  for (;;) {
    visit(offset, moved_by(staged_, distance), line);
    for (size_t i = 1;; ++i) {
      if (i >= rank_) return;
      offset += outer[i].stride;
      distance += outer[i].step;
      if (++done[i] < outer[i].count) break;
      offset -= done[i] * outer[i].stride;
      distance -= done[i] * outer[i].step;
      done[i] = 0;
    }
  }
}

bool Passage::transpose(const MoveKernels& kernels, std::byte* tensor, Direction direction) const {
  const Axis& along = axes_[0];
  if (along.stride != 1 || static_cast<ptrdiff_t>(along.step) < 0) return false;
  Axis across{};
  Passage planes(item_, run_, offset_, staged_);
  for (size_t i = 1; i < rank_; ++i) {
    if (axes_[i].step == item_)
      across = axes_[i];
    else
      planes.add(axes_[i]);
  }
  if (std::min(along.count, across.count) < transposed_bytes) return false;

  const size_t pitch = across.stride * item_;
  planes.for_each_line([&](size_t offset, std::byte* staged, const Axis& line) {
    for (size_t i = 0; i < line.count; ++i) {
      std::byte* there = moved_by(tensor, (offset + i * line.stride) * item_);
      std::byte* here = moved_by(staged, i * line.step);
      kernels.transpose[std::countr_zero(item_)](
          direction == Direction::in
              ? Lines{there, pitch, here, along.step, along.count, across.count}
              : Lines{here, along.step, there, pitch, across.count, along.count});
    }
  });
  return true;
}

void Passage::copy(const MoveKernels& kernels, std::byte* tensor, Direction direction) const {
  if (transpose(kernels, tensor, direction)) return;
  const size_t size = run_ * item_;
  // The gathering kernel may write junk after its runs, so the last few are left to cover that.
  const size_t left = gather_slack / size + 1;
  for_each_line([&](size_t offset, std::byte* here, const Axis& line) {
    std::byte* there = moved_by(tensor, offset * item_);
    const size_t pitch = line.stride * item_;
    if (direction == Direction::out)
      return copy_lines({here, line.step, there, pitch, size, line.count});
    size_t done = 0;
    if (line.step == size && size < pitch &&
        (pitch < tuning::least_run_in_place || (size > 16 && size < tuning::crossing_cost)) &&
        line.count > left) {
      done = line.count - left;
      kernels.gather({there, 0, here, 0, done, 1}, size, pitch);
    }
    copy_lines(
        {there + done * pitch, pitch, here + done * size, line.step, size, line.count - done});
  });
}

void Passage::cross(Remote& remote, Direction direction) const {
  for_each_line([&](size_t offset, std::byte* here, const Axis& line) {
    const Transfer transfer{static_cast<int32_t>(offset),
                            static_cast<uint32_t>(run_),
                            static_cast<uint32_t>(line.count),
                            static_cast<int32_t>(line.stride),
                            here,
                            static_cast<int32_t>(line.step)};
    if (direction == Direction::in)
      remote.read(transfer);
    else
      remote.write(transfer);
  });
}

// Not inlined, so that local copies do not have the room on their stack.
[[gnu::noinline]] void Passage::copy(const Call& call, Remote& remote, Direction direction) const {
  const size_t size = run_ * item_;
  const Axis& first = axes_[0];
  const bool is_sparse_line = (rank_ == 1 || first.count >= tuning::long_line) &&
                              !are_close(size, uint64_t{first.stride} * item_);
  if (rank_ == 0 || 2 * size >= tuning::crossing_cost || is_sparse_line)
    return cross(remote, direction);
  alignas(cache_line) std::byte room[tuning::relay_bytes];
  relay(call, remote, direction, room);
}

// The elements cross in the tensor's order, in spans as long as can be, and are rearranged on this
// side. A span takes in the first axes, with their gaps if those are small.
void Passage::relay(const Call& call, Remote& remote, Direction direction, std::byte* room) const {
  Passage far(item_, run_, offset_, room);
  Passage near(item_, run_, 0, staged_);
  // Writing a gap back would undo what another thread wrote there.
  const bool takes_gaps = direction == Direction::in || !remote.is_shared();
  size_t wanted = run_;
  size_t held = run_;
  for (const auto [count, stride, step] : std::span(axes_.data(), rank_)) {
    const bool spans =
        far.rank_ == 0 &&
        (stride <= held || (takes_gaps && are_close(wanted * item_, uint64_t{stride} * item_)));
    const size_t pitch = spans ? stride : held;
    near.add({count, pitch, step});
    held += (count - 1) * pitch;
    wanted *= count;
    if (spans)
      far.run_ = held;
    else
      far.add({count, stride, pitch * item_});
  }

  if (rank_ != 0 && held > static_cast<size_t>(cache_budget(tuning::relay_bytes)) / item_) {
    Passage rest = *this;
    const auto [count, stride, step] = axes_[--rest.rank_];
    for (const size_t share : {count / 2, count - count / 2}) {
      Passage half = rest;
      if (share > 1) half.axes_[half.rank_++].count = share;
      half.relay(call, remote, direction, room);
      rest.offset_ += share * stride;
      rest.staged_ = moved_by(rest.staged_, share * step);
    }
    return;
  }
  if (direction == Direction::in || held > wanted) far.cross(remote, Direction::in);
  near.copy(call.moves(), room, direction);
  if (direction == Direction::out) far.cross(remote, Direction::out);
}

}  // namespace poolpack::detail
