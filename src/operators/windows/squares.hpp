// The commonest small windows, by the kernels that fold both ways in one loop.
#pragma once

#include "operators/memory/tensor_access.hpp"
#include "operators/windows/tile_run.hpp"

namespace poolpack::detail {

class SquareFold {
 public:
  struct Kernel {
    bool (*run)(const Squares&) = nullptr;
    /// Whether it walks down the columns, and so does not mind short rows.
    bool walks_down = false;

    explicit operator bool() const { return run != nullptr; }
  };

  /// Empty unless there is one for tiles of this size. `spacing` is the looser of the terms' and
  /// the results'.
  static Kernel find(const Call& call, const Fold& fold, const Geometry& geometry, const Box& tile,
                     Spacing spacing, bool divides);

  SquareFold(ScratchLayout& layout, Kernel kernel, const Fold& fold, const Geometry& geometry,
             const Box& tile);

  void run(TileRun& run, const Block& terms, const Block& results) const;

 private:
  void count_rows(const TileRun& run, const Range& rows, uint32_t factor) const;

  Kernel kernel_;
  Window down_;
  Window across_;
  /// For averages of floats: offsets in the scratch.
  bool counts_;
  size_t blank_row_ = 0;
  size_t row_counts_ = 0;
  size_t column_counts_ = 0;
};

/// The planes of a block, at its first depth.
Squares::Image image_of(const Block& block);

}  // namespace poolpack::detail
