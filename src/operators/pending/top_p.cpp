#include "operators/base/call.hpp"
#include "poolpack/poolpack.hpp"
namespace poolpack {
Status top_p(const ConstTensor&, const TopPOptions&, Nucleus&, const Context&) { return detail::Call("top_p").type_error("not built yet"); }
Nucleus::Nucleus(Nucleus&&) noexcept = default;
Nucleus& Nucleus::operator=(Nucleus&&) noexcept = default;
Nucleus::~Nucleus() = default;
}
