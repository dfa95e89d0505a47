#pragma once

#include "operators/base/call.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

/// Rough cycle counts of the kernels, from which the planners pick a method.
class CostModel {
 public:
  /// For elements of `item` bytes, worked on in lanes of `lane_bytes`. `tap` is the cycles that one
  /// vector of one tap takes.
  CostModel(const Call& call, size_t item, size_t lane_bytes, double tap);

  /// The work along the row axis for each of `rows` rows.
  struct Row {
    double rows;
    double inputs;
    double outputs;
    /// The outputs whose windows are cut, and so need a call of their own.
    double borders;
    double channels;
    /// Whether pixels lie end to end, so that one run can span them.
    bool dense;
  };

  /// The expected number of cut windows among `count` outputs.
  static double borders(const Window& window, int64_t count);

  [[nodiscard]] double rows(const Row& row, double taps, bool unit_stride) const;
  /// De-interleaving and then `rows`.
  [[nodiscard]] double phases(const Row& row, double taps, const Window& window) const;
  /// The runs kernel, after de-interleaving the channels if there are several.
  [[nodiscard]] double runs(const Row& row, double taps, bool float32) const;
  /// Infinite for buckets too long for a sum that `rounds`.
  [[nodiscard]] double buckets(const Row& row, const Window& window, bool rounds) const;

  [[nodiscard]] double transpose(int64_t elements) const;
  /// One line of the rows kernel.
  [[nodiscard]] double line(double length, double taps) const;
  /// Packing pixels of `size` elements that lie `stride` apart.
  [[nodiscard]] double gather(double pixels, double size, double stride) const;

 private:
  double item_;
  double lanes_;
  double tap_;
  double vector_bytes_;
  bool has_byte_shuffle_;
};

}  // namespace poolpack::detail
