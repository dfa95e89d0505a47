#include "operators/base/call.hpp"
#include "poolpack/poolpack.hpp"
namespace poolpack {
Status mode_pool(const ConstTensor&, const PoolOptions&, const Tensor&, const Context&) { return detail::Call("mode_pool").type_error("not built yet"); }
}
