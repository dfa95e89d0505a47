// Operators that would otherwise take two steps and a large tensor in between.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "poolpack/context.hpp"
#include "poolpack/export.hpp"
#include "poolpack/owned_result.hpp"
#include "poolpack/status.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack {

enum class Plateaus : uint8_t {
  /// Every point of a plateau is a peak, as in CenterNet.
  all,
  /// An element is no peak if an equal one comes before it in its window.
  first,
};

struct PeakOptions {
  /// One odd size for each spatial axis.
  List<int64_t> window{};
  Layout layout = Layout::unspecified;
  /// Compared with each element's exact value.
  double threshold = -std::numeric_limits<double>::infinity();
  /// The most peaks to give, over all batches and channels.
  std::optional<int64_t> limit{};
  Plateaus plateaus = Plateaus::all;
  /// False for valleys below the threshold, lowest first. -infinity then stands for infinity.
  bool largest = true;
  /// NaN or a no-data value. Elements equal to it take no part.
  std::optional<double> ignore{};
};

/// The result of `find_peaks`. Its values have the input's type.
class Peaks : public OwnedResult {
 public:
  Peaks() : OwnedResult(2) {}

  /// Shaped [n, the input's rank], in `int32`.
  [[nodiscard]] ConstTensor coordinates() const { return positions(); }
};

/// The elements above the threshold that equal the maximum of the window centred on them: highest
/// first, then in memory order. A NaN suppresses its window.
POOLPACK_API Status find_peaks(const ConstTensor& input, const PeakOptions& options, Peaks& peaks,
                               const Context& context = {});

struct LabelMapOptions {
  /// {height, width}.
  List<int64_t> size{};
  Layout layout = Layout::unspecified;
  bool align_corners = false;
  /// Borrowed: what to write in place of each channel's index. For `int32` output, values up to
  /// 2^32 - 1 are bit patterns.
  std::span<const int64_t> labels{};
  /// A pixel whose best value is not above `threshold` gets `background`. Give both or neither.
  std::optional<double> threshold{};
  std::optional<int64_t> background{};
};

POOLPACK_API Status label_map_shape(const Shape& input, const LabelMapOptions& options,
                                    Shape& output);

/// Resizes every channel of a `float32` or `float16` input bilinearly, and gives each pixel's best
/// channel. `labels` has no channel axis. It is `int32`, or `uint8` for at most 256 channels.
POOLPACK_API Status label_map(const ConstTensor& input, const LabelMapOptions& options,
                              const Tensor& labels, const Context& context = {});

}  // namespace poolpack
