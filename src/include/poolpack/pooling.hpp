// Pooling over one to three spatial axes. docs/semantics.md defines the results.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "poolpack/context.hpp"
#include "poolpack/export.hpp"
#include "poolpack/status.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack {

/// One number for all spatial axes, as in `2`, or one for each, as in `{2, 1}`.
struct PerAxis {
  std::optional<int64_t> all;
  List<int64_t> each;

  constexpr PerAxis() = default;
  constexpr PerAxis(int64_t value) : all(value) {}
  constexpr PerAxis(const List<int64_t>& values) : each(values) {}
  constexpr PerAxis(std::initializer_list<int64_t> values) : each(values) {}
};

/// One number for all sides, as in `1`; an entry for each spatial axis, as in `{1, {0, 2}}`; or a
/// rule. `same` and `same_lower` give ceil(size / stride) outputs, and put an odd element of
/// padding after and before the input respectively. `causal` puts the span less one before it.
struct Padding {
  enum class Rule : uint8_t { given, same, same_lower, causal };
  static constexpr Rule same = Rule::same;
  static constexpr Rule same_lower = Rule::same_lower;
  static constexpr Rule causal = Rule::causal;

  Rule rule = Rule::given;
  /// Counts where `each` is empty.
  int64_t all = 0;
  List<Pad> each;

  constexpr Padding() = default;
  constexpr Padding(Rule automatic) : rule(automatic) {}
  constexpr Padding(int64_t amount) : all(amount) {}
  constexpr Padding(const List<Pad>& amounts) : each(amounts) {}
  constexpr Padding(std::initializer_list<Pad> amounts) : each(amounts) {}
};

/// Bounds on a result. An integer type must hold both exactly.
struct Clamp {
  double low;
  double high;
};

enum class Indexing : uint8_t {
  /// The row-major position among the spatial axes, as in PyTorch.
  plane,
  /// The row-major position in the whole input, as in ONNX. A pixel stride does not count.
  flat,
  /// The row-major position in the window, padded taps counted.
  window,
};

/// Which of a window's taps take part: all, a mask's, or `Footprint::ellipse`.
struct Footprint {
  enum class Rule : uint8_t { all, ellipse, mask };
  /// OpenCV's MORPH_ELLIPSE, for a window of two odd sizes: each at least 3, or both 1.
  static constexpr Rule ellipse = Rule::ellipse;

  Rule rule = Rule::all;
  /// Of any integer type, with the window's shape or one axis of as many entries. Not mirrored.
  ConstTensor mask{};

  constexpr Footprint() = default;
  constexpr Footprint(Rule named) : rule(named) {}
  constexpr Footprint(const ConstTensor& taps) : rule(Rule::mask), mask(taps) {}
  Footprint(const Tensor& taps) : rule(Rule::mask), mask(taps) {}
};

struct PoolOptions {
  /// One size for each spatial axis.
  List<int64_t> window{};
  /// Required, except with a rule for the padding, where it defaults to 1.
  PerAxis strides{};
  /// Defaults to 1.
  PerAxis dilations{};
  Padding padding{};
  /// Rounds the output size up, then drops a last window that would start past the input.
  bool ceil_mode = false;
  Layout layout = Layout::unspecified;
  /// For `max_pool`, `min_pool` and `average_pool`; the others refuse it. NaN stays NaN.
  std::optional<Clamp> clamp{};
  /// For `average_pool`: declared padding counts in the divisor. Ceil-mode overhang never does.
  bool count_padding = false;
  /// For `arg_max_pool`, `arg_min_pool` and `max_unpool`.
  Indexing indexing = Indexing::plane;
  /// NaN or a no-data value. Elements equal to it take no part, and where none is left the result
  /// is this value, or the index -1. `l2_pool` refuses it.
  std::optional<double> ignore{};
  /// The poolings with indices refuse it, and so do `l2_pool`, `variance_pool` and `std_pool`.
  Footprint footprint{};
  /// For `average_pool`, on four channels of `uint8`, channels last, and without `ignore`: the last
  /// is straight alpha, by which the colours are weighted.
  bool alpha = false;
  /// What the padding holds, which then counts as elements. The poolings with indices refuse it.
  Border border = Border::none;
  /// A window with fewer elements has no result: it gives `ignore`, or else NaN.
  std::optional<int64_t> min_count{};
  /// Required by `variance_pool` and `std_pool`, which divide by the count less this: 0 or 1.
  std::optional<int64_t> ddof{};
  /// Required by `quantile_pool`: from 0 to 1.
  std::optional<double> q{};
  /// For `quantile_pool` and `median_pool`.
  QuantileMethod method = QuantileMethod::linear;
};

/// The output shape of every operator that takes `PoolOptions`.
POOLPACK_API Status pool_shape(const Shape& input, const PoolOptions& options, Shape& output);

