#include "operators/pooling/windows.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status run_windows(const char* name, Pool pool, const ConstTensor& input,
                   const PoolOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  return pool_windows(call, pool, input, spatial, options, output);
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

}  // namespace poolpack
