#pragma once

#include <span>

#include "operators/base/selector.hpp"
#include "operators/memory/tensor_access.hpp"
#include "operators/windows/folder.hpp"
#include "poolpack/fused.hpp"

namespace poolpack::detail {

/// Offers every peak that could be kept to one of some selectors, each of which gets an equal share
/// of the tiles. A selector's bar is the threshold.
class PeakPlan final : public Plan {
 public:
  PeakPlan(const Call& call, const ConstTensor& input, const Geometry& geometry,
           const Ranking& ranking, Plateaus plateaus);

  [[nodiscard]] const Ranking& ranking() const { return ranking_; }
  [[nodiscard]] int64_t elements() const { return tiling_.geometry().inputs().volume(); }
  [[nodiscard]] size_t shares() const { return shares_; }

  /// There is a selector for each share.
  Status search(const Call& call, std::span<Selector> selectors);

 private:
  class TileSearch;

  Status run(const Task& first) const override;

  Ranking ranking_;
  Plateaus plateaus_;
  TensorAccess input_;
  Tiling tiling_;
  Folder folder_;
  size_t shares_;
  /// For the tile's own elements, if its windows come in chunks.
  std::optional<TensorAccess> centres_;
  Slot cleaned_;
  Slot maxima_;
  Slot passed_;
  std::span<Selector> selectors_;
};

}  // namespace poolpack::detail
