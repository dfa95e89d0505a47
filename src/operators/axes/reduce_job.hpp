#pragma once

#include <bit>

#include "operators/axes/axis_tiling.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

/// What the plan of a reduction is given.
struct ReduceJob {
  const ConstTensor& input;
  const Tensor& output;
  AxisSet reduced;
  /// May be null. It goes with a single axis.
  const ConstTensor* mask;
  std::optional<uint64_t> ignored;

  [[nodiscard]] JoinedAxes axes(AxisSet seams) const {
    if (mask == nullptr) return JoinedAxes::of(input.shape, reduced, seams);
    return JoinedAxes::around(input.shape, static_cast<size_t>(std::countr_zero(reduced)));
  }
};

/// An input with its mask, if it has one.
class MaskedInput {
 public:
  MaskedInput(const Call& call, Plan& plan, const ReduceJob& job, const AxisTiling& tiling)
      : input_(call, plan, job.input, tiling.axes.whole, tiling.largest_chunk(),
               job.mask != nullptr ? Spacing::dense : Spacing::sliced) {
    if (job.mask == nullptr) return;
    const Box pixels = pixels_of(tiling.largest_chunk());
    mask_.emplace(call, plan, *job.mask, pixels_of(tiling.axes.whole), pixels);
    flags_ = plan.reserve(pixels.volume());
    masked_ = plan.reserve(tiling.largest_chunk().volume(), input_.item());
  }

  [[nodiscard]] bool has_mask() const { return mask_.has_value(); }

  /// With `blank` for each element that the mask leaves out.
  [[nodiscard]] Block read(const Task& task, const Box& chunk, uint64_t blank) const {
    const Block block = input_.read(task, chunk);
    if (!mask_) return block;
    const Call& call = task.call();
    flag_block(call, mask_->read(task, pixels_of(chunk)), task.array<uint8_t>(flags_));
    const Block masked = task[masked_].block(block.item, chunk);
    const uint8_t* flag = flags(task);
    const auto columns = static_cast<size_t>(chunk[2].size());
    if (masked.steps[1] >= 4 * cache_line) {
      // Long rows are quicker copied all at once, and then painted over.
      copy_block(block, masked);
      for (size_t row = 0, rows = static_cast<size_t>(pixels_of(chunk).volume()); row < rows;
           ++row) {
        if (flag[row] == 0)
          fill_lines(call, {nullptr, 0, masked.data + row * masked.steps[1], 0, columns, 1},
                     block.item, blank);
      }
      return masked;
    }
    StridedLoop(pixels_of(chunk), {&block.steps, &masked.steps}, StridedLoop::Run::none)
        .for_each([&](const LineBatch& batch) {
          call.moves().masks[std::countr_zero(block.item)].blank(
              {block.data + batch.offset[0], batch.step[0], masked.data + batch.offset[1],
               batch.step[1], columns, batch.lines},
              flag, blank);
          flag += batch.lines;
        });
    return masked;
  }

  /// Of the chunk that the task read last: 1 for each [outer, axis] that takes part, else 0.
  [[nodiscard]] const uint8_t* flags(const Task& task) const { return task.array<uint8_t>(flags_); }

 private:
  static Box pixels_of(Box box) {
    box.rank = 2;
    return box;
  }

  TensorAccess input_;
  std::optional<TensorAccess> mask_;
  Slot flags_;
  Slot masked_;
};

}  // namespace poolpack::detail
