// The public poolings: their checks, and the choice of a plan.
#include "configs/alpha_kernels.hpp"
#include "operators/geometry/options.hpp"
#include "operators/pooling/winners.hpp"
#include "operators/windows/footprint.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack {
namespace {

using namespace detail;

enum class Pool : uint8_t { max, min, average, l2 };

Status check_clamp(const Call& call, DataType type, const Clamp& clamp) {
  if (!(clamp.low <= clamp.high))
    return call.value_error("clamp is [{}, {}]; it needs two numbers, the lower first",
                            {clamp.low, clamp.high});
  POOLPACK_TRY(check_value(call, "clamp", type, clamp.low));
  return check_value(call, "clamp", type, clamp.high);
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

Status pool_windows(Call& call, Pool pool, const ConstTensor& input, const Spatial& spatial,
                    const PoolOptions& options, const Tensor& output) {
  POOLPACK_TRY(check_input(call, "the input", input,
                           pool == Pool::l2 ? narrow_float_types : value_types, spatial.slices()));
  const bool is_l2 = pool == Pool::l2;
  POOLPACK_TRY(refuse_options(call, options,
                              {.ignore = !is_l2,
                               .footprint = pool == Pool::max || pool == Pool::min,
                               .clamp = !is_l2,
                               .count_padding = true,
                               .alpha = pool == Pool::average}));
  if (options.alpha) POOLPACK_TRY(check_alpha(call, input, spatial, options));
  if (options.clamp) POOLPACK_TRY(check_clamp(call, input.type, *options.clamp));
  POOLPACK_TRY(check_output(call, "the output", output, input.type, spatial.output_shape(),
                            {&input}, spatial.slices()));
  POOLPACK_TRY(call.start());
  FootprintTaps footprint;
  POOLPACK_TRY(footprint.read(call, spatial, options, output));
  if (element_count(output.shape) == 0) return {};

  const PoolJob job{input,
                    output,
                    footprint.taps() ? spatial.geometry() : spatial.geometry().simplified(),
                    options.clamp,
                    ignored_bits(input.type, options.ignore),
                    options.count_padding};
  if (pool == Pool::l2) return pool_norms(call, job);
  if (pool == Pool::average)
    return (options.alpha ? pool_averages_with_alpha : pool_averages)(call, job);
  const Order order = pool == Pool::max ? Order::max : Order::min;
  return footprint.taps() ? pool_extremes(call, job, order, *footprint.taps())
                          : pool_extremes(call, job, order);
}

Status run_windows(const char* name, Pool pool, const ConstTensor& input,
                   const PoolOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  return pool_windows(call, pool, input, spatial, options, output);
}

Status find_buckets(const Call& call, const Shape& input, const AdaptivePoolOptions& options,
                    Spatial& spatial) {
  POOLPACK_TRY(spatial.find(call, input, "output_size", options.output_size, options.layout));
  for (size_t i = 0; i < spatial.count; ++i) {
    if (spatial.size(i) == 0)
      return call.value_error("the input has the shape {}; its spatial axes must not be empty",
                              {input});
    spatial.windows[i] = Window::buckets(spatial.size(i), options.output_size[i]);
  }
  return check_shape(call, "the result", spatial.output_shape());
}

Status run_buckets(const char* name, Pool pool, const ConstTensor& input,
                   const AdaptivePoolOptions& options, const Tensor& output,
                   const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_buckets(call, input.shape, options, spatial));
  return pool_windows(call, pool, input, spatial,
                      {.ignore = options.ignore, .alpha = options.alpha}, output);
}

Status arg_pool(const char* name, Order order, const ConstTensor& input, const PoolOptions& options,
                const Tensor& values, const Tensor& indices, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  POOLPACK_TRY(refuse_options(call, options, {.border = false, .count_padding = true}));
  const Slices slices = spatial.slices();
  const Shape shape = spatial.output_shape();
  const ConstTensor written = values;
  POOLPACK_TRY(check_input(call, "the input", input, value_types, slices));
  POOLPACK_TRY(
      check_output(call, "the output for values", values, input.type, shape, {&input}, slices));
  POOLPACK_TRY(check_output(call, "the output for indices", indices, DataType::int32, shape,
                            {&input, &written}, slices));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};

  const Geometry geometry = spatial.geometry();
  return pool_winners(call,
                      {{input, values, geometry, {}, ignored_bits(input.type, options.ignore)},
                       indices,
                       order,
                       {geometry, options.indexing}});
}

}  // namespace

Status pool_shape(const Shape& input, const PoolOptions& options, Shape& output) {
  Spatial spatial;
  POOLPACK_TRY(find_windows(Call("pool_shape"), input, options, spatial));
  output = spatial.output_shape();
  return {};
}

Status max_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                const Context& context) {
  return run_windows("max_pool", Pool::max, input, options, output, context);
}

Status min_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                const Context& context) {
  return run_windows("min_pool", Pool::min, input, options, output, context);
}

Status average_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                    const Context& context) {
  return run_windows("average_pool", Pool::average, input, options, output, context);
}

Status l2_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
               const Context& context) {
  return run_windows("l2_pool", Pool::l2, input, options, output, context);
}

Status adaptive_pool_shape(const Shape& input, const AdaptivePoolOptions& options, Shape& output) {
  Spatial spatial;
  POOLPACK_TRY(find_buckets(Call("adaptive_pool_shape"), input, options, spatial));
  output = spatial.output_shape();
  return {};
}

Status adaptive_max_pool(const ConstTensor& input, const AdaptivePoolOptions& options,
                         const Tensor& output, const Context& context) {
  return run_buckets("adaptive_max_pool", Pool::max, input, options, output, context);
}

Status adaptive_min_pool(const ConstTensor& input, const AdaptivePoolOptions& options,
                         const Tensor& output, const Context& context) {
  return run_buckets("adaptive_min_pool", Pool::min, input, options, output, context);
}

Status adaptive_average_pool(const ConstTensor& input, const AdaptivePoolOptions& options,
                             const Tensor& output, const Context& context) {
  return run_buckets("adaptive_average_pool", Pool::average, input, options, output, context);
}

Status arg_max_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& values,
                    const Tensor& indices, const Context& context) {
  return arg_pool("arg_max_pool", Order::max, input, options, values, indices, context);
}

Status arg_min_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& values,
                    const Tensor& indices, const Context& context) {
  return arg_pool("arg_min_pool", Order::min, input, options, values, indices, context);
}

}  // namespace poolpack
