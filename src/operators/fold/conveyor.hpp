// Small square windows on the rows and the axis before them, by the kernels that fold both ways in
// one loop.
#pragma once

#include "operators/fold/fold.hpp"
#include "operators/geometry/geometry.hpp"
#include "operators/memory/scratch.hpp"

namespace poolpack::detail {

struct ConveyorPlan {
  /// Picks the kernel for tiles of these sizes, if the windows and the backend have one.
  void find(const Call& call, const Geometry& geometry, const Fold& fold, const Box& inputs,
            const Box& outputs);

  /// One at most is not null.
  bool (*narrow)(const Planes&) = nullptr;
  bool (*wide)(const Steps3x3&) = nullptr;
  /// The scratch: offsets of rows, or the elements of a row of padding and of a kept column.
  int64_t rows = 0;
  int64_t blank = 0;
  int64_t kept = 0;
  /// For each output.
  double cost = infinity;
};

class ConveyorRunner {
 public:
  ConveyorRunner(const Call& call, const ConveyorPlan& plan, const Geometry& geometry,
                 const Fold& fold, Scratch& scratch);

  /// Writes every output, as an average over the `counted` positions if the fold is a sum. Rows
  /// must be dense. False if it leaves the tile to other methods.
  [[nodiscard]] bool run(const Block& input, const Block& output, const Box& counted) const;

 private:
  struct Extent;

  bool run_wide(const Planes& planes, size_t row_step, const Extent& down,
                const Extent& across) const;

  const Call& call_;
  const ConveyorPlan& plan_;
  const Geometry& geometry_;
  const Fold& fold_;
  size_t* rows_;
  /// The row of padding, and then the kept columns.
  Buffer pixels_;
};

}  // namespace poolpack::detail
