#include "operators/base/call.hpp"
#include "poolpack/poolpack.hpp"
namespace poolpack {
Status quantile_pool(const ConstTensor&, const PoolOptions&, const Tensor&, const Context&) { return detail::Call("quantile_pool").type_error("not built yet"); }
Status median_pool(const ConstTensor&, const PoolOptions&, const Tensor&, const Context&) { return detail::Call("median_pool").type_error("not built yet"); }
Status reduce_quantile(const ConstTensor&, const ReduceOptions&, const Tensor&, const Context&) { return detail::Call("reduce_quantile").type_error("not built yet"); }
Status reduce_median(const ConstTensor&, const ReduceOptions&, const Tensor&, const Context&) { return detail::Call("reduce_median").type_error("not built yet"); }
}
