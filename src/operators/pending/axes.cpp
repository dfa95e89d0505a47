#include "operators/base/call.hpp"
#include "poolpack/poolpack.hpp"
namespace poolpack {
Status reduce_sum(const ConstTensor&, const ReduceOptions&, const Tensor&, const Context&) { return detail::Call("reduce_sum").type_error("not built yet"); }
Status envelope_statistics(const ConstTensor&, const EnvelopeOptions&, const EnvelopeOutputs&, const Context&) { return detail::Call("envelope_statistics").type_error("not built yet"); }
}
