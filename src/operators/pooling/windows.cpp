#ifdef POOLPACK_PENDING
#include "operators/pooling/windows.hpp"

#include "operators/pooling/alpha.hpp"
#include "operators/pooling/footprint.hpp"
#include "operators/windows/drivers.hpp"

namespace poolpack::detail {
namespace {

Status check_clamp(const Call& call, DataType type, const Clamp& clamp) {
  if (!(clamp.low <= clamp.high))
    return call.value_error("clamp is [{}, {}]; it needs two numbers, the lower first",
                            {clamp.low, clamp.high});
  POOLPACK_TRY(check_value(call, "clamp", type, clamp.low));
  return check_value(call, "clamp", type, clamp.high);
}

Status refuse_footprint(const Call& call, const PoolOptions& options) {
  if (options.footprint.rule == Footprint::Rule::all) return {};
  return call.type_error("footprint is only for max_pool and min_pool");
}

Status refuse_alpha(const Call& call, const PoolOptions& options) {
  if (!options.alpha) return {};
  return call.type_error("alpha is only for average_pool and adaptive_average_pool");
}

}  // namespace

Status refuse_extras(const Call& call, const PoolOptions& options) {
  if (options.clamp)
    return call.type_error("clamp is only for max_pool, min_pool and average_pool");
  POOLPACK_TRY(refuse_alpha(call, options));
  return refuse_footprint(call, options);
}

Status pool_windows(Call& call, Pool pool, const ConstTensor& input, const Spatial& spatial,
                    const PoolOptions& options, const Tensor& output) {
  POOLPACK_TRY(check_input(call, "the input", input,
                           pool == Pool::l2 ? narrow_float_types : value_types, spatial.slices()));
  if (pool == Pool::average) POOLPACK_TRY(refuse_footprint(call, options));
  if (pool != Pool::average) POOLPACK_TRY(refuse_alpha(call, options));
  if (options.alpha) POOLPACK_TRY(check_alpha(call, input, spatial, options));
  if (pool == Pool::l2) POOLPACK_TRY(refuse_extras(call, options));
  if (pool == Pool::l2 && options.ignore) return call.type_error("it does not take ignore");
  if (options.clamp) POOLPACK_TRY(check_clamp(call, input.type, *options.clamp));
  POOLPACK_TRY(check_output(call, "the output", output, input.type, spatial.output_shape(),
                            {&input}, spatial.slices()));
  POOLPACK_TRY(call.start());
  if (options.footprint.rule != Footprint::Rule::all) {
    return pool_footprint(call, pool == Pool::max ? Order::max : Order::min, input, spatial,
                          options, output);
  }
  if (element_count(output.shape) == 0) return {};
  if (options.alpha) return average_with_alpha(call, input, spatial, options, output);

  const WindowJob job{input, spatial.geometry().simplified(call, input, {&output}), nullptr,
                      options.clamp, ignored_bits(input.type, options.ignore)};
  if (pool == Pool::max) return window_extremes(call, job, nullptr, &output);
  if (pool == Pool::min) return window_extremes(call, job, &output, nullptr);
  if (pool == Pool::l2) return window_sums(call, job, Summary::l2, output);
  return window_sums(
      call, job, options.count_padding ? Summary::average_with_padding : Summary::average, output);
}

}  // namespace poolpack::detail
#endif
