// Each function of the C API reads its arguments, and calls its namesake in the C++ API.
#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <tuple>

#include "options.hpp"
#include "status.hpp"

namespace poolpack::c {

/// An input or an output, and its name in a message.
struct Input {
  const char* what;
  const poolpack_tensor* tensor;
};

struct Output {
  const char* what;
  const poolpack_tensor* tensor;
};

/// One that may be null.
struct OptionalOutput {
  const char* what;
  const poolpack_tensor* tensor;
};

inline ConstTensor argument(Reader& read, Input given) {
  return read.tensor(given.what, given.tensor);
}
inline Tensor argument(Reader& read, Output given) { return read.output(given.what, given.tensor); }
inline std::optional<Tensor> argument(Reader& read, OptionalOutput given) {
  if (given.tensor == nullptr) return {};
  return read.output(given.what, given.tensor);
}

template <class Options>
auto argument(Reader& read, const Options* given) {
  return convert(read, read.complete("the options", given));
}

template <std::derived_from<OwnedResult> Result>
Result& argument(Reader& /*read*/, Result* result) {
  return *result;
}

template <class... Given>
poolpack_status run(const char* name, auto* compute, const poolpack_context* context,
                    Given... given) {
  Reader read(name);
  // Braces keep the order, so the first bad argument is the one reported.
  const std::tuple<decltype(argument(read, given))...> arguments{argument(read, given)...};
  ContextReader surroundings(read, context);
  if (!read.ok()) return report(read.status());
  return report(std::apply([&](auto&... each) { return compute(each..., surroundings.context()); },
                           arguments));
}

poolpack_status find_shape(const char* name, auto* compute, const poolpack_tensor* input,
                           const auto* options, poolpack_list* result) {
  Reader read(name);
  const Shape given = read.shape("the input", input);
  const auto converted = argument(read, options);
  read.present("the shape", result);
  Shape shape;
  const Status status = read.ok() ? compute(given, converted, shape) : read.status();
  if (status.ok()) {
    result->count = static_cast<int32_t>(shape.size());
    std::ranges::copy(shape, result->values);
  }
  return report(status);
}

/// For an operator of one input and one output.
poolpack_status transform(const char* name, auto* compute, const poolpack_tensor* input,
                          const auto* options, const poolpack_tensor* output,
                          const poolpack_context* context) {
  return run(name, compute, context, Input{"the input", input}, options,
             Output{"the output", output});
}

}  // namespace poolpack::c
