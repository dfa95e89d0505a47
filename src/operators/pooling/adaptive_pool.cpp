#include "operators/pooling/windows.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack {
namespace {

using namespace detail;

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

}  // namespace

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
