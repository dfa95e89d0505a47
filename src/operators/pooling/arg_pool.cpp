#include "operators/pooling/windows.hpp"
#include "operators/pooling/winners.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status arg_pool(const char* name, Order order, const ConstTensor& input, const PoolOptions& options,
                const Tensor& values, const Tensor& indices, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  POOLPACK_TRY(refuse_extras(call, options));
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

Status arg_max_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& values,
                    const Tensor& indices, const Context& context) {
  return arg_pool("arg_max_pool", Order::max, input, options, values, indices, context);
}

Status arg_min_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& values,
                    const Tensor& indices, const Context& context) {
  return arg_pool("arg_min_pool", Order::min, input, options, values, indices, context);
}

}  // namespace poolpack
