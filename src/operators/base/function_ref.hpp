#pragma once

namespace poolpack::detail {

template <class Signature>
class Borrowed;

/// Borrows a callable, so that the loops around it are compiled once rather than for each caller.
template <class Result, class... Arguments>
class Borrowed<Result(Arguments...)> {
 public:
  template <class Callable>
  Borrowed(const Callable& callable)
      : callable_(&callable), call_([](const void* target, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(target))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

/// For parameters. Wasm copies a struct that is passed by value, however small, at every call.
template <class Signature>
using FunctionRef = const Borrowed<Signature>&;

}  // namespace poolpack::detail
