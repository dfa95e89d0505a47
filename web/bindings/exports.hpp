// What the families of bindings share. Each exports an operator as a function that takes its
// arguments from the frame.
#pragma once

#include <emscripten/bind.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "arguments.hpp"
#include "instance.hpp"
#include "operators/base/call.hpp"
#include "short_way.hpp"

namespace poolpack::web {

/// An operator's name in JavaScript.
template <size_t Size>
struct Name {
  consteval Name(const char (&name)[Size]) { std::copy_n(name, Size, letters); }

  char letters[Size]{};
};

/// A build may define `POOLPACK_OPERATORS` as a string of names with commas between them. The
/// linker then drops whatever only the other operators need.
consteval bool is_wanted([[maybe_unused]] std::string_view name) {
#ifdef POOLPACK_OPERATORS
  for (std::string_view rest = POOLPACK_OPERATORS ","; !rest.empty();) {
    const size_t comma = rest.find(',');
    if (rest.substr(0, comma) == name) return true;
    rest.remove_prefix(comma + 1);
  }
  return false;
#else
  return true;
#endif
}

/// Does the call that is in the frame, or plans it into the `Prepared` at an address other than 0.
/// Returns a `StatusCode`, and leaves the message of a failure in the frame.
int answer(Binding binding, uintptr_t prepared);
int answer(Binding binding, uintptr_t prepared, const ShortWay& short_way);

/// Exports `call(arguments, compute)`, if the build wants it.
template <Name name, auto call, auto compute, auto... find_short_way>
void offer() {
  if constexpr (is_wanted(name.letters)) {
    emscripten::function(
        name.letters, +[](uintptr_t prepared) {
          return answer([](Arguments& given) { return call(given, compute); }, prepared,
                        find_short_way(prepared != 0)...);
        });
  }
}

/// Sizes the results, which all have one shape, and has the operator fill them.
template <class Options, class... Rest>
Status run(Arguments& given, const Options& options,
           Status (*shape_of)(const Shape&, const Options&, Shape&),
           Status (*compute)(const ConstTensor&, const Options&, Rest...)) {
  const ConstTensor input = given.operand(input_slot);
  Shape shape;
  if (!Arguments::gives_number()) POOLPACK_TRY(shape_of(input.shape, options, shape));
  return [&]<size_t... which>(std::index_sequence<which...>) {
    return compute(input, options, given.result(which, shape)..., context());
  }(std::make_index_sequence<sizeof...(Rest) - 1>());
}

// The options of more than one family.

inline Layout layout() { return Arguments::choice<Layout>("layout"); }
inline Border border() { return Arguments::choice<Border>("border"); }
inline QuantileMethod method() { return Arguments::choice<QuantileMethod>("method"); }
inline bool largest() { return Arguments::choice("largest", true); }
inline std::optional<double> ignore() { return Arguments::number("ignore"); }

}  // namespace poolpack::web
