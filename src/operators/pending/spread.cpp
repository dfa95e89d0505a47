#include "operators/base/call.hpp"
#include "poolpack/poolpack.hpp"
namespace poolpack {
Status variance_pool(const ConstTensor&, const PoolOptions&, const Tensor&, const Context&) { return detail::Call("variance_pool").type_error("not built yet"); }
Status std_pool(const ConstTensor&, const PoolOptions&, const Tensor&, const Context&) { return detail::Call("std_pool").type_error("not built yet"); }
Status reduce_variance(const ConstTensor&, const ReduceOptions&, const Tensor&, const Context&) { return detail::Call("reduce_variance").type_error("not built yet"); }
Status reduce_std(const ConstTensor&, const ReduceOptions&, const Tensor&, const Context&) { return detail::Call("reduce_std").type_error("not built yet"); }
}
