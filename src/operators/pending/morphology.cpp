#include "operators/base/call.hpp"
#include "poolpack/poolpack.hpp"
namespace poolpack {
Status opening(const ConstTensor&, const MorphologyOptions&, const Tensor&, const Context&) { return detail::Call("opening").type_error("not built yet"); }
Status closing(const ConstTensor&, const MorphologyOptions&, const Tensor&, const Context&) { return detail::Call("closing").type_error("not built yet"); }
Status morphology_shape(const Shape&, const MorphologyOptions&, Shape&) { return detail::Call("morphology_shape").type_error("not built yet"); }
}
