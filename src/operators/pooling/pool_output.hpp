// A pooling's way to a result. Under a `min_count`, the windows at the ends of an axis may have no
// tap. A plan's geometry leaves those out, and their outputs are a margin around its own.
#pragma once

#include "operators/memory/block_ops.hpp"
#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {

class PoolOutput {
 public:
  /// `live` is the part of `whole` that the plan computes, which may be empty.
  PoolOutput(const Call& call, const Tensor& tensor, const Box& whole, const Box& live,
             Spacing loosest = Spacing::sliced)
      : tensor_(call, tensor, whole, loosest), whole_(whole), live_(live) {}

  void stage(Plan& plan, const Box& largest) {
    tensor_.stage(plan, Box::of(1, {std::max(largest.volume(), has_margins() ? piece() : 0)}));
  }

  [[nodiscard]] bool is_staged() const { return tensor_.is_staged(); }
  [[nodiscard]] Spacing spacing() const {
    return std::max(tensor_.spacing(), has_margins() ? Spacing::dense_rows : Spacing::dense);
  }

  /// The positions of these two count from the first that is live.
  [[nodiscard]] Block open(const Task& task, const Box& tile) const {
    Block block = tensor_.open(task, placed(tile));
    block.box = tile;
    return block;
  }
  void close(const Task& task, Block block) const {
    block.box = placed(block.box);
    tensor_.close(task, block);
  }

  void fill_margins(const Task& task, uint64_t bits) const {
    const auto fill = [&](const Box& margin) {
      Grid::of_at_most(piece(), margin).for_each([&](const Box& box) {
        const Block block = tensor_.open(task, box);
        fill_block(task.call(), block, bits);
        tensor_.close(task, block);
      });
    };
    if (live_.empty())
      fill(whole_);
    else if (has_margins())
      for_each_margin(whole_, live_, fill);
  }

 private:
  [[nodiscard]] bool has_margins() const { return !live_.contains(whole_); }
  [[nodiscard]] int64_t piece() const {
    return divide_up(cache_budget(tuning::tile_bytes), static_cast<int64_t>(tensor_.item()));
  }
  [[nodiscard]] Box placed(Box box) const {
    for (size_t axis = 0; axis < box.rank; ++axis)
      box[axis] = {box[axis].begin + live_[axis].begin, box[axis].end + live_[axis].begin};
    return box;
  }

  TensorAccess tensor_;
  Box whole_;
  Box live_;
};

}  // namespace poolpack::detail
