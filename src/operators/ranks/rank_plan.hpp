// The driver of the poolings that rank. It cuts the outputs into tiles, and each tile into parts:
// boxes of outputs of one phase, which a method works on at once.
#pragma once

#include "operators/ranks/key_reader.hpp"
#include "operators/ranks/stencil.hpp"

namespace poolpack::detail {

struct RankJob {
  const ConstTensor& input;
  const Tensor& output;
  /// It has taps.
  Stencil stencil;
  std::optional<uint64_t> ignored;
};

struct RankPart {
  const KeySource& source;
  /// What its windows reach. The first one's corner is point 0.
  Lattice inputs;
  /// Its box starts at 0. Only the last axis is sure to be contiguous.
  Block output;
};

class RankPlan : public Plan {
 protected:
  RankPlan(const Call& call, const RankJob& job);

  /// Completes the plan, for parts of at most this size.
  void cut(const Call& call, const Sizes& part);
  /// Has a border copied only for the outputs near it, so many along each axis at least. The others
  /// then read their input in place.
  void spare_inner_copies(const Call& call, const ConstTensor& input, const Sizes& least);
  virtual void write(const Task& task, const RankPart& part) const = 0;

  [[nodiscard]] const Keys& keys() const { return reader_.keys; }

  Stencil stencil_;

 private:
  Status run(const Task& first) const final;
  void write_box(const Task& task, const Block& results) const;
  void write_phase(const Task& task, const KeySource& source, const Block& tile,
                   const Box& phase) const;
  [[nodiscard]] Box reach_of(const Sizes& tile) const;

  KeyReader reader_;
  TensorAccess output_;
  Grid tiles_;
  Sizes part_{};
  /// Outputs that reach no border, or all of them.
  Box inner_;
};

}  // namespace poolpack::detail
