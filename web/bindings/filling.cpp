#include "poolpack/filling.hpp"

#include "exports.hpp"

namespace poolpack::web {
namespace {

Status read_value(Arguments& given, FillValue& value) {
  value.number = Arguments::number("value").value_or(0);
  return given.long_list(value.colour);
}

Status fill_box(Arguments& given, decltype(fill) compute) {
  FillOptions options{.start = Arguments::integers("start"), .size = Arguments::integers("size")};
  POOLPACK_TRY(read_value(given, options.value));
  return compute(given.written_input(), options, context());
}

Status pad_axes(Arguments& given, decltype(pad) compute) {
  PadOptions options{.padding = Arguments::pads("padding"), .border = border()};
  POOLPACK_TRY(read_value(given, options.value));
  return run(given, options, pad_shape, compute);
}

}  // namespace

EMSCRIPTEN_BINDINGS(filling) {
  offer<"fill", fill_box, fill>();
  offer<"pad", pad_axes, pad>();
}

}  // namespace poolpack::web
