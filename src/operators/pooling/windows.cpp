#include "operators/pooling/windows.hpp"

#include "configs/alpha_kernels.hpp"
#include "operators/pooling/pool_job.hpp"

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

Status check_alpha(const Call& call, const ConstTensor& input, const Spatial& spatial,
                   const PoolOptions& options) {
  if (options.ignore) return call.type_error("alpha does not go with ignore; give one of them");
  if (input.type == DataType::uint8 && spatial.channels_last &&
      input.shape[input.shape.size() - 1] == int64_t{rgba_channels})
    return {};
  return call.type_error(
      "alpha needs four channels of uint8, channels last, but the input is {} of the shape {}{}",
      {name_of(input.type), input.shape, spatial.channels_last ? "" : ", not channels last"});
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

  const PoolJob job{input,
                    output,
                    spatial.geometry().simplified(),
                    options.clamp,
                    ignored_bits(input.type, options.ignore),
                    options.count_padding};
  if (pool == Pool::l2) return pool_norms(call, job);
  if (pool == Pool::average)
    return (options.alpha ? pool_averages_with_alpha : pool_averages)(call, job);
  return pool_extremes(call, job, pool == Pool::max ? Order::max : Order::min);
}

}  // namespace poolpack::detail
