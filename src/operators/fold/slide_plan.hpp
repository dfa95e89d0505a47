// Windows on the rows and the axis before them, in one pass over the input. A strip of columns goes
// down the plane band by band: each band's rows are folded into lines of scratch, which have the
// identity for margins and stay in the first-level cache, and the results are folded across those.
#pragma once

#include <optional>

#include "operators/fold/chain.hpp"
#include "operators/fold/fold.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

struct SlidePlan {
  /// How the last step across gets at every n-th pixel of a line.
  enum class Stepping : uint8_t {
    /// The stride is 1.
    none,
    /// Pixel by pixel.
    pixels,
    /// From de-interleaved copies of the line.
    phases,
  };

  /// More taps than these are not folded across in one step.
  static constexpr size_t most_taps = 32;

  /// The cheapest way to slide a tile of these `outputs`, if the windows and the backend have one.
  static std::optional<SlidePlan> find(const Call& call, const Geometry& geometry, const Fold& fold,
                                       const Box& inputs, const Box& outputs);

  [[nodiscard]] bool has_down_axis() const { return row_axis != 0; }
  /// Whether the lines are made longer in steps that go through scratch of their own.
  [[nodiscard]] bool has_links() const { return differences || scans || chain.length > 1; }
  /// The bytes of a state that the last step reads.
  [[nodiscard]] size_t last_item() const { return differences ? sizeof(int32_t) : kernels->item; }

  const SlideKernels* kernels;
  /// Null unless the fold is a sum.
  DivideKernel divide;
  size_t row_axis;
  Window down;
  Window across;
  int64_t channels;
  /// The windows are differences of prefix sums, or come from scans of blocks, or from the chain.
  bool differences = false;
  bool scans = false;
  Chain chain{1, 1, true};
  Stepping stepping = Stepping::none;

  /// The outputs in a row of a strip, and the states from one line to the next.
  int64_t strip = 0;
  int64_t pitch = 0;
  /// The lines that share their rows, those in a band, and those that go across at once.
  int64_t together = 1;
  int64_t band = 0;
  int64_t batch = 0;
  /// For each output.
  double cost = 0;
};

}  // namespace poolpack::detail
