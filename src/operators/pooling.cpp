#include "poolpack/pooling.hpp"

#include "operators/checks.hpp"
#include "operators/spatial.hpp"
#include "operators/windows.hpp"

namespace poolpack {
namespace {

using namespace detail;

enum class Pool : uint8_t { max, min, average, l2 };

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

Status check_clamp(const Call& call, DataType type, const Clamp& clamp) {
  if (!(clamp.low <= clamp.high))
    return call.value_error("clamp is [{}, {}]; it needs two numbers, the lower first",
                            {clamp.low, clamp.high});
  POOLPACK_TRY(check_value(call, "clamp", type, clamp.low));
  return check_value(call, "clamp", type, clamp.high);
}

Status refuse_clamp(const Call& call, const PoolOptions& options) {
  return options.clamp ? call.type_error("clamp is only for max_pool, min_pool and average_pool")
                       : Status{};
}

Status run(Call& call, Pool pool, const ConstTensor& input, const Spatial& spatial,
           const PoolOptions& options, const Tensor& output) {
  POOLPACK_TRY(check_input(call, "the input", input, pool == Pool::l2 ? float_types : element_types,
                           spatial.slices()));
  if (pool == Pool::l2) POOLPACK_TRY(refuse_clamp(call, options));
  if (options.clamp) POOLPACK_TRY(check_clamp(call, input.type, *options.clamp));
  POOLPACK_TRY(check_output(call, "the output", output, input.type, spatial.output_shape(),
                            {&input}, spatial.slices()));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};

  const WindowJob job{
      input, spatial.geometry().simplified(input.pixel_stride != 0 || output.pixel_stride != 0),
      nullptr, options.clamp};
  if (pool == Pool::max) return window_extremes(call, job, nullptr, &output);
  if (pool == Pool::min) return window_extremes(call, job, &output, nullptr);
  if (pool == Pool::l2) return window_sums(call, job, Summary::l2, output);
  return window_sums(
      call, job, options.count_padding ? Summary::average_with_padding : Summary::average, output);
}

Status run_windows(const char* name, Pool pool, const ConstTensor& input,
                   const PoolOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  return run(call, pool, input, spatial, options, output);
}

Status run_buckets(const char* name, Pool pool, const ConstTensor& input,
                   const AdaptivePoolOptions& options, const Tensor& output,
                   const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_buckets(call, input.shape, options, spatial));
  return run(call, pool, input, spatial, {}, output);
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

Status arg_max_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& values,
                    const Tensor& indices, const Context& context) {
  Call call("arg_max_pool", context);
  Spatial spatial;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  POOLPACK_TRY(refuse_clamp(call, options));
  const Slices slices = spatial.slices();
  const Shape shape = spatial.output_shape();
  const ConstTensor written = values;
  POOLPACK_TRY(check_input(call, "the input", input, element_types, slices));
  POOLPACK_TRY(
      check_output(call, "the output for values", values, input.type, shape, {&input}, slices));
  POOLPACK_TRY(check_output(call, "the output for indices", indices, DataType::int32, shape,
                            {&input, &written}, slices));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};

  const bool sliced =
      input.pixel_stride != 0 || values.pixel_stride != 0 || indices.pixel_stride != 0;
  return window_winners(call, {input, spatial.geometry(options.indexing).simplified(sliced)},
                        Order::max, {&values, indices});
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

}  // namespace poolpack
