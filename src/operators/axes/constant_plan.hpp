#pragma once

#include "operators/memory/block_ops.hpp"
#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {

/// For an empty axis: every element of an output is the same.
class ConstantPlan final : public Plan {
 public:
  static constexpr size_t most_outputs = 7;
  using Values = std::array<uint64_t, most_outputs>;

  /// The outputs have one shape.
  ConstantPlan(const Call& call, std::span<const Tensor> outputs, const Values& bits)
      : tiles_(
            Grid::of_at_most(cache_budget(tuning::tile_bytes / int64_t{sizeof(double)}),
                             Box::of(1, {static_cast<int64_t>(element_count(outputs[0].shape))}))),
        bits_(bits) {
    for (size_t i = 0; i < outputs.size(); ++i)
      outputs_[i].emplace(call, *this, outputs[i], tiles_.whole, tiles_.largest());
  }

 private:
  Status run(const Task& task) const override {
    tiles_.for_each([&](const Box& tile) {
      for (size_t i = 0; i < outputs_.size() && outputs_[i]; ++i) {
        const Block block = outputs_[i]->open(task, tile);
        fill_block(task.call(), block, bits_[i]);
        outputs_[i]->close(task, block);
      }
    });
    return {};
  }

  Grid tiles_;
  std::array<std::optional<TensorAccess>, most_outputs> outputs_;
  Values bits_;
};

}  // namespace poolpack::detail
