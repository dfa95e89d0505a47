// The rule that picks how a tile's windows are folded. docs/architecture.md states it in full.
#pragma once

#include <optional>
#include <variant>

#include "operators/windows/depth_fold.hpp"
#include "operators/windows/passes.hpp"
#include "operators/windows/squares.hpp"

namespace poolpack::detail {

class TileFold {
 public:
  /// For tiles of up to `given_tile` outputs. `spacing` is the looser of the terms' and the
  /// results'. Unless it `divides`, the results are states.
  TileFold(const Call& call, const Fold& fold, const Geometry& given, const Box& given_tile,
           Spacing spacing, bool divides);

  [[nodiscard]] int64_t scratch_bytes() const { return layout_.bytes(); }

  /// Folds the taps that lie in `terms` into every result, and divides by `counts` if it `divides`.
  /// False if an average may be NaN or infinite.
  bool run(const Call& call, const Buffer& scratch, const Block& terms, const Block& results,
           const Counts* counts) const;

 private:
  void fold(TileRun& run, const Block& terms, const Block& results) const;
  void fold_transposed(TileRun& run, const Block& terms, const Block& results) const;

  ScratchLayout layout_;
  std::optional<DepthFold> depth_;
  std::variant<std::monostate, SquareFold, Passes> method_;
  /// Unless 0, so many planes at a time are transposed into the channels of one.
  int64_t transposed_ = 0;
  /// A multiple of so many fills whole vectors.
  int64_t lanes_ = 1;
  size_t transposed_terms_ = 0;
  size_t transposed_results_ = 0;
};

}  // namespace poolpack::detail
