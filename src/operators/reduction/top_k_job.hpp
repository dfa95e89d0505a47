// What the two plans of top_k share.
#pragma once

#include "operators/axes/axis_tiling.hpp"
#include "operators/base/selector.hpp"

namespace poolpack::detail {

struct TopJob {
  const ConstTensor& input;
  const Tensor& values;
  const Tensor& indices;
  /// [outer, axis, inner].
  JoinedAxes axes;
  int64_t k;
  Ranking ranking;
};

/// For many short lines, and k up to `top_lines_limit`.
Status top_by_insertion(const Call& call, const TopJob& job);
Status top_by_selection(const Call& call, const TopJob& job);

/// Some places of some lines, in both outputs.
struct TopResults {
  static constexpr uint32_t no_index = UINT32_MAX;

  /// The line and the place count within the blocks. `Word` is as wide as the input's elements.
  template <class Word>
  void put(size_t outer, size_t place, size_t column, uint32_t index, Word bits) const {
    std::byte* const value = values + outer * value_steps[0] + place * value_steps[1];
    if (sizeof(Word) == 2 && widened)
      store(value + column * sizeof(float), widen_half(bits, *widened));
    else
      store(value + column * sizeof(Word), bits);
    store(indices + outer * index_steps[0] + place * index_steps[1] + column * sizeof index, index);
  }

  std::byte* values;
  std::byte* indices;
  std::array<size_t, 2> value_steps;
  std::array<size_t, 2> index_steps;
  /// The type of halves that are written as floats.
  std::optional<DataType> widened;
};

class TopOutputs {
 public:
  /// For tiles of `tiling`, and at most so many of their places at once.
  TopOutputs(const Call& call, Plan& plan, const TopJob& job, const AxisTiling& tiling,
             int64_t places)
      : values_(call, plan, job.values, with_axis(job.axes.whole, {0, job.k}),
                with_axis(tiling.largest_chunk(), {0, places})),
        indices_(call, plan, job.indices, with_axis(job.axes.whole, {0, job.k}),
                 with_axis(tiling.largest_chunk(), {0, places})) {
    if (job.values.type != job.input.type) widened_ = job.input.type;
  }

  void write(const Task& task, const Box& tile, Range places,
             FunctionRef<void(TopResults)> fill) const {
    const Block values = values_.open(task, with_axis(tile, places));
    const Block indices = indices_.open(task, values.box);
    fill({values.data,
          indices.data,
          {values.steps[0], values.steps[1]},
          {indices.steps[0], indices.steps[1]},
          widened_});
    values_.close(task, values);
    indices_.close(task, indices);
  }

 private:
  TensorAccess values_;
  TensorAccess indices_;
  std::optional<DataType> widened_;
};

}  // namespace poolpack::detail
