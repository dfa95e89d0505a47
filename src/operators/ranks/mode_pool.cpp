// mode_pool's checks, and the choice of a method.
#include "operators/axes/constant_plan.hpp"
#include "operators/base/built.hpp"
#include "operators/geometry/options.hpp"
#include "operators/ranks/mode_job.hpp"
#include "operators/windows/footprint.hpp"

namespace poolpack {

Status mode_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                 const Context& context) {
  POOLPACK_REQUIRE_BUILT(mode_pool);
  using namespace detail;
  Call call("mode_pool", context);
  Spatial spatial;
  uint64_t no_result = 0;
  FootprintTaps footprint;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  POOLPACK_TRY(refuse_options(call, options, {.footprint = true}));
  POOLPACK_TRY(check_input(call, "the input", input, integer_types, spatial.slices()));
  POOLPACK_TRY(check_output(call, "the output", output, input.type, spatial.output_shape(),
                            {&input}, spatial.slices()));
  POOLPACK_TRY(find_no_result(call, options, input.type, input.type, no_result));
  POOLPACK_TRY(call.start());
  POOLPACK_TRY(footprint.read(call, spatial, options, output));
  if (element_count(output.shape) == 0) return {};

  const TapSet* const taps = footprint.taps();
  const Geometry geometry = taps != nullptr ? spatial.geometry() : spatial.geometry().simplified();
  const ModeJob job{{input, output, {geometry, taps}, ignored_bits(input.type, options.ignore)},
                    geometry,
                    taps,
                    options.min_count.value_or(1)};
  if (job.stencil.taps < job.min_count)
    return plan_and_run<ConstantPlan>(call, std::span(&output, 1), ConstantPlan::Values{no_result});
  std::optional<Status> status = try_mode_taps(call, job);
  if (!status) status = try_mode_counts(call, job);
  return status ? *status : sort_for_modes(call, job);
}

}  // namespace poolpack
