#include "operators/base/call.hpp"
#include "poolpack/poolpack.hpp"
namespace poolpack {
Status sum_pool(const ConstTensor&, const PoolOptions&, const Tensor&, const Context&) { return detail::Call("sum_pool").type_error("not built yet"); }
}
