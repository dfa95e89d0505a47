// What the two methods of top_k share.
#pragma once

#include "operators/base/selector.hpp"
#include "operators/geometry/tiling.hpp"
#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {

struct TopJob {
  const ConstTensor& input;
  const Tensor& values;
  const Tensor& indices;
  /// [outer, axis, inner]. Each output along the axis is a segment of it, with k results.
  Geometry geometry;
  int64_t k;
  const Ranking& ranking;
  /// If not null, the index that each element of the input stands for.
  const int32_t* origins = nullptr;

  [[nodiscard]] Box results(Box tile) const {
    tile[1] = {tile[1].begin * k, tile[1].end * k};
    return tile;
  }
};

/// For many short lines, and k up to `top_lines_limit`. `tiling` must have no chunks.
Status top_by_insertion(const Call& call, const TopJob& job, const Tiling& tiling);
Status top_by_selection(const Call& call, const TopJob& job);

/// Writes one box of the results after another. Rows, places and columns count within the box.
class TopWriter {
 public:
  TopWriter(const Call& call, const TopJob& job, const Box& largest, Scratch& scratch)
      : job_(job),
        value_access_(call, job.values, job.results(job.geometry.outputs()), largest, scratch),
        index_access_(call, job.indices, job.results(job.geometry.outputs()), largest, scratch),
        widens_(job.values.type != job.input.type) {}

  void open(const Box& box) {
    values_ = value_access_.open(box);
    indices_ = index_access_.open(values_.box);
  }

  POOLPACK_HOT void put(size_t row, size_t place, size_t column, uint32_t index,
                        uint64_t bits) const {
    const auto at = [&](const Block& block) {
      return block.data + row * block.steps[0] + place * block.steps[1] + column * block.item;
    };
    store_bits(at(values_), values_.item, widens_ ? widen_half(bits) : bits);
    store(at(indices_), index);
  }

  /// For a place that no element is left for.
  void put_nothing(size_t row, size_t place, size_t column) const {
    put(row, place, column, no_index, *job_.ranking.ignored);
  }

  void close() const {
    value_access_.close(values_);
    index_access_.close(indices_);
  }

  static constexpr uint32_t no_index = UINT32_MAX;

 private:
  const TopJob& job_;
  TensorAccess value_access_;
  TensorAccess index_access_;
  bool widens_;
  Block values_{};
  Block indices_{};
};

}  // namespace poolpack::detail
