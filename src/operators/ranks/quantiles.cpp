// The public medians and quantiles: their checks, and the choice of a method.
#include "operators/axes/constant_plan.hpp"
#include "operators/axes/reduced_axes.hpp"
#include "operators/base/built.hpp"
#include "operators/geometry/options.hpp"
#include "operators/ranks/line_selection.hpp"
#include "operators/ranks/methods.hpp"
#include "operators/ranks/tuning.hpp"
#include "operators/windows/footprint.hpp"

namespace poolpack {
namespace {

using namespace detail;

enum class WhichQuantile : uint8_t { median, given };

template <class Options>
Status find_quantile(const Call& call, WhichQuantile which, const Options& options, DataType input,
                     DataType result, Quantile& quantile) {
  if (which == WhichQuantile::given && !options.q)
    return call.type_error("q is required: a number from 0 to 1");
  quantile = {options.q.value_or(0.5), options.method, 1};
  if (!(quantile.q >= 0 && quantile.q <= 1))
    return call.value_error("q must be from 0 to 1, got {}", {quantile.q});
  if (quantile.method > QuantileMethod::higher)
    return call.value_error("method must be linear, lower or higher");
  const bool keeps_type =
      quantile.method != QuantileMethod::linear || is_float(input) || size_of(input) < 8;
  return check_type(call, "the output", result,
                    keeps_type ? wide_float_types.with(input) : wide_float_types);
}

Status write_no_results(const Call& call, const Tensor& output, uint64_t bits) {
  return plan_and_run<ConstantPlan>(call, std::span(&output, 1), ConstantPlan::Values{bits});
}

Status pool_quantiles(const char* name, WhichQuantile which, const ConstTensor& input,
                      const PoolOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  Quantile quantile{};
  uint64_t no_result = 0;
  FootprintTaps footprint;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  POOLPACK_TRY(refuse_options(
      call, options, {.footprint = true, .q = which == WhichQuantile::given, .method = true}));
  POOLPACK_TRY(check_input(call, "the input", input, value_types, spatial.slices()));
  POOLPACK_TRY(find_quantile(call, which, options, input.type, output.type, quantile));
  POOLPACK_TRY(check_output(call, "the output", output, output.type, spatial.output_shape(),
                            {&input}, spatial.slices()));
  POOLPACK_TRY(find_no_result(call, options, input.type, output.type, no_result));
  POOLPACK_TRY(call.start());
  POOLPACK_TRY(footprint.read(call, spatial, options, output));
  if (element_count(output.shape) == 0) return {};

  const TapSet* const taps = footprint.taps();
  const Stencil stencil(taps != nullptr ? spatial.geometry() : spatial.geometry().simplified(),
                        taps);
  if (stencil.taps < options.min_count.value_or(1))
    return write_no_results(call, output, no_result);
  quantile.least_count = static_cast<uint32_t>(options.min_count.value_or(1));
  const QuantileJob job{{input, output, stencil, ignored_bits(input.type, options.ignore)},
                        quantile};
  const bool slides = stencil.overlap() > tuning::selected_overlap;
  const bool prefers_histograms = slides && stencil.taps > tuning::byte_network_taps;
  std::optional<Status> status = try_folded_series(call, job);
  if (!status && prefers_histograms) status = try_histograms(call, job);
  if (!status) status = try_networks(call, job);
  if (!status && slides && !prefers_histograms) status = try_histograms(call, job);
  if (!status && slides) status = try_sliding_ranks(call, job);
  return status ? *status : select_in_windows(call, job);
}

Status reduce_quantiles(const char* name, WhichQuantile which, const ConstTensor& input,
                        const ReduceOptions& options, const Tensor& output,
                        const Context& context) {
  Call call(name, context);
  ReducedAxes reduction;
  Quantile quantile{};
  POOLPACK_TRY(
      reduction.check(call, input, options, {.q = which == WhichQuantile::given, .method = true}));
  POOLPACK_TRY(find_quantile(call, which, options, input.type, output.type, quantile));
  POOLPACK_TRY(check_output(call, "the output", output, output.type, reduction.shape,
                            {&input, reduction.mask}));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};
  const std::optional<uint64_t> ignored = ignored_bits(input.type, options.ignore);
  if (reduction.taps == 0) {
    if (!ignored && !is_float(output.type)) return refuse_empty_quantile(call, output.type);
    uint64_t no_result = 0;
    POOLPACK_TRY(
        find_no_result(call, {.ignore = options.ignore}, input.type, output.type, no_result));
    return write_no_results(call, output, no_result);
  }

  // Along one axis, it is a pooling whose window is the whole axis.
  const JoinedAxes joined = JoinedAxes::of(input.shape, reduction.reduced, 0);
  if (reduction.mask == nullptr && std::has_single_bit(joined.reduced)) {
    const int64_t inner = joined.inner(joined.last_reduced());
    Geometry geometry;
    geometry[axes::outer] = Window::kept(static_cast<int64_t>(element_count(output.shape)) / inner);
    geometry[axes::width] = Window::whole(reduction.taps);
    geometry[axes::channels] = Window::kept(inner);
    const QuantileJob job{{input, output, Stencil(geometry, nullptr), ignored}, quantile};
    if (const std::optional<Status> status = try_networks(call, job)) return *status;
  }
  return select_in_lines(call, {input, output, reduction.reduced, reduction.mask, ignored},
                         quantile);
}

}  // namespace

Status quantile_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                     const Context& context) {
  POOLPACK_REQUIRE_BUILT(quantile_pool);
  return pool_quantiles("quantile_pool", WhichQuantile::given, input, options, output, context);
}

Status median_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                   const Context& context) {
  POOLPACK_REQUIRE_BUILT(median_pool);
  return pool_quantiles("median_pool", WhichQuantile::median, input, options, output, context);
}

Status reduce_quantile(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                       const Context& context) {
  POOLPACK_REQUIRE_BUILT(reduce_quantile);
  return reduce_quantiles("reduce_quantile", WhichQuantile::given, input, options, output, context);
}

Status reduce_median(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                     const Context& context) {
  POOLPACK_REQUIRE_BUILT(reduce_median);
  return reduce_quantiles("reduce_median", WhichQuantile::median, input, options, output, context);
}

}  // namespace poolpack