POOLPACK_API Status max_pool(const ConstTensor& input, const PoolOptions& options,
                             const Tensor& output, const Context& context = {});
POOLPACK_API Status min_pool(const ConstTensor& input, const PoolOptions& options,
                             const Tensor& output, const Context& context = {});
/// `output` has the input's type, or is `float32` or `float64`; of 64-bit integers, it is a float.
/// Integer averages are exact, then rounded half away from zero.
POOLPACK_API Status average_pool(const ConstTensor& input, const PoolOptions& options,
                                 const Tensor& output, const Context& context = {});
/// The square root of the sum of squares, for `float32` and the 16-bit floats.
POOLPACK_API Status l2_pool(const ConstTensor& input, const PoolOptions& options,
                            const Tensor& output, const Context& context = {});
/// Each window's first greatest element, bit for bit, and its `int32` index.
POOLPACK_API Status arg_max_pool(const ConstTensor& input, const PoolOptions& options,
                                 const Tensor& values, const Tensor& indices,
                                 const Context& context = {});
POOLPACK_API Status arg_min_pool(const ConstTensor& input, const PoolOptions& options,
                                 const Tensor& values, const Tensor& indices,
                                 const Context& context = {});

// The `output` of these three is `float32` or `float64`.

POOLPACK_API Status sum_pool(const ConstTensor& input, const PoolOptions& options,
                             const Tensor& output, const Context& context = {});
/// NaN where the count is not above `ddof`. Never negative, and exactly 0 for equal elements.
POOLPACK_API Status variance_pool(const ConstTensor& input, const PoolOptions& options,
                                  const Tensor& output, const Context& context = {});
POOLPACK_API Status std_pool(const ConstTensor& input, const PoolOptions& options,
                             const Tensor& output, const Context& context = {});

/// `output` has the input's type, or is `float32` or `float64`. A linear quantile of 64-bit
/// integers is a float.
POOLPACK_API Status quantile_pool(const ConstTensor& input, const PoolOptions& options,
                                  const Tensor& output, const Context& context = {});
POOLPACK_API Status median_pool(const ConstTensor& input, const PoolOptions& options,
                                const Tensor& output, const Context& context = {});
/// The most common of some integers; among equally common ones, the least.
POOLPACK_API Status mode_pool(const ConstTensor& input, const PoolOptions& options,
                              const Tensor& output, const Context& context = {});

/// The members are those of `PoolOptions`. Ignored elements stay ignored.
struct MorphologyOptions {
  List<int64_t> window{};
  PerAxis dilations{};
  Footprint footprint{};
  Layout layout = Layout::unspecified;
  std::optional<double> ignore{};
};

POOLPACK_API Status morphology_shape(const Shape& input, const MorphologyOptions& options,
                                     Shape& output);

/// Minima, then maxima with the window mirrored, so that nothing shifts.
POOLPACK_API Status opening(const ConstTensor& input, const MorphologyOptions& options,
                            const Tensor& output, const Context& context = {});
/// Maxima, then minima.
POOLPACK_API Status closing(const ConstTensor& input, const MorphologyOptions& options,
                            const Tensor& output, const Context& context = {});

struct UnpoolOptions {
  /// The spatial size before pooling.
  List<int64_t> output_size{};
  /// The options given to `arg_max_pool`. Only `layout`, `indexing` and `ignore` matter, unless
  /// the indexing is `window`. Given `ignore` or `min_count`, the index -1 is skipped.
  PoolOptions pool{};
  double fill = 0;
};

POOLPACK_API Status max_unpool_shape(const Shape& values, const UnpoolOptions& options,
                                     Shape& output);

/// Scatters values to where their `int32`, `uint32` or `int64` indices say. Where two indices meet,
/// the later one wins.
POOLPACK_API Status max_unpool(const ConstTensor& values, const ConstTensor& indices,
                               const UnpoolOptions& options, const Tensor& output,
                               const Context& context = {});

struct AdaptivePoolOptions {
  /// Output i of m over n elements covers floor(i * n / m) up to ceil((i + 1) * n / m).
  List<int64_t> output_size{};
  Layout layout = Layout::unspecified;
  /// These two are as in `PoolOptions`.
  std::optional<double> ignore{};
  bool alpha = false;
};

POOLPACK_API Status adaptive_pool_shape(const Shape& input, const AdaptivePoolOptions& options,
                                        Shape& output);

POOLPACK_API Status adaptive_max_pool(const ConstTensor& input, const AdaptivePoolOptions& options,
                                      const Tensor& output, const Context& context = {});
POOLPACK_API Status adaptive_min_pool(const ConstTensor& input, const AdaptivePoolOptions& options,
                                      const Tensor& output, const Context& context = {});
POOLPACK_API Status adaptive_average_pool(const ConstTensor& input,
                                          const AdaptivePoolOptions& options, const Tensor& output,
                                          const Context& context = {});

}  // namespace poolpack
